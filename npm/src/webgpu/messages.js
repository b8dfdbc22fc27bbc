// Gives the messages of WebGPU's own compiler the places of the HLSL.

/** @import { Diagnostic, Result, SourceMap } from "../../gpulower.js" */
/** @import * as api from "../../webgpu.js" */

import { LowerError } from "../error.js";

const base64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/**
 * Reads the signed numbers of one segment of a source map: five bits to a digit, the lowest first.
 * @param {string} segment
 */
function decodeSegment(segment) {
  const numbers = [];
  let [value, shift] = [0, 0];
  for (const digit of segment) {
    const bits = base64.indexOf(digit);
    value += (bits % 32) * 2 ** shift;
    shift += 5;
    if (bits >= 32) continue;
    numbers.push(value % 2 ? -(value - 1) / 2 : value / 2);
    [value, shift] = [0, 0];
  }
  return numbers;
}

/**
 * Finds the segment that covers a place in the WGSL, or else the first of its line. All numbers count from 0.
 * @param {SourceMap} map
 * @param {number} line
 * @param {number} column
 */
function originOf({ mappings }, line, column) {
  const sums = [0, 0, 0, 0];
  let origin;
  for (const [at, segments] of mappings.split(";", line + 1).entries()) {
    sums[0] = 0;
    for (const numbers of segments.split(",").map(decodeSegment).filter(({ length }) => length > 0)) {
      numbers.slice(0, 4).forEach((step, i) => (sums[i] += step));
      if (at === line && numbers.length >= 4 && (!origin || sums[0] <= column)) origin = { file: sums[1], line: sums[2], column: sums[3] };
    }
  }
  return origin;
}

/**
 * A source map counts UTF-16 units from 0, and a diagnostic bytes from 1.
 * @param {string | undefined} line
 * @param {number} units
 */
const byteColumn = (line, units) => 1 + (line ? new TextEncoder().encode(line.slice(0, units)).length : units);

/**
 * @param {Result} shader
 * @param {GPUCompilationMessage} message
 * @returns {Diagnostic}
 */
function describe({ sourceMap, wgsl = "", entries }, { type, message, lineNum, linePos }) {
  /** @type {Diagnostic} */
  const diagnostic = type === "error" ? { severity: "error", code: "input", message } : { severity: type === "info" ? "note" : type, message };
  if (!lineNum) return diagnostic;
  const inWGSL = { file: `${entries[0].name}.wgsl`, line: lineNum, column: linePos, source: wgsl.split("\n")[lineNum - 1] };
  const origin = sourceMap && originOf(sourceMap, lineNum - 1, linePos - 1);
  if (!origin) return { ...diagnostic, ...inWGSL };
  const source = sourceMap.sourcesContent?.[origin.file]?.split(/\r?\n/)[origin.line];
  const column = byteColumn(source, origin.column);
  const place = { file: sourceMap.sources[origin.file], line: origin.line + 1, column, ...(source && { source }) };
  return { ...diagnostic, ...place, notes: [{ message: "which became this WGSL", ...inWGSL }] };
}

/** @type {typeof api.compilationMessages} */
export async function compilationMessages(shader, module) {
  const { messages } = await module.getCompilationInfo();
  return messages.map((message) => describe(shader, message));
}

/** @param {Pick<Diagnostic, "file" | "line" | "column" | "message"> & { severity?: string }} diagnostic */
const headline = ({ file, line, column, severity = "note", message }) => `${file ? `${file}:${line}:${column}: ` : ""}${severity}: ${message}`;

/** @param {Pick<Diagnostic, "source" | "column">} diagnostic */
function excerpt({ source, column = 1 }) {
  if (!source) return [];
  const before = new TextDecoder().decode(new TextEncoder().encode(source).subarray(0, column - 1));
  return [source, `${before.replace(/[^\t]/g, " ")}^`];
}

/**
 * Throws the errors that WebGPU found in a module, if it found any.
 * @param {Result} shader
 * @param {GPUShaderModule} module
 */
export async function refuseAtSource(shader, module) {
  const all = await compilationMessages(shader, module);
  const isError = (/** @type {Diagnostic} */ { severity }) => severity === "error";
  const errors = all.filter(isError).map((error) => ({ ...error, message: `WebGPU refused this: ${error.message}` }));
  if (errors.length === 0) return;
  const diagnostics = [...all.filter((each) => !isError(each)), ...errors];
  const rendered = diagnostics.flatMap((each) => [each, ...(each.notes ?? [])]).flatMap((each) => [headline(each), ...excerpt(each)]);
  throw new LowerError({ message: errors.map(headline).join("\n"), diagnostics, rendered: rendered.join("\n") });
}
