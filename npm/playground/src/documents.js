// The ways in which a state comes and goes: the user's shaders, examples, files and links.

/** @import { Diagnostic } from "gpulower" */
/** @import { Engine } from "./engine.js" */
/** @import { Shelf } from "./shelf.js" */
/** @import { Example, State } from "./state.js" */
/** @import { Workbench } from "./workbench.js" */

import { byId, fill, h, messageOf } from "./dom.js";
import { isImage, onFiles, readFiles } from "./files.js";
import { fromFragment, toFragment } from "./link.js";
import { clearNotice, notify } from "./notice.js";
import { askForName, showShelf } from "./shelf-view.js";
import { blank, extensions, starter, withExtension } from "./state.js";
import { recall, remember } from "./storage.js";
import { showTab } from "./tabs.js";

export class Documents {
  #workbench;
  #engine;
  #examples;
  #shelf;
  /** @type {string | undefined} the open shader's ID. An example or link has none until it is edited. */
  #id;
  /** @type {string | undefined} the user's own shader that was open last */
  #latest;
  /** Counts edits and openings, so that a slow opening gives way to a later one. */
  #turn = 0;

  /**
   * @param {Workbench} workbench
   * @param {Engine} engine
   * @param {Shelf} shelf
   * @param {Example[]} examples
   */
  constructor(workbench, engine, shelf, examples) {
    this.#workbench = workbench;
    this.#engine = engine;
    this.#shelf = shelf;
    this.#examples = examples;
    const ids = shelf.list().map(({ id }) => id);
    // The history is this tab's own, and the storage that of all tabs.
    this.#latest = [history.state, recall("latest"), ids.at(-1)].find((id) => ids.includes(id));
    workbench.onEdit = (state) => this.#edited(state);
    workbench.onInclude = (path, place) => this.#openInclude(path, place);
    this.#startExamples();
    this.#startShelf();
    onFiles((files, target) => this.#openFiles(files, target));
    byId("share").onclick = () => this.#share();
    byId("edit-ir").onclick = () => {
      const { state, inputIR } = workbench;
      // The source stays on the list, beside its IR.
      this.#edited(state);
      const filename = withExtension(state.filename, extensions.llvm);
      this.#add({ ...state, language: "llvm", source: inputIR, filename }, "The shader is now its IR.");
    };
    addEventListener("hashchange", () => this.#openLink());
  }

  /** Opens the link in the address, or else the user's latest shader, or else the first example. */
  async start() {
    if (await this.#openLink()) return;
    if (this.#latest && this.#openOwn(this.#latest)) return;
    this.#workbench.open(this.#examples[0].state, true);
    byId("examples").value = "0";
    showShelf(this.#shelf, this.#id);
  }

  /** @param {State} state */
  #edited(state) {
    const before = this.#id;
    this.#makeCurrent(this.#shelf.save(before, state));
    forgetLink();
    if (byId("link")) clearNotice();
    if (before && before !== this.#id) notify("Another tab has changed or deleted this shader, so your edit is now a copy.");
  }

  /** @param {string} id */
  #makeCurrent(id) {
    this.#turn++;
    if (history.state !== id) history.replaceState(id, "");
    this.#id = this.#latest = id;
    remember("latest", id);
    byId("examples").value = "";
    showShelf(this.#shelf, id);
  }

  /**
   * Shows a state that is not on the list, with a way back to the user's own.
   * @param {State} state
   * @param {string} message
   */
  #visit(state, message, isExample = false) {
    this.#offerWayBack(message);
    this.#turn++;
    this.#id = undefined;
    byId("examples").value = "";
    showTab("shader");
    this.#workbench.open(state, isExample);
    showShelf(this.#shelf, undefined);
  }

  /** @param {string} message */
  #offerWayBack(message) {
    const own = this.#shelf.list().find(({ id }) => id === this.#latest);
    if (!own) return clearNotice();
    notify(message, h("button", { id: "restore", onclick: () => (clearNotice(), this.#openOwn(own.id)) }, `Back to my ${own.state.filename}`));
  }

  /**
   * @param {State} state
   * @param {string} message
   */
  #add(state, message) {
    this.#visit(state, message);
    this.#edited(state);
  }

  /** @param {string} id */
  #openOwn(id) {
    const state = this.#shelf.open(id);
    if (!state) {
      showShelf(this.#shelf, this.#id);
      return false;
    }
    this.#makeCurrent(id);
    this.#workbench.open(state);
    return true;
  }

  /**
   * A file that came with a link or an example becomes one of the user's, which the shader includes from then on.
   * @param {string} path
   * @param {Diagnostic} [place]
   */
  #openInclude(path, place) {
    const { state } = this.#workbench;
    const { [path]: carried, ...files } = state.files;
    const included = { ...blank, language: "hlsl", filename: path, source: carried };
    const id = carried === undefined ? this.#shelf.find(path)?.id : this.#shelf.save(undefined, included);
    if (!id) return;
    this.#edited({ ...state, files });
    this.#offerWayBack(`Opened ${path}.`);
    if (this.#openOwn(id) && place) this.#workbench.goTo(place);
  }

  #startShelf() {
    byId("shaders").onchange = () => (clearNotice(), forgetLink(), this.#openOwn(byId("shaders").value));
    addEventListener("storage", ({ key }) => key !== "gpulower.latest" && this.#followOtherTabs());
    byId("new").onclick = () => this.#add({ ...blank, ...starter }, "This is a new shader.");
    byId("rename").onclick = async () => {
      const filename = await askForName(this.#workbench.state.filename);
      if (filename) this.#workbench.edit({ filename });
    };
    // The second click of a double click would hit the next shader.
    byId("delete").onclick = ({ detail }) => detail <= 1 && this.#delete();
    byId("undelete").onclick = ({ detail }) => detail <= 1 && this.#openOwn(this.#shelf.restore() ?? "");
    byId("forget-deleted").onclick = () => {
      this.#shelf.deleted = [];
      showShelf(this.#shelf, this.#id);
      byId("shaders").focus();
    };
  }

  #followOtherTabs() {
    const newer = this.#id && this.#shelf.hasChanged(this.#id) && this.#shelf.list().some(({ id }) => id === this.#id) && this.#shelf.open(this.#id);
    if (newer) this.#workbench.follow(newer);
    else if (this.#workbench.state.source.includes("#include")) void this.#workbench.refresh();
    showShelf(this.#shelf, this.#id);
  }

  #delete() {
    if (!this.#id) return;
    this.#shelf.remove(this.#id);
    this.#latest = this.#shelf.list().at(-1)?.id;
    clearNotice();
    if (!this.#latest || !this.#openOwn(this.#latest)) this.#visit(this.#examples[0].state, "", true);
    byId("undelete").focus();
  }

  #startExamples() {
    const select = byId("examples");
    const options = (/** @type {string} */ label) =>
      this.#examples.map(({ group, title }, at) => group === label && h("option", { value: String(at) }, title));
    const groups = Array.from(new Set(this.#examples.map(({ group }) => group)), (label) => h("optgroup", { label }, options(label)));
    fill(select, h("option", { value: "", disabled: true }, "Examples"), groups);
    select.onchange = () => {
      const { value } = select;
      forgetLink();
      this.#visit(this.#examples[Number(value)].state, "Opened an example.", true);
      select.value = value;
    };
  }

  /**
   * @param {File[]} files
   * @param {Element} target of the drop
   */
  async #openFiles(files, target) {
    const names = files.map(({ name }) => name).join(" and ");
    try {
      if (files.length === 1 && isImage(files[0])) {
        showTab("canvas");
        return await this.#workbench.canvas.takeImage(files[0], target.closest("[data-texture]")?.getAttribute("data-texture") ?? undefined);
      }
      const turn = ++this.#turn;
      const { state, others } = await readFiles(files, this.#engine, this.#workbench.state);
      if (turn !== this.#turn) return;
      for (const other of others) this.#shelf.save(undefined, other);
      this.#add(state, `Opened ${names}.`);
    } catch (error) {
      notify(`Cannot open ${names}: ${messageOf(error)}`);
    }
  }

  /** Reports whether the address held a link that opened. One that does not leaves all as it was. */
  async #openLink() {
    if (!location.hash) return false;
    const turn = ++this.#turn;
    try {
      const state = await fromFragment(location.hash);
      if (turn === this.#turn) this.#visit(state, "Opened a shared link.");
      return true;
    } catch (error) {
      notify(`This link cannot be opened: ${messageOf(error)}. Your own work is unchanged.`);
      return false;
    }
  }

  async #share() {
    const turn = this.#turn;
    try {
      const { state, included } = this.#workbench;
      const link = new URL(await toFragment({ ...state, files: { ...state.files, ...Object.fromEntries(included) } }), location.href).href;
      if (turn !== this.#turn) return;
      // The user's own shader is better opened from the list, where its includes are not copies.
      if (!this.#id) history.replaceState(history.state, "", link);
      const copied = await navigator.clipboard?.writeText(link).then(() => true, () => false);
      const field = h("input", { id: "link", value: link, readOnly: true, ariaLabel: "Link" });
      notify(`${copied ? "Copied." : "Copy this link."} It holds the shader, its includes, the job and the passes.`, field);
      field.select();
    } catch (error) {
      notify(`Cannot share: ${messageOf(error)}.`);
    }
  }
}

/** A reload would otherwise bring back the link's state in place of the newer one. */
function forgetLink() {
  if (location.hash) history.replaceState(history.state, "", location.pathname + location.search);
}
