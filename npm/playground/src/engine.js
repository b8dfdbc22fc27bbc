// The work behind the page, free of the DOM: lower, write and run.

/** @import { Diagnostic, Options, Pipeline, Result, RunResult, WorkerLowerer } from "gpulower" */
/** @import { Compiler } from "./compiler.js" */
/** @import { Input } from "./input.js" */
/** @import { State } from "./state.js" */

import { attempt } from "./attempt.js";
import { files, fromHLSL, fromIR, fromOpenCL } from "./input.js";
import { storageFormatsOf } from "./job.js";
import { areSame, differsFrom, isChosenByFormat, passName, pipelineName } from "./pipelines.js";
import { fromBase64 } from "./state.js";

/**
 * @typedef {object} Lowering
 * @property {Input} input
 * @property {Diagnostic[]} diagnostics
 * @property {string[]} passes the user's, or none if they are just those of the pipeline
 * @property {Pipeline} [pipeline] the one that serves the input and the output
 * @property {Result} [text] with a trace. After a failure it covers the passes before `failedPass`.
 * @property {string} [failedPass]
 * @property {Result} [written] with a binary or WGSL
 * @property {Result} [runnable] the reflection of a compute shader that the output cannot express, but the CPU can run
 *
 * @typedef {{ diagnostics: Diagnostic[], result?: RunResult, subject: string, checked?: number, change?: Diagnostic }} Execution
 *   `checked` counts the passes of a check, and `change` is its failure
 *
 * @typedef {{ stages?: { vertex?: Result, pixel?: Result, compute?: Result }, problem?: string }} ForWebGPU
 *   with both, `problem` says why one stage is left out
 */

export class Engine {
  /**
   * @param {WorkerLowerer} lowerer
   * @param {Compiler} clang
   * @param {Pipeline[]} pipelines
   * @param {(path: string) => string | undefined} findFile gives the text of one of the user's files
   */
  constructor(lowerer, clang, pipelines, findFile) {
    this.lowerer = lowerer;
    this.clang = clang;
    this.pipelines = pipelines;
    this.findFile = findFile;
  }

