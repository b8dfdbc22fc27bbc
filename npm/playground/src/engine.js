// The work behind the page, free of the DOM: compile, lower, write and run.

/** @import { Diagnostic, Options, Pipeline, Result, RunResult, WorkerLowerer } from "gpulower" */
/** @import { Compiler } from "./compiler.js" */
/** @import { State } from "./state.js" */

import { LowerError } from "gpulower";
import { parseLog } from "./clang.js";

/** The names that diagnostics give to the texts on the page. */
export const files = { input: "<input IR>", output: "<lowered IR>", job: "<job>" };

/**
 * @typedef {object} Lowering
 * @property {Diagnostic[]} diagnostics
 * @property {string} [input] the IR that went in
 * @property {Pipeline} [pipeline] the one that serves its triple
 * @property {Result} [text] with a trace. After a failure it covers the passes before `failedPass`.
 * @property {string} [failedPass]
 * @property {Result} [written] with a binary
 *
 * @typedef {{ diagnostics: Diagnostic[], result?: RunResult, subject: string, checked?: number, change?: Diagnostic }} Execution
 *   `checked` counts the passes of a check, and `change` is its failure
 */

export class Engine {
  /**
   * @param {WorkerLowerer} lowerer
   * @param {Compiler} compiler
   * @param {Pipeline[]} pipelines
   */
  constructor(lowerer, compiler, pipelines) {
    this.lowerer = lowerer;
    this.compiler = compiler;
    this.pipelines = pipelines;
  }

  /**
   * @param {State} state
   * @param {AbortSignal} signal
   * @returns {Promise<Lowering>}
   */
  async lower(state, signal) {
    const { ir: input, log } = state.language === "llvm" ? { ir: state.source, log: "" } : await this.compiler.compile(state, signal);
    const fromClang = parseLog(log, state.filename);
    if (input === undefined) return { diagnostics: fromClang };
    const pipeline = this.pipelines.find(({ name }) => name === pipelineName(input));
    const lower = (/** @type {Options} */ options) => attempt(this.lowerer.lower(input, { ...optionsFor(state, input), ...options, signal }));

    const text = await lower({ trace: true });
    if (!text.result) {
      const failedPass = text.diagnostics.at(-1)?.pass;
      const partial = await traceBefore(failedPass, state.passes.length ? state.passes : (pipeline?.passes ?? []), lower);
      return { input, pipeline, failedPass, text: partial, diagnostics: [...fromClang, ...text.diagnostics] };
    }
    const written = pipeline?.emit && (await lower({ emit: pipeline.emit }));
    // Writing takes the whole pipeline, whose failure is no fault of passes chosen to run alone.
    const fromWriter = (written?.diagnostics ?? []).map(state.passes.length ? asNote : (same) => same);
    return { input, pipeline, text: text.result, written: written?.result, diagnostics: distinct([...fromClang, ...text.diagnostics, ...fromWriter]) };
  }

  /**
   * Runs what the passes made. The executor reads a DXIL container, but not SPIR-V.
   * @param {State} state
   * @param {Lowering} lowering of that state, and successful
   * @param {AbortSignal} signal
   * @returns {Promise<Execution>}
   */
  async run(state, { pipeline, text, written }, signal) {
    const container = pipeline?.emit === "dxil" && !state.passes.length ? written?.binary : undefined;
    const running = this.lowerer.run(container ?? text?.ir ?? "", state.job, { filename: container ? "<DXIL>" : files.output, jobFilename: files.job, signal });
    return { subject: container ? "the DXIL container" : "the lowered IR", ...(await attempt(running)) };
  }

  /**
   * Runs the job after each pass. It gives an error for the first that changes a result.
   * @param {State} state
   * @param {Lowering} lowering
   * @param {AbortSignal} signal
   */
  async check(state, { input = "" }, signal) {
    const { result, diagnostics } = await attempt(this.lowerer.lower(input, { ...optionsFor(state, input), check: state.job, verifyEach: true, signal }));
    return result ? undefined : diagnostics.at(-1);
  }

  /**
   * Gives the text of a file, which may be bitcode or a DXIL container.
   * @param {File} file
   */
  async textOf(file) {
    const bytes = new Uint8Array(await file.arrayBuffer());
    const isBinary = /\.(bc|dxil|cso)$/i.test(file.name) || bytes.includes(0);
    return isBinary ? ((await this.lowerer.lower(bytes, { passes: ["verify"], filename: file.name })).ir ?? "") : file.text();
  }
}

/** @param {string} ir */
const tripleOf = (ir) => /^\s*target triple\s*=\s*"(.*)"/m.exec(ir)?.[1] ?? "";

/** @param {string} ir */
export const hasSignature = (ir) => /^dxil.*-(vertex|pixel)$/.test(tripleOf(ir));

/**
 * A result does not name its pipeline, so this repeats the documented choice.
 * @param {string} ir
 */
function pipelineName(ir) {
  const triple = tripleOf(ir);
  if (triple.startsWith("dxil")) return triple === "dxil-ms-dx" ? undefined : "directx";
  if (/^spirv.*-vulkan/.test(triple)) return "vulkan";
  if (/^!IGCMetadata\b/m.test(ir)) return "intel";
  return triple.startsWith("spir") ? "opencl" : undefined;
}

/**
 * @param {State} state
 * @param {string} input
 * @returns {Options}
 */
function optionsFor({ language, filename, passes, inputs, outputs }, input) {
  const list = (/** @type {string} */ text) => text.split(",").map((item) => item.trim()).filter(Boolean);
  const signature = hasSignature(input) ? { inputs: list(inputs), outputs: list(outputs) } : undefined;
  return { passes, signature, filename: language === "llvm" ? filename : files.input };
}

/**
 * A failure has no trace, so this runs the passes before the one that failed, which may be listed more than once.
 * @param {string | undefined} failed
 * @param {string[]} passes
 * @param {(options: Options) => Promise<{ result?: Result }>} lower
 */
async function traceBefore(failed, passes, lower) {
  for (let at = passes.length - 1; at >= 0; at--) {
    if (passes[at] !== failed && !passes[at].startsWith(`${failed}<`)) continue;
    const { result } = await lower({ trace: true, passes: at ? passes.slice(0, at) : ["verify"] });
    if (result) return result;
  }
  return undefined;
}

/**
 * @param {Diagnostic} diagnostic
 * @returns {Diagnostic}
 */
function asNote(diagnostic) {
  return diagnostic.severity === "error" ? { ...diagnostic, severity: "note", message: `there is no binary to download: ${diagnostic.message}` } : diagnostic;
}

/**
 * @template {Result | RunResult} T
 * @param {Promise<T>} call
 * @returns {Promise<{ result?: T, diagnostics: Diagnostic[] }>}
 */
async function attempt(call) {
  try {
    const result = await call;
    return { result, diagnostics: "diagnostics" in result ? result.diagnostics : [] };
  } catch (error) {
    if (error instanceof LowerError) return { diagnostics: error.diagnostics };
    throw error;
  }
}

/** @param {Diagnostic[]} diagnostics */
const distinct = (diagnostics) => [...new Map(diagnostics.map((d) => [JSON.stringify(d), d])).values()];
