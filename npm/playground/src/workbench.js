// Holds the state, and keeps every pane in step with it.

/** @import { Diagnostic, Info } from "gpulower" */
/** @import { Engine, Lowering } from "./engine.js" */
/** @import { State } from "./state.js" */

import { Chooser } from "./chooser.js";
import { ClangNeeded } from "./compiler.js";
import { byId, count, download, fill, h, messageOf, quiet } from "./dom.js";
import { Editor } from "./editor.js";
import { files, hasSignature } from "./engine.js";
import { startJob } from "./job.js";
import { showProblems } from "./problems.js";
import { showResources } from "./resources-view.js";
import { showResults } from "./results-view.js";
import { showSettings, startSettings } from "./settings.js";
import { blank, withExtension } from "./state.js";
import { showTab } from "./tabs.js";
import { timeOf, TraceView } from "./trace-view.js";

const typingPause = 250;

const binaries = { dxil: { label: "DXIL", extension: ".dxil" }, spirv: { label: "SPIR-V", extension: ".spv" } };

export class Workbench {
  state = blank;
  #engine;
  #onEdit;
  #chooser;
  #trace;
  #shader = new Editor(byId("shader"), "Shader", (source) => this.edit({ source }, typingPause));
  #job = new Editor(byId("job"), "Job", (job) => this.edit({ job }, typingPause));
  #input = new Editor(byId("input"), "Input IR");
  #output = new Editor(byId("output"), "Lowered IR");
  /** The newest work. Starting more aborts it, and aborted work draws nothing. */
  #work = new AbortController();
  /** @type {Lowering | undefined} the one that the panes show */
  #shown;

  /**
   * @param {Engine} engine
   * @param {Info[]} passes
   * @param {(state: State) => void} onEdit
   */
  constructor(engine, passes, onEdit) {
    this.#engine = engine;
    this.#onEdit = onEdit;
    this.#trace = new TraceView(byId("steps"), passes);
    this.#chooser = new Chooser(passes, engine.pipelines, (specs) => this.edit({ passes: specs }));
    startSettings(() => this.state, (change) => this.edit(change));
    byId("renumbering").onchange = () => this.#showTrace();
    byId("stop").onclick = () => this.#stop();
    byId("run").onclick = () => this.run(false);
    byId("check").onclick = () => this.run(true);
    byId("load-clang").onclick = () => {
      engine.compiler.allowed = true;
      void this.#refresh();
    };
  }

  /** The IR that the first pass last received. */
  get input() {
    return this.#shown?.input;
  }

  /** @param {State} state */
  open(state) {
    this.state = state;
    this.#shown = undefined;
    for (const id of ["steps", "resources", "results"]) fill(byId(id));
    for (const editor of [this.#input, this.#output]) editor.show("", "llvm");
    this.#chooser.show(state.passes);
    this.#showState();
    void this.#refresh();
  }

  /**
   * @param {Partial<State>} change
   * @param {number} [pause] how long to wait for more, in milliseconds
   */
  edit(change, pause = 0) {
    this.state = { ...this.state, ...change };
    if (!pause) this.#showState();
    this.#onEdit(this.state);
    void this.#refresh({ pause });
  }

  /** @param {boolean} check whether to run after each pass as well */
  run(check) {
    showTab("results");
    void this.#refresh({ check });
  }

  #showState() {
    this.#shader.show(this.state.source, this.state.language);
    this.#job.show(this.state.job, "json");
    showSettings(this.state);
  }

  #stop() {
    this.#work.abort();
    this.#engine.compiler.stop();
    setStatus("stopped", "Stopped");
    byId("run").focus({ preventScroll: true });
  }

