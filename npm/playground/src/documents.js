// The ways in which a state comes and goes: the user's shaders, examples, files and links.

/** @import { Engine } from "./engine.js" */
/** @import { Example, State } from "./state.js" */
/** @import { Workbench } from "./workbench.js" */

import { byId, fill, h, messageOf } from "./dom.js";
import { readFiles } from "./files.js";
import { fromFragment, toFragment } from "./link.js";
import { clearNotice, notify } from "./notice.js";
import { Shelf } from "./shelf.js";
import { blank, extensions, starter, withExtension } from "./state.js";
import { recall, remember } from "./storage.js";
import { showTab } from "./tabs.js";

export class Documents {
  #workbench;
  #engine;
  #examples;
  #shelf = new Shelf();
  /** @type {string | undefined} the open shader's ID. An example or link has none until it is edited. */
  #id;
  /** @type {string | undefined} the user's own shader that was open last */
  #latest = this.#shelf.list().find(({ id }) => id === recall("latest"))?.id ?? this.#shelf.list().at(-1)?.id;
  /** Counts edits and openings, so that a slow opening gives way to a later one. */
  #turn = 0;

  /**
   * @param {Workbench} workbench
   * @param {Engine} engine
   * @param {Example[]} examples
   */
  constructor(workbench, engine, examples) {
    this.#workbench = workbench;
    this.#engine = engine;
    this.#examples = examples;
    this.#startExamples();
    this.#startFiles();
    this.#startShelf();
    byId("share").onclick = () => this.#share();
    byId("edit-ir").onclick = () => {
      const { state, input = "" } = workbench;
      // The source stays on the list, beside its IR.
      this.edited(state);
      this.#add({ ...state, language: "llvm", source: input, filename: withExtension(state.filename, extensions.llvm) }, "The shader is now its IR.");
    };
    addEventListener("hashchange", () => this.#openLink());
  }

  /** Opens the link in the address, or else the user's latest shader, or else the first example. */
  async start() {
    if (await this.#openLink()) return;
    if (this.#latest && this.#openOwn(this.#latest)) return;
    this.#workbench.open(this.#examples[0].state, true);
    byId("examples").value = "0";
    this.#showShelf();
  }

  /** @param {State} state */
  edited(state) {
    this.#turn++;
    const before = this.#id;
    this.#id = this.#latest = this.#shelf.save(before, state);
    remember("latest", this.#id);
    byId("examples").value = "";
    forgetLink();
    if (byId("link")) clearNotice();
    if (before && before !== this.#id) notify("Another tab has changed this shader, so your edit is now a copy.");
    if (before !== this.#id || byId("shaders").dataset.name !== state.filename) this.#showShelf(state.filename);
    // If a shader cannot be stored, the browser asks before it leaves the page.
    window.onbeforeunload = this.#shelf.hasUnsaved ? (event) => event.preventDefault() : null;
  }

  /**
   * Shows a state that is not on the list, with a way back to the user's own.
   * @param {State} state
   * @param {string} message
   */
  #visit(state, message, isExample = false) {
    const own = this.#shelf.list().find(({ id }) => id === this.#latest);
    this.#turn++;
    this.#id = undefined;
    byId("examples").value = "";
    showTab("shader");
    this.#workbench.open(state, isExample);
    this.#showShelf();
    if (!own) return clearNotice();
    notify(message, h("button", { id: "restore", onclick: () => (clearNotice(), this.#openOwn(own.id)) }, `Back to my ${own.filename}`));
  }

  /**
   * @param {State} state
   * @param {string} message
   */
  #add(state, message) {
    this.#visit(state, message);
    this.edited(state);
  }

  /** @param {string} id */
  #openOwn(id) {
    const state = this.#shelf.open(id);
    if (state) {
      this.#turn++;
      this.#id = this.#latest = id;
      remember("latest", id);
      byId("examples").value = "";
      this.#workbench.open(state);
    }
    this.#showShelf();
    return state !== undefined;
  }

  #showShelf(name = this.#workbench.state.filename) {
    const list = this.#shelf.list();
    const options = list.map(({ id, filename }, at) => {
      const earlier = list.slice(0, at).filter((other) => other.filename === filename).length;
      return h("option", { value: id }, earlier ? `${filename} (${earlier + 1})` : filename);
    });
    fill(byId("shaders"), h("option", { value: "", disabled: true }, "My shaders"), options);
    byId("shaders").value = this.#id ?? "";
    byId("shaders").dataset.name = name;
    byId("delete").disabled = !this.#id;
  }

  #startShelf() {
    byId("shaders").onchange = () => (clearNotice(), forgetLink(), this.#openOwn(byId("shaders").value));
    addEventListener("storage", () => this.#showShelf());
    byId("new").onclick = () => this.#add({ ...blank, ...starter }, "This is a new shader.");
    byId("rename").onclick = () => {
      const field = h("input", { id: "name", value: this.#workbench.state.filename, ariaLabel: "Name", spellcheck: false });
      field.oninput = () => field.value.trim() && this.#workbench.edit({ filename: field.value.trim() });
      field.onkeydown = ({ key }) => void (key === "Enter" && clearNotice());
      notify("Name", field);
      field.select();
    };
    byId("delete").onclick = () => {
      const { state } = this.#workbench;
      this.#shelf.remove(this.#id ?? "");
      this.#latest = this.#shelf.list().at(-1)?.id;
      if (!this.#latest || !this.#openOwn(this.#latest)) this.#visit(this.#examples[0].state, "", true);
      const undo = h("button", { id: "undelete", onclick: () => (this.#add(state, ""), clearNotice()) }, "Undo");
      notify(`Deleted ${state.filename}.`, undo);
      undo.focus();
    };
  }

  #startExamples() {
    const select = byId("examples");
    const options = (/** @type {string} */ label) => this.#examples.map(({ group, title }, at) => group === label && h("option", { value: String(at) }, title));
    const groups = Array.from(new Set(this.#examples.map(({ group }) => group)), (label) => h("optgroup", { label }, options(label)));
    fill(select, h("option", { value: "", disabled: true }, "Examples"), groups);
    select.onchange = () => {
      const { value } = select;
      forgetLink();
      this.#visit(this.#examples[Number(value)].state, "Opened an example.", true);
      select.value = value;
    };
  }

  #startFiles() {
    const picker = byId("files");
    byId("open").onclick = () => picker.click();
    picker.onchange = () => {
      void this.#openFiles([...(picker.files ?? [])]);
      picker.value = "";
    };
    const carriesFiles = (/** @type {DragEvent} */ event) => event.dataTransfer?.types.includes("Files") ?? false;
    for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
      addEventListener(type, (event) => {
        if (!carriesFiles(event)) return;
        event.preventDefault();
        document.body.classList.toggle("dropping", type === "dragover");
        if (type === "drop") void this.#openFiles([...(event.dataTransfer?.files ?? [])]);
      });
    }
  }

  /** @param {File[]} files */
  async #openFiles(files) {
    const turn = ++this.#turn;
    const names = files.map(({ name }) => name).join(" and ");
    try {
      const state = await readFiles(files, this.#engine, this.#workbench.state);
      if (turn === this.#turn && files.length) this.#add(state, `Opened ${names}.`);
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
      const link = new URL(await toFragment(this.#workbench.state), location.href).href;
      if (turn !== this.#turn) return;
      history.replaceState(null, "", link);
      const copied = await navigator.clipboard?.writeText(link).then(() => true, () => false);
      const field = h("input", { id: "link", value: link, readOnly: true, ariaLabel: "Link" });
      notify(`${copied ? "Copied." : "Copy this link."} It holds the shader, the job and the passes.`, field);
      field.select();
    } catch (error) {
      notify(`Cannot share: ${messageOf(error)}.`);
    }
  }
}

/** A reload would otherwise bring back the link's state in place of the newer one. */
function forgetLink() {
  if (location.hash) history.replaceState(null, "", location.pathname + location.search);
}
