// The ways in which a state comes and goes: examples, files, links and the draft.

/** @import { Engine } from "./engine.js" */
/** @import { Example, State } from "./state.js" */
/** @import { Workbench } from "./workbench.js" */

import { byId, fill, h, messageOf } from "./dom.js";
import { fromFragment, toFragment } from "./link.js";
import { clearNotice, notify } from "./notice.js";
import { blank, extensions, parseState, withExtension } from "./state.js";
import { recall, remember } from "./storage.js";
import { showTab } from "./tabs.js";

const maxFileBytes = 32 << 20;

export class Documents {
  #workbench;
  #engine;
  #examples;
  /** @type {State | undefined} the user's latest own work, which opening something else must not lose */
  #draft = readDraft();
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
    byId("share").onclick = () => this.#share();
    byId("edit-ir").onclick = () => {
      const { state, input = "" } = workbench;
      this.#replace({ ...state, language: "llvm", source: input, filename: withExtension(state.filename, extensions.llvm) }, "The shader is now its IR.", state);
    };
    addEventListener("hashchange", () => this.#openLink());
  }

  /** Opens the link in the address, or else the draft, or else the first example. */
  async start() {
    if (await this.#openLink()) return;
    byId("examples").value = this.#draft ? "" : "0";
    this.#workbench.open(this.#draft ?? this.#examples[0].state);
  }

  /** @param {State} state */
  edited(state) {
    this.#turn++;
    this.#draft = state;
    byId("examples").value = "";
    forgetLink();
    // If the draft cannot be stored, the browser asks before it leaves the page.
    window.onbeforeunload = remember("draft", JSON.stringify(state)) ? null : (event) => event.preventDefault();
  }

  /**
   * @param {State} state
   * @param {string} message
   * @param {State} [previous] what the user may want back
   */
  #replace(state, message, previous = this.#draft) {
    this.#turn++;
    byId("examples").value = "";
    showTab("shader");
    this.#workbench.open(state);
    if (!previous || JSON.stringify(previous) === JSON.stringify(state)) return clearNotice();
    const onclick = () => {
      clearNotice();
      this.#workbench.open(previous);
      this.edited(previous);
    };
    notify(message, h("button", { id: "restore", onclick }, `Back to my ${previous.filename}`));
  }

  #startExamples() {
    const select = byId("examples");
    const options = (/** @type {string} */ label) => this.#examples.map(({ group, title }, at) => group === label && h("option", { value: String(at) }, title));
    const groups = Array.from(new Set(this.#examples.map(({ group }) => group)), (label) => h("optgroup", { label }, options(label)));
    fill(select, h("option", { value: "", disabled: true }, "Examples"), groups);
    select.onchange = () => {
      const { value } = select;
      forgetLink();
      this.#replace(this.#examples[Number(value)].state, "Opened an example.");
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

  /** @param {File[]} files a shader, a job, or one of each */
  async #openFiles(files) {
    const turn = ++this.#turn;
    const isJob = (/** @type {File} */ file) => /\.json$/i.test(file.name);
    const [jobs, shaders] = [files.filter(isJob), files.filter((file) => !isJob(file))];
    const names = files.map(({ name }) => name).join(" and ");
    try {
      if (jobs.length > 1 || shaders.length > 1) throw new Error("open one shader and one job at a time");
      if (files.some(({ size }) => size > maxFileBytes)) throw new Error(`the editor takes files of up to ${maxFileBytes >> 20} MiB`);
      const shader = shaders[0] ? await this.#readShader(shaders[0]) : this.#workbench.state;
      const state = jobs[0] ? { ...shader, job: await jobs[0].text() } : shader;
      if (turn !== this.#turn || !files.length) return;
      this.#replace(state, `Opened ${names}.`);
      this.edited(state);
    } catch (error) {
      notify(`Cannot open ${names}: ${messageOf(error)}`);
    }
  }

  /** @param {File} file */
  async #readShader(file) {
    const language = Object.keys(extensions).find((name) => file.name.toLowerCase().endsWith(extensions[name])) ?? "llvm";
    return { ...blank, language, filename: withExtension(file.name, extensions[language]), source: await this.#engine.textOf(file) };
  }

  /** Reports whether the address held a link that opened. One that does not leaves all as it was. */
  async #openLink() {
    if (!location.hash) return false;
    const turn = ++this.#turn;
    try {
      const state = await fromFragment(location.hash);
      if (turn === this.#turn) this.#replace(state, "Opened a shared link.");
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
      if (turn === this.#turn) history.replaceState(null, "", link);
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

function readDraft() {
  try {
    return parseState(recall("draft") ?? "");
  } catch {
    return undefined;
  }
}
