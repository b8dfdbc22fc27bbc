// Turns diagnostics into the errors and warnings of Rollup and Vite.

/** @import { Diagnostic, Note } from "../../gpulower.js" */
/** @import { LowerError } from "../error.js" */
/** @import { Pipelines } from "./compile.js" */

/**
 * The first error gives the message and the place, and the others follow in the frame.
 * @param {LowerError} error
 */
export function errorLog({ diagnostics }) {
  const [first, ...others] = diagnostics.filter(({ severity }) => severity === "error");
  const log = logOf(first, others);
  const message = log.message.replace(/choose one with -E$/, 'choose with a query such as ?vertex=A&pixel=B, or with the option "exports"');
  // Vite's overlay would fill up with the plugin's own stack.
  return { ...log, message, stack: "" };
}

/**
 * Lists a warning once, though each pipeline has compiled its line.
 * @param {Pipelines} pipelines
 */
export function warningLogs(pipelines) {
  const warnings = [...pipelines.values()].flatMap(({ diagnostics }) => diagnostics).filter(({ severity }) => severity === "warning");
  const logs = warnings.map((warning) => logOf(warning));
  return [...new Map(logs.map((log) => [JSON.stringify(log), log])).values()];
}

/**
 * @param {Diagnostic} diagnostic
 * @param {Diagnostic[]} others
 */
function logOf(diagnostic, others = []) {
  const { message, file, line, column = 1, sourceColumn = column, notes = [] } = diagnostic;
  const remarks = [...notes, ...others.flatMap((other) => [other, ...(other.notes ?? [])])];
  const frame = [...excerpt(diagnostic), ...remarks.flatMap((remark) => [headline(remark), ...excerpt(remark)])].join("\n");
  // A diagnostic counts bytes from 1, and a bundler characters from 0.
  const loc = file && line ? { file, line, column: column - sourceColumn + textBefore(diagnostic).length } : undefined;
  return { message, id: file, loc, frame };
}

/** @param {Note & { severity?: string }} remark */
const headline = ({ file, line, column, severity = "note", message }) => `${line ? `${file}:${line}:${column}: ` : ""}${severity}: ${message}`;

/**
 * Vite's overlay shows a frame only if its lines have this form.
 * @param {Note} remark
 */
function excerpt(remark) {
  if (!remark.line || !remark.source) return [];
  const number = String(remark.line);
  return [`${number} | ${remark.source}`, `${" ".repeat(number.length)} | ${textBefore(remark).replace(/[^\t]/g, " ")}^`];
}

/** @param {Note} remark */
const textBefore = ({ source = "", column = 1, sourceColumn = column }) => Buffer.from(source).subarray(0, sourceColumn - 1).toString();
