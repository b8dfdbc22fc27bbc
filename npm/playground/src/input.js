// Turns a state into what the module is given: its source, its container, or the IR that clang makes of it.

/** @import { Diagnostic, HLSLOptions, Options, WorkerLowerer } from "gpulower" */
/** @import { Compiler } from "./compiler.js" */
/** @import { Choice } from "./entries.js" */
/** @import { State } from "./state.js" */

import { attempt } from "./attempt.js";
import { parseLog } from "./clang.js";
import { chooseEntries, profileOf } from "./entries.js";
import { parseFlags } from "./flags.js";
import { needsSignature } from "./pipelines.js";
import { fromBase64, isHeader } from "./state.js";

/** The names that diagnostics give to the texts on the page. */
export const files = { input: "<input IR>", output: "<lowered IR>", job: "<job>" };

/**
 * @typedef {object} Input
 * @property {string | Uint8Array} [shader] absent if the state gives none
 * @property {Pick<Options, "filename" | "hlsl" | "signature" | "sourceMap">} options
 * @property {string} [ir] the shader's text, unless it is HLSL
 * @property {Choice} [entries] those of HLSL, if it has no error
 * @property {Map<string, string>} [included] the files that it has read so far
 * @property {Diagnostic[]} diagnostics
 */

/**
 * @param {WorkerLowerer} lowerer
 * @param {State} state
 * @param {(path: string) => string | undefined} findFile looks among the user's own
 * @param {AbortSignal} signal
 * @returns {Promise<Input>}
 */
export async function fromHLSL(lowerer, state, findFile, signal) {
  const { filename, source, model } = state;
  const flags = parseFlags(state.flags);
  const included = new Map();
  const include = (/** @type {string} */ path) => {
    // One edit compiles several times, and each search reads all of the user's shaders.
    if (included.has(path)) return included.get(path);
    const text = Object.hasOwn(state.files, path) ? state.files[path] : findFile(path);
    if (text !== undefined) included.set(path, text);
    return text;
  };
  /** @type {HLSLOptions} */
  const hlsl = { profile: profileOf("pixel", model), include, vulkan: state.output === "spirv" || state.output === "wgsl", ...flags.options };
  const listed = await attempt(lowerer.lower(source, { emit: "entries", filename, hlsl, signal }));
  if (!listed.result) return { options: {}, included, diagnostics: [...flags.diagnostics, ...listed.diagnostics.map(withAdvice)] };

  const entries = chooseEntries(listed.result.entries, flags.options.entry ? { ...state, entry: flags.options.entry } : state);
  if (!entries.shown && isHeader(filename)) {
    return { options: {}, entries, included, diagnostics: [{ severity: "note", message: `your other shaders can #include "${filename}"` }] };
  }
  const { name, stage } = entries.shown ?? { name: state.entry, stage: state.stage };
  const chosen = { ...hlsl, entry: name, profile: stage && profileOf(stage, model), ...flags.options };
  // Without a profile, only its name tells that the input is HLSL.
  if (!chosen.profile && !/\.(hlsl|fx)$/i.test(filename)) chosen.profile = profileOf("pixel", model);
  return { shader: source, options: { filename, hlsl: chosen, sourceMap: true }, entries, included, diagnostics: flags.diagnostics };
}

/**
 * The page has no folders in which to look for an include.
 * @param {Diagnostic} diagnostic
 * @returns {Diagnostic}
 */
function withAdvice(diagnostic) {
  const missing = /^cannot find the file ("[^"]*"|<[^>]*>)/.exec(diagnostic.message)?.[0];
  return missing ? { ...diagnostic, message: `${missing} in My shaders; open it, or give one of them that name` } : diagnostic;
}

/**
 * @param {Compiler} clang
 * @param {State} state
 * @param {AbortSignal} signal
 * @returns {Promise<Input>}
 */
export async function fromOpenCL(clang, state, signal) {
  const { ir, log } = await clang.compile(state, signal);
  return { shader: ir, ir, options: { filename: files.input }, diagnostics: parseLog(log, state.filename) };
}

/**
 * @param {WorkerLowerer} lowerer
 * @param {State} state
 * @param {AbortSignal} signal
 * @returns {Promise<Input>}
 */
export async function fromIR(lowerer, { filename, source, binary, inputs, outputs, output }, signal) {
  if (!binary) {
    const list = (/** @type {string} */ text) => text.split(",").map((item) => item.trim()).filter(Boolean);
    // An empty field asks for the guess, whose warning the page shows. A library has no fields, but may have vertex and pixel entries.
    const signature = needsSignature(source) ? { inputs: list(inputs), outputs: list(outputs), guess: true } : { guess: true };
    return { shader: source, ir: source, options: { filename, signature }, diagnostics: [] };
  }
  // The container has names, a root signature and source lines that its text lacks.
  const container = fromBase64(binary);
  const original = await attempt(lowerer.lower(container, { passes: ["verify"], signal }));
  if (original.result?.ir === source && output !== "dxil") return { shader: container, ir: source, options: {}, diagnostics: [] };
  const { result, diagnostics } = await attempt(lowerer.lower(container, { disassembly: source || " ", filename, signal }));
  return { shader: result?.ir, ir: result?.ir, options: { filename: files.input }, diagnostics };
}
