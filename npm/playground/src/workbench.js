// Holds the state, and keeps every pane in step with it.

/** @import { Diagnostic, Info } from "gpulower" */
/** @import { Engine, ForWebGPU, Lowering } from "./engine.js" */
/** @import { State } from "./state.js" */

import { forgetViews } from "./buffer-view.js";
import { CanvasView } from "./canvas/view.js";
import { Chooser } from "./chooser.js";
import { ClangFailed, ClangNeeded } from "./compiler.js";
import { byId, count, fill, h, keepingFocus, messageOf, quiet } from "./dom.js";
import { Editor } from "./editor.js";
import { pickEntry } from "./entries.js";
import { runOnDevice } from "./gpu.js";
import { files } from "./input.js";
import { LineLinks } from "./line-links.js";
import { withMatrixAsMember } from "./members.js";
import { writeJob } from "./new-job.js";
import { offerDownload, Outputs } from "./outputs.js";
import { needsSignature } from "./pipelines.js";
import { showProblems } from "./problems.js";
import { showResults } from "./results-view.js";
import { showSettings, startSettings } from "./settings.js";
import { showEntries, showIncludes } from "./source-bar.js";
import { blank, withExtension } from "./state.js";
import { markStale, setStatus } from "./status.js";
import { showTab } from "./tabs.js";
import { timeOf } from "./trace-view.js";

const typingPause = 150;

/** What a shader that is pasted over an example does not inherit from it. */
const examplesOwn = /** @type {const} */ (["job", "inputs", "outputs", "binary", "vertex", "members"]);

export class Workbench {
  state = blank;
  canvas = new CanvasView((members) => this.onEdit((this.state = { ...this.state, members })));
  /** @type {(state: State) => void} */
  onEdit = () => {};
  /** @type {(path: string, place?: Diagnostic) => void} opens a file that the shader includes */
  onInclude = () => {};
  /** @type {Map<string, string>} the files that it included last */
  included = new Map();
  #engine;
  #chooser;
  #shader = new Editor(byId("shader"), "Shader", (source, replacesAll) => this.#editSource(source, replacesAll));
  #job = new Editor(byId("job"), "Job", (job) => this.edit({ job }, typingPause));
  #links = new LineLinks(this.#shader);
  #outputs;
  /** @type {State | undefined} the example that the state began as */
  #example;
  /** The newest work. Starting more aborts it, and aborted work draws nothing. */
  #work = new AbortController();
  /** @type {boolean | undefined} whether the shader draws, once that is known */
  #draws;

  /**
   * @param {Engine} engine
   * @param {Info[]} passes
   */
  constructor(engine, passes) {
    this.#engine = engine;
    this.#outputs = new Outputs(passes, this.#links);
    this.#chooser = new Chooser(passes, engine.pipelines, (change) => this.edit(change));
    startSettings(() => this.state, (change, isTyping) => this.edit(change, isTyping ? typingPause : 0));
    byId("stop").onclick = () => this.stop();
    byId("run").onclick = () => this.run(false);
    byId("check").onclick = () => this.run(true);
    byId("load-clang").onclick = () => {
      engine.clang.allowed = true;
      void this.refresh();
    };
  }

  /** The IR that the first pass last received. */
  get inputIR() {
    return this.#outputs.inputIR;
  }

  /** @param {State} state */
  open(state, isExample = false) {
    this.#example = isExample ? state : undefined;
    this.#draws = undefined;
    this.state = state;
    this.included = new Map();
    forgetViews();
    for (const id of ["results", "entries", "includes"]) fill(byId(id));
    this.#outputs.clear();
    this.canvas.open(state.members);
    this.#shader.open(state.source, state.language);
    this.#job.open(state.job, "json");
    showTab(state.language === "hlsl" && state.passes.length === 0 ? "wgsl" : "trace");
    this.follow(state);
  }

  /**
   * Takes a newer state of the open shader, which is stored already.
   * @param {State} state
   */
  follow(state) {
    if (state.members !== this.state.members) this.canvas.open(state.members);
    this.state = state;
    this.#chooser.show(state.passes);
    this.#showState();
    void this.refresh();
  }

  /**
   * @param {Partial<State>} change
   * @param {number} [pause] how long to wait for more, in milliseconds
   */
  edit(change, pause = 0) {
    this.state = { ...this.state, ...change };
    if (!pause) this.#showState();
    this.onEdit(this.state);
    void this.refresh({ pause });
  }