  /**
   * @param {State} state
   * @param {AbortSignal} signal
   */
  #inputOf(state, signal) {
    if (state.language === "hlsl") return fromHLSL(this.lowerer, state, this.findFile, signal);
    return state.language === "opencl" ? fromOpenCL(this.clang, state, signal) : fromIR(this.lowerer, state, signal);
  }

  /**
   * @param {State} state
   * @param {AbortSignal} signal
   * @returns {Promise<Lowering>}
   */
  async lower(state, signal) {
    const input = await this.#inputOf(state, signal);
    const { shader } = input;
    if (shader === undefined) return { input, passes: [], diagnostics: input.diagnostics };
    const pipeline = this.pipelines.find(({ name }) => name === pipelineName(input.ir, state.output));
    const passes = pipeline && areSame(state.passes, pipeline.passes) ? [] : state.passes;
    const lower = (/** @type {Options} */ options) => attempt(this.lowerer.lower(shader, { ...input.options, passes, ...options, signal }));
    const lowering = { input, pipeline, passes };

    const text = await lower({ trace: true, emit: formatToAsk(lowering) });
    const diagnostics = [...input.diagnostics, ...text.diagnostics];
    if (!text.result) {
      const failedPass = text.diagnostics.at(-1)?.pass;
      const partial = await traceBefore(failedPass, passes.length ? passes : (pipeline?.passes ?? []), lower);
      const { result: verified } = runsInput(lowering) ? await lower({ passes: ["verify"], trace: true }) : {};
      const runnable = verified?.entries[0]?.stage === "compute" ? verified : undefined;
      return { ...lowering, failedPass, text: partial, runnable, diagnostics };
    }
    if (pipeline && formatToAsk(lowering)) return { ...lowering, text: asText(text.result, pipeline), written: text.result, diagnostics };
    if (!pipeline?.emit) return { ...lowering, text: text.result, diagnostics };

    const written = await lower({ emit: pipeline.emit });
    // Writing takes the whole pipeline, whose failure is no fault of passes chosen to run alone.
    diagnostics.push(...(passes.length ? written.diagnostics.map(asNote) : written.diagnostics));
    if (written.result && differsFrom(passes, pipeline)) {
      diagnostics.push({ severity: "note", message: `a download takes the whole pipeline ${pipeline.name} in its own order, with your options` });
    }
    return { ...lowering, text: text.result, written: written.result, diagnostics: distinct(diagnostics) };
  }

  /**
   * Runs what the passes made, or the input of a pipeline that ends in another language.
   * @param {string} job
   * @param {Lowering} lowering one that is successful or runnable
   * @param {AbortSignal} signal
   * @returns {Promise<Execution>}
   */
  async run(job, lowering, signal) {
    const { input, text } = lowering;
    const { filename, hlsl } = input.options;
    const [shader, options] = runsInput(lowering) ? [input.shader, { filename, hlsl }] : [text?.ir, { filename: files.output }];
    const outcome = await attempt(this.lowerer.run(shader ?? "", job, { ...options, jobFilename: files.job, signal }));
    // The warnings of the source are listed already.
    const diagnostics = outcome.diagnostics.filter(({ severity, line }) => severity === "error" || !line);
    return { subject: runsInput(lowering) ? "the input" : "the lowered IR", result: outcome.result, diagnostics };
  }

  /**
   * Runs the job after each pass. It gives an error for the first that changes a result.
   * @param {string} job
   * @param {Lowering} lowering
   * @param {AbortSignal} signal
   */
  async check(job, lowering, signal) {
    const { input, passes } = lowering;
    const options = { ...input.options, passes, emit: formatToAsk(lowering), check: job, verifyEach: true, signal };
    const { result, diagnostics } = await attempt(this.lowerer.lower(input.shader ?? "", options));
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
   * Lowers the shader to WGSL, whatever output the page shows, and links the other stage of its draw.
   * @param {State} state
   * @param {Input} input
   * @param {AbortSignal} signal
   * @returns {Promise<ForWebGPU>}
   */
  async forWebGPU(state, { shader = "", options, entries }, signal) {
    const all = { ...options, emit: /** @type {const} */ ("wgsl"), storageFormats: storageFormatsOf(state.job), signal };
    const alone = await attempt(this.lowerer.lower(shader, all));
    if (!alone.result) return { problem: alone.diagnostics.at(-1)?.message };
    const { name, stage } = alone.result.entries[0];
    const stages = { [stage]: alone.result };

    const hasVertex = state.vertex && stage === "pixel" && !options.hlsl;
    const { partner } = entries ?? {};
    if (!partner && !hasVertex) return { stages };
    const other = partner
      ? { [partner.stage]: { input: shader, entry: partner.name } }
      : { vertex: { input: fromBase64(state.vertex), signature: { guess: true } } };
    const pair = { [stage]: { input: shader, entry: partner && name }, ...other };
    const linked = await attempt(this.lowerer.link(pair, { ...all, hlsl: options.hlsl && { ...options.hlsl, entry: undefined } }));
    return linked.result ? { stages: linked.result } : { stages, problem: linked.diagnostics.at(-1)?.message };
  }
}

/** @param {Pick<Lowering, "passes" | "pipeline">} lowering */
const formatToAsk = ({ passes, pipeline }) => (passes.length === 0 && isChosenByFormat(pipeline) ? pipeline?.emit : undefined);

/** @param {Pick<Lowering, "passes" | "pipeline">} lowering */
const runsInput = (lowering) => formatToAsk(lowering) === "spirv" || formatToAsk(lowering) === "wgsl";

/**
 * Takes the IR of a written result from its trace, before the steps that only pack a container.
 * @param {Result} written
 * @param {Pipeline} pipeline
 * @returns {Result}
 */
function asText(written, pipeline) {
  const shown = ["input", ...pipeline.passes.map(passName)];
  const trace = written.trace?.filter(({ pass }) => shown.includes(pass));
  return { ...written, trace, ir: trace?.findLast(({ ir }) => ir)?.ir };
}

/**
 * A failure has no trace, so this runs the passes before the one that failed, which may be listed more than once.
 * @param {string | undefined} failed
 * @param {string[]} passes
 * @param {(options: Options) => Promise<{ result?: Result }>} lower
 */
async function traceBefore(failed, passes, lower) {
  for (let at = passes.length - 1; at >= 0; at--) {
    if (passName(passes[at]) !== failed) continue;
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
  if (diagnostic.severity !== "error") return diagnostic;
  return { ...diagnostic, severity: "note", message: `there is no binary to download: ${diagnostic.message}` };
}

/** @param {Diagnostic[]} diagnostics */
const distinct = (diagnostics) => [...new Map(diagnostics.map((d) => [JSON.stringify(d), d])).values()];
