// The work behind the page, free of the DOM: compile, lower, write and run.

/** @import { Diagnostic, Options, Pipeline, Result, RunResult, WorkerLowerer } from "gpulower" */
/** @import { Compiler } from "./compiler.js" */
/** @import { State } from "./state.js" */

import { LowerError } from "gpulower";
import { adviceFor, parseLog } from "./clang.js";
import { fromBase64 } from "./state.js";

/** The names that diagnostics give to the texts on the page. */
export const files = { input: "<input IR>", output: "<lowered IR>", job: "<job>" };

/**
 * @typedef {object} Lowering
 * @property {Diagnostic[]} diagnostics
 * @property {string} [input] the IR that went in
 * @property {Pipeline} [pipeline] the one that serves its triple
 * @property {Result} [text] with a trace. After a failure it covers the passes before `failedPass`.
 * @property {string} [failedPass]
 * @property {Result} [written] with a binary or WGSL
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
    const compiled = state.language === "llvm" ? { ir: state.source, log: "" } : await this.compiler.compile(state, signal);
    const advice = adviceFor(compiled, state);
    const { ir: input } = compiled;
    const fromClang = [...parseLog(compiled.log, state.filename), ...advice];
    if (input === undefined || advice.length > 0) return { diagnostics: fromClang };
    const pipeline = this.pipelines.find(({ name }) => name === pipelineName(input, state.output));
    const lower = (/** @type {Options} */ options) => attempt(this.lowerer.lower(shaderOf(state, input), { ...optionsFor(state, input), ...options, signal }));

    // A conversion is chosen by its format, so its IR comes from the trace.
    const text = await lower({ trace: true, emit: converts(state, pipeline) ? pipeline?.emit : undefined });
    if (text.result) text.result.ir ??= text.result.trace?.findLast(({ ir }) => ir)?.ir;
    if (!text.result) {
      const failedPass = text.diagnostics.at(-1)?.pass;
      const partial = await traceBefore(failedPass, state.passes.length ? state.passes : (pipeline?.passes ?? []), lower);
      return { input, pipeline, failedPass, text: partial, diagnostics: [...fromClang, ...text.diagnostics] };
    }
    if (converts(state, pipeline)) return { input, pipeline, text: text.result, written: text.result, diagnostics: [...fromClang, ...text.diagnostics] };
    const written = pipeline?.emit && (await lower({ emit: pipeline.emit, ...(pipeline.name.includes("-to-") && { passes: [] }) }));
    // Writing takes the whole pipeline, whose failure is no fault of passes chosen to run alone.
    const fromWriter = (written?.diagnostics ?? []).map(state.passes.length ? asNote : (same) => same);
    return { input, pipeline, text: text.result, written: written?.result, diagnostics: distinct([...fromClang, ...text.diagnostics, ...fromWriter]) };
  }

  /**
   * Runs what the passes made. The executor reads a DXIL container, but not SPIR-V or WGSL.
   * @param {State} state
   * @param {Lowering} lowering of that state, and successful
   * @param {AbortSignal} signal
   * @returns {Promise<Execution>}
   */
  async run(state, { input = "", pipeline, text, written }, signal) {
    if (converts(state, pipeline)) {
      const options = { filename: optionsFor(state, input).filename, jobFilename: files.job, signal };
      return { subject: "the input", ...(await attempt(this.lowerer.run(shaderOf(state, input), state.job, options))) };
    }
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
  async check(state, { input = "", pipeline }, signal) {
    const options = { ...optionsFor(state, input), emit: converts(state, pipeline) ? pipeline?.emit : undefined, check: state.job, verifyEach: true, signal };
    const { result, diagnostics } = await attempt(this.lowerer.lower(shaderOf(state, input), options));
    return result ? undefined : diagnostics.at(-1);
  }

  /**
   * Gives the text and the entries of a shader, which may be bitcode or a DXIL container.
   * @param {string | Uint8Array} shader
   * @param {string} [filename]
   */
  inspect(shader, filename) {
    return this.lowerer.lower(shader, { passes: ["verify"], filename });
  }

  /**
   * Lowers the shader for WebGPU, whatever output the page shows, with the vertex shader that came with it.
   * @param {State} state
   * @param {Lowering} lowering
   * @param {Pick<Options, "storageFormats"> & { signal: AbortSignal }} options
   */
  async forWebGPU(state, { input = "" }, options) {
    const shader = await this.lowerer.lower(shaderOf(state, input), { ...optionsFor(state, input), passes: [], emit: "wgsl", ...options });
    const hasVertex = state.vertex && shader.entries[0].stage === "pixel";
    const vertex = hasVertex ? await this.lowerer.lower(fromBase64(state.vertex), { emit: "wgsl", nextStage: shader.entries[0], ...options }) : undefined;
    return { shader, vertex };
  }
}

/**
 * @param {State} state
 * @param {string} input
 */
const shaderOf = ({ language, binary }, input) => (language === "llvm" && binary ? fromBase64(binary) : input);

/**
 * @param {State} state
 * @param {Pipeline | undefined} pipeline
 */
const converts = ({ passes }, pipeline) => passes.length === 0 && Boolean(pipeline?.name.includes("-to-"));

/** @param {string} ir */
const tripleOf = (ir) => /^\s*target triple\s*=\s*"(.*)"/m.exec(ir)?.[1] ?? "";

/** @param {string} ir */
export const hasSignature = (ir) => /^dxil.*-(vertex|pixel)$/.test(tripleOf(ir));

/**
 * A failure does not name its pipeline, so this repeats the documented choice.
 * @param {string} ir
 * @param {string} output
 */
function pipelineName(ir, output) {
  const triple = tripleOf(ir);
  if (triple === "dxil-ms-dx") return `dxil-to-${output || "spirv"}`;
  if (triple.startsWith("dxil")) return output ? `directx-to-${output}` : "directx";
  if (/^spirv.*-vulkan/.test(triple)) return output === "wgsl" ? "vulkan-to-wgsl" : "vulkan";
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
  // An empty field asks for the guess, whose warning the page shows. A library has no fields, but may have vertex and pixel entries.
  const signature = hasSignature(input) ? { inputs: list(inputs), outputs: list(outputs), guess: true } : { guess: true };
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
    return { result, diagnostics: result.diagnostics ?? [] };
  } catch (error) {
    if (error instanceof LowerError) return { diagnostics: error.diagnostics };
    throw error;
  }
}

/** @param {Diagnostic[]} diagnostics */
const distinct = (diagnostics) => [...new Map(diagnostics.map((d) => [JSON.stringify(d), d])).values()];
