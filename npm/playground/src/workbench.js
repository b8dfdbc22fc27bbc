// Holds the state, and keeps every pane in step with it.

/** @import { Diagnostic, Info } from "gpulower" */
/** @import { Engine, Lowering } from "./engine.js" */
/** @import { State } from "./state.js" */

import { CanvasView } from "./canvas-view.js";
import { Chooser } from "./chooser.js";
import { ClangFailed, ClangNeeded } from "./compiler.js";
import { byId, count, download, fill, h, messageOf, quiet } from "./dom.js";
import { Editor } from "./editor.js";
import { files, hasSignature } from "./engine.js";
import { runOnDevice } from "./gpu.js";
import { startJob } from "./new-job.js";
import { showProblems } from "./problems.js";
import { showResources } from "./resources-view.js";
import { forgetViews, showResults } from "./results-view.js";
import { showSettings, startSettings } from "./settings.js";
import { blank, withExtension } from "./state.js";
import { showTab } from "./tabs.js";
import { timeOf, TraceView } from "./trace-view.js";

const typingPause = 250;

const binaries = { dxil: { label: "DXIL", extension: ".dxil" }, spirv: { label: "SPIR-V", extension: ".spv" }, wgsl: { label: "WGSL", extension: ".wgsl" } };

export class Workbench {
  state = blank;
  #engine;
  #onEdit;
  #chooser;
  #trace;
  #shader = new Editor(byId("shader"), "Shader", (source, replacesAll) => this.#editSource(source, replacesAll));
  #job = new Editor(byId("job"), "Job", (job) => this.edit({ job }, typingPause));
  #input = new Editor(byId("input"), "Input IR");
  #output = new Editor(byId("output"), "Lowered IR");
  #wgsl = new Editor(byId("wgsl"), "WGSL");
  #canvas = new CanvasView(byId("canvas"), (members) => this.#onEdit((this.state = { ...this.state, members })));
  /** @type {State | undefined} the example that the state began as */
  #example;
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
    startSettings(() => this.state, (change, isTyping) => this.edit(change, isTyping ? typingPause : 0));
    addEventListener("keydown", ({ key, defaultPrevented }) => key === "Escape" && !defaultPrevented && !byId("stop").disabled && this.#stop());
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
  open(state, isExample = false) {
    this.#example = isExample ? state : undefined;
    forgetViews();
    this.state = state;
    this.#shown = undefined;
    for (const id of ["steps", "resources", "results", "canvas"]) fill(byId(id));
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

  /**
   * A shader that is pasted over an example does not inherit the example's job or semantics.
   * @param {string} source
   * @param {boolean} replacesAll
   */
  #editSource(source, replacesAll) {
    const fields = /** @type {const} */ (["job", "inputs", "outputs", "vertex", "members"]);
    const inherited = replacesAll ? fields.filter((field) => this.state[field] && this.state[field] === this.#example?.[field]) : [];
    this.edit({ source, binary: "", ...Object.fromEntries(inherited.map((field) => [field, ""])) }, typingPause);
    // The editor cannot be updated from within its own update.
    if (inherited.length > 0) queueMicrotask(() => this.#showState());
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
        const onDevice = execution.result && stageOf(lowering) === "compute" ? await current(runOnDevice(this.#engine, state, lowering, signal)) : undefined;
        showResults(byId("results"), state.job, execution, onDevice);
        markStale(["results"], false);
        const missed = (execution.result?.mismatches ?? []).map((message) => ({ severity: /** @type {const} */ ("error"), message }));
        const isForeign = !execution.result && state.job === this.#example?.job && state.source !== this.#example.source;
        if (isForeign) this.#offerJob(lowering, "The example's job does not fit this shader.");
        else diagnostics.push(...execution.diagnostics, ...missed, ...(execution.change ? [execution.change] : []));
      }
      await current(this.#draw(state, lowering, signal));
      this.#finish(diagnostics);
    } catch (error) {
      if (signal.aborted) return;
      if (error instanceof ClangFailed) {
        byId("clang").hidden = byId("load-clang").hidden = false;
        byId("clang-text").textContent = "Clang did not load. Try again.";
      }
      if (!(error instanceof ClangNeeded)) return this.#finish([{ severity: "error", message: messageOf(error) }]);
      this.#showProblems([]);
      byId("clang").hidden = byId("load-clang").hidden = false;
      byId("clang-text").textContent = "Compiling this source takes clang, which runs in the page.";
      setStatus("waiting", "Waiting for clang");
    }
  }

  /**
   * @param {State} state
   * @param {Lowering} lowering
   * @param {AbortSignal} signal
   */
  async #draw(state, lowering, signal) {
    if (stageOf(lowering) !== "pixel") return this.#canvas.clear("The canvas draws a pixel shader. Open it with its vertex shader to use both.");
    try {
      await this.#canvas.show(await this.#engine.forWebGPU(state, lowering, { signal }), state.members);
    } catch (error) {
      if (!signal.aborted) this.#canvas.clear(`Not drawn: ${messageOf(error)}`);
    }
  }

  /** Until new results come, the old ones are dimmed and cannot be downloaded. */
  #outdate() {
    markStale(["trace", "resources", "results", "input", "output", "wgsl"], true);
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
      this.#wgsl.show(written?.wgsl ?? "// Choose WGSL as the output to see it here.", "wgsl");
      markStale(["trace", "resources", "output", "wgsl"], false);
      // It keeps its room, so that the header does not wrap anew.
      byId("download-binary").style.visibility = pipeline?.emit ? "" : "hidden";
      if (!this.state.job.trim()) this.#offerJob(lowering, "A job gives a compute shader its inputs. It runs after each edit.");
    }
    if (pipeline?.emit) {
      const { label, extension } = binaries[pipeline.emit];
      byId("download-binary").textContent = `Download ${label}`;
      this.#offerDownload("download-binary", extension, written?.binary ?? written?.wgsl);
      const omitsPasses = this.state.passes.length > 0 && pipeline.passes.some((pass) => !this.state.passes.includes(pass));
      if (omitsPasses) byId("download-binary").append(h("small", {}, " (whole pipeline)"));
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

  /**
   * @param {Lowering} lowering
   * @param {string} reason
   */
  #offerJob({ text, written }, reason) {
    const onclick = () => {
      const [reflection, isOwn] = [written ?? text, this.state.job.trim() && this.state.job !== this.#example?.job];
      if (reflection && !isOwn) this.edit({ job: startJob(reflection) });
      showTab("job");
      byId("job-tab").focus();
    };
    fill(byId("results"), quiet(reason), h("button", { id: "start-job", onclick }, "Write a job for these resources"));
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

/** @param {Lowering} lowering */
const stageOf = ({ text, written, failedPass }) => (failedPass ? undefined : (written ?? text)?.entries[0]?.stage);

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