  /**
   * @param {string} source
   * @param {boolean} replacesAll
   */
  #editSource(source, replacesAll) {
    const inherited = replacesAll ? examplesOwn.filter((field) => this.state[field] && this.state[field] === this.#example?.[field]) : [];
    if (inherited.includes("members")) this.canvas.open("");
    this.edit({ source, ...Object.fromEntries(inherited.map((field) => [field, ""])) }, typingPause);
    // The editor cannot be updated from within its own update.
    if (inherited.length > 0) queueMicrotask(() => this.#showState());
  }

  /** @param {Diagnostic} place in the source */
  goTo(place) {
    this.#shader.goTo(place);
  }

  /** @param {boolean} check whether to run after each pass as well */
  run(check) {
    showTab(this.#draws ? "canvas" : "results");
    void this.refresh({ check });
  }

  stop() {
    if (byId("status").dataset.state === "busy") setStatus("stopped", "Stopped");
    const hadFocus = document.activeElement === byId("stop");
    this.#work.abort();
    this.#engine.clang.stop();
    this.canvas.stop();
    if (hadFocus) byId("run").focus({ preventScroll: true });
  }

  #showState() {
    this.#shader.show(this.state.source, this.state.language);
    this.#job.show(this.state.job, "json");
    showSettings(this.state);
  }

  async refresh({ pause = 0, check = false } = {}) {
    this.#work.abort();
    const { signal } = (this.#work = new AbortController());
    const { state } = this;
    setStatus("busy", "Compiling…");
    this.#outputs.outdate();
    this.#links.unlink();
    markStale(["results", "canvas"], true);
    byId("write-job").disabled = true;
    try {
      await unlessAborted(new Promise((resume) => setTimeout(resume, pause)), signal);
      this.#links.clearMarks();
      const lowering = await unlessAborted(this.#engine.lower(state, signal), signal);
      this.#showLowering(lowering);
      const isLowered = lowering.text !== undefined && !lowering.failedPass;
      if (!isLowered) this.canvas.freeze();
      const fromRun = isLowered || lowering.runnable ? await this.#execute(state, lowering, check && isLowered, signal) : [];
      this.#finish([...lowering.diagnostics, ...fromRun], lowering);
    } catch (error) {
      if (!signal.aborted) this.#showFailure(error);
    }
  }

  /** @param {Lowering} lowering */
  #showLowering(lowering) {
    const { entries, included, ir } = lowering.input;
    if (byId("clang-progress").hidden) byId("clang").hidden = true;
    byId("signature").hidden = !needsSignature(ir ?? "");
    if (entries || !included) showEntries(entries ?? { all: [] }, (entry) => entries && this.edit(pickEntry(entries, entry)));
    this.included = included ?? new Map();
    showIncludes([...this.included.keys()], (path) => this.onInclude(path));
    this.#outputs.show(lowering, this.state.filename);
    this.#showProblems(lowering.diagnostics);
  }

  /**
   * Draws the shader or runs its job, and gives what went wrong.
   * @param {State} state
   * @param {Lowering} lowering
   * @param {boolean} check
   * @param {AbortSignal} signal
   */
  async #execute(state, lowering, check, signal) {
    const lowered = await unlessAborted(this.#engine.forWebGPU(state, lowering.input, signal), signal);
    this.#outputs.showWGSL(lowered, state.filename);
    const stage = reflectionOf(lowering)?.entries[0]?.stage;
    this.#chooseTab(stage === "pixel" || stage === "vertex");
    byId("check").disabled = Boolean(this.#draws || lowering.runnable);
    markStale(["canvas"], false);
    if (!this.#draws) {
      this.canvas.clear("The canvas draws vertex and pixel shaders.");
      return this.#runJob(state, lowering, lowered, check, signal);
    }
    fill(byId("results"), quiet("A job runs a compute shader. This one is drawn on the canvas."));
    markStale(["results"], false);
    if (!lowered.stages) {
      this.canvas.clear(`Not drawn: ${lowered.problem}`);
      return [];
    }
    const { vertex, pixel } = lowered.stages;
    // Only linking has given these the bindings with which they are drawn.
    const linked = vertex && pixel && lowering.written?.wgsl && lowering.passes.length === 0 && (stage === "pixel" ? pixel : vertex);
    if (linked) offerDownload("download-binary", withExtension(state.filename, ".wgsl"), linked.wgsl);
    setStatus("busy", "Drawing…");
    await unlessAborted(this.canvas.show({ vertex, pixel }, lowered.problem ? `Drawn without the other stage: ${lowered.problem}` : ""), signal);
    return [];
  }

  /** @param {boolean} draws */
  #chooseTab(draws) {
    if (draws && !this.#draws) showTab("canvas");
    if (!draws && this.#draws !== false && !byId("canvas").hidden) showTab(this.state.job.trim() ? "results" : "resources");
    this.#draws = draws;
  }

  /**
   * @param {State} state
   * @param {Lowering} lowering
   * @param {ForWebGPU} lowered
   * @param {boolean} check
   * @param {AbortSignal} signal
   * @returns {Promise<Diagnostic[]>}
   */
  async #runJob({ job, source, language }, lowering, lowered, check, signal) {
    const { resources = [], entries = [] } = reflectionOf(lowering) ?? {};
    const write = (/** @type {string} */ oldJob) => {
      this.edit({ job: writeJob({ resources, entries, trace: (lowering.runnable ?? lowering.text)?.trace }, oldJob, language === "hlsl") });
      showTab("job");
      byId("job-tab").focus();
    };
    byId("write-job").disabled = false;
    byId("write-job").onclick = () => write(this.state.job);
    const offer = (/** @type {string} */ oldJob) => h("button", { id: "start-job", onclick: () => write(oldJob) }, "Write a job for these resources");
    const show = (/** @type {() => void} */ change) => (keepingFocus(change), markStale(["results"], false));
    if (!job.trim()) {
      show(() => fill(byId("results"), quiet("A job gives a compute shader its inputs. It runs after each edit."), offer("")));
      return [];
    }

    setStatus("busy", "Running…");
    const execution = await unlessAborted(this.#engine.run(job, lowering, signal), signal);
    if (!execution.result && job === this.#example?.job && source !== this.#example.source) {
      show(() => fill(byId("results"), quiet("The example's job does not fit this shader."), offer(job)));
      return [];
    }
    if (check && execution.result) {
      execution.change = await unlessAborted(this.#engine.check(job, lowering, signal), signal);
      execution.checked = stepsOf(lowering).length;
    }
    const onDevice = execution.result && entries[0]?.stage === "compute" ? await unlessAborted(runOnDevice(lowered, job), signal) : undefined;
    const { hlsl } = lowering.input.options;
    const declared = resources.map((resource) => withMatrixAsMember(resource, hlsl && Boolean(hlsl.rowMajor)));
    show(() => {
      showResults(byId("results"), job, declared, execution, onDevice);
      if (!execution.result) byId("results").append(offer(job));
    });
    const missed = (execution.result?.mismatches ?? []).map((message) => ({ severity: /** @type {const} */ ("error"), message }));
    return [...execution.diagnostics, ...missed, ...(execution.change ? [execution.change] : [])];
  }

  /** @param {unknown} error */
  #showFailure(error) {
    this.canvas.freeze();
    if (error instanceof ClangNeeded || error instanceof ClangFailed) {
      byId("clang").hidden = byId("load-clang").hidden = false;
      byId("clang-text").textContent = error instanceof ClangNeeded ? "OpenCL C takes clang, which runs in the page." : "Clang did not load. Try again.";
    }
    if (!(error instanceof ClangNeeded)) return this.#finish([{ severity: "error", message: messageOf(error) }]);
    this.#showProblems([]);
    setStatus("waiting", "Waiting for clang");
  }

  /** @param {Diagnostic[]} diagnostics */
  #showProblems(diagnostics) {
    this.#chooser.showProblems(diagnostics);
    const places = [
      { file: this.state.filename, panel: "shader", editor: this.#shader },
      { file: files.job, panel: "job", editor: this.#job },
      { file: files.input, panel: "input", editor: this.#outputs.input },
      { file: files.output, panel: "output", editor: this.#outputs.output },
    ];
    showProblems(diagnostics, places, { paths: [...this.included.keys()], open: (path, place) => this.onInclude(path, place) });
  }

  /**
   * @param {Diagnostic[]} diagnostics
   * @param {Lowering} [lowering]
   */
  #finish(diagnostics, lowering) {
    this.#showProblems(diagnostics);
    const errors = diagnostics.filter(({ severity }) => severity === "error").length;
    const steps = stepsOf(lowering);
    if (errors) setStatus("failed", count(errors, "error"));
    else setStatus("done", lowering?.text ? `${count(steps.length, "pass", "passes")} in ${timeOf(steps)}` : "No errors");
  }
}

/**
 * @template T
 * @param {Promise<T>} work
 * @param {AbortSignal} signal
 */
async function unlessAborted(work, signal) {
  const value = await work;
  signal.throwIfAborted();
  return value;
}

/** @param {Lowering | undefined} lowering */
const stepsOf = (lowering) => lowering?.text?.trace?.slice(1) ?? [];

/** @param {Lowering} lowering */
const reflectionOf = ({ runnable, written, text }) => runnable ?? written ?? text;