  async #refresh({ pause = 0, check = false } = {}) {
    this.#work.abort();
    const { signal } = (this.#work = new AbortController());
    /** @type {<T>(promise: Promise<T>) => Promise<T>} */
    const current = (promise) => promise.then((value) => (signal.throwIfAborted(), value));
    const { state } = this;
    setStatus("busy", "Lowering…");
    this.#outdate();
    try {
      await current(new Promise((resume) => setTimeout(resume, pause)));
      const lowering = await current(this.#engine.lower(state, signal));
      this.#showLowering(lowering);
      const diagnostics = [...lowering.diagnostics];
      if (lowering.text && !lowering.failedPass && state.job.trim()) {
        setStatus("busy", "Running…");
        const execution = await current(this.#engine.run(state, lowering, signal));
        if (check && execution.result) {
          execution.change = await current(this.#engine.check(state, lowering, signal));
          execution.checked = stepsOf(lowering).length;
        }
        showResults(byId("results"), state.job, execution);
        markStale(["results"], false);
        diagnostics.push(...execution.diagnostics, ...(execution.change ? [execution.change] : []));
      }
      this.#finish(diagnostics);
    } catch (error) {
      if (signal.aborted) return;
      if (!(error instanceof ClangNeeded)) return this.#finish([{ severity: "error", message: messageOf(error) }]);
      this.#showProblems([]);
      byId("clang").hidden = byId("load-clang").hidden = false;
      byId("clang-text").textContent = "Compiling this source takes clang, which runs in the page.";
      setStatus("waiting", "Waiting for clang");
    }
  }

  /** Until new results come, the old ones are dimmed and cannot be downloaded. */
  #outdate() {
    markStale(["trace", "resources", "results", "input", "output"], true);
    for (const id of ["download-ir", "download-binary", "edit-ir"]) byId(id).disabled = true;
  }

  /** @param {Lowering} lowering */
  #showLowering(lowering) {
    const { input, text, written, failedPass, pipeline, diagnostics } = lowering;
    if (byId("clang-progress").hidden) byId("clang").hidden = true;
    if (input !== undefined) {
      this.#input.show(input, "llvm");
      markStale(["input"], false);
      byId("signature").hidden = !hasSignature(input);
      byId("edit-ir").disabled = this.state.language === "llvm";
    }
    this.#shown = text ? lowering : { ...this.#shown, input, diagnostics };
    if (text) {
      this.#showTrace();
      this.#output.show(text.ir ?? "", "llvm");
      showResources(byId("resources"), written ?? text);
      markStale(["trace", "resources", "output"], false);
      byId("download-binary").hidden = !pipeline?.emit;
      if (!this.state.job.trim()) this.#offerJob(lowering);
    }
    if (pipeline?.emit) {
      const { label, extension } = binaries[pipeline.emit];
      byId("download-binary").textContent = `Download ${label}`;
      this.#offerDownload("download-binary", extension, written?.binary);
    }
    this.#offerDownload("download-ir", ".lowered.ll", failedPass ? undefined : text?.ir);
    this.#showProblems(diagnostics);
  }

  #showTrace() {
    this.#trace.show(this.#shown?.text?.trace ?? [], this.#shown?.failedPass, byId("renumbering").checked);
  }

  /**
   * @param {string} id
   * @param {string} extension
   * @param {string | Uint8Array | undefined} content
   */
  #offerDownload(id, extension, content) {
    byId(id).disabled = !content;
    byId(id).onclick = () => download(withExtension(this.state.filename, extension), content ?? "");
  }

  /** @param {Lowering} lowering */
  #offerJob({ text, written }) {
    const onclick = () => {
      this.edit({ job: startJob((written ?? text)?.resources ?? []) });
      showTab("job");
    };
    fill(byId("results"), quiet("A job gives a compute shader its inputs. It runs after each edit."), h("button", { id: "start-job", onclick }, "Write a job for these resources"));
    markStale(["results"], false);
  }

  /** @param {Diagnostic[]} diagnostics */
  #showProblems(diagnostics) {
    showProblems(diagnostics, [
      { file: this.state.filename, panel: "shader", editor: this.#shader },
      { file: files.job, panel: "job", editor: this.#job },
      { file: files.input, panel: "input", editor: this.#input },
      { file: files.output, panel: "output", editor: this.#output },
    ]);
  }

  /** @param {Diagnostic[]} diagnostics */
  #finish(diagnostics) {
    this.#showProblems(diagnostics);
    const errors = diagnostics.filter(({ severity }) => severity === "error").length;
    const steps = stepsOf(this.#shown);
    if (errors) setStatus("failed", count(errors, "error"));
    else setStatus("done", `${count(steps.length, "pass", "passes")} in ${timeOf(steps)}`);
  }
}

/** @param {Lowering | undefined} lowering */
const stepsOf = (lowering) => lowering?.text?.trace?.slice(1) ?? [];

/**
 * @param {string[]} ids
 * @param {boolean} stale
 */
function markStale(ids, stale) {
  for (const id of ids) byId(id).classList.toggle("stale", stale);
}

/**
 * @param {"busy" | "done" | "failed" | "stopped" | "waiting"} state
 * @param {string} text
 */
export function setStatus(state, text) {
  byId("status").dataset.state = state;
  byId("status").textContent = text;
  byId("stop").disabled = state !== "busy";
}
