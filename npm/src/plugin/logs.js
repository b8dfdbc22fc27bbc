// Turns diagnostics into the errors and warnings of Rollup and Vite.

/** @import { Diagnostic } from "../../gpulower.js" */
/** @import { LowerError } from "../error.js" */
/** @import { Pipelines } from "./compile.js" */

/** @param {LowerError} error */
export function errorLog({ diagnostics, rendered }) {
  const [first] = diagnostics.filter(({ severity }) => severity === "error");
  // Vite's overlay would fill up with the plugin's own stack.
  return { ...logOf(first), frame: first.line ? rendered : undefined, stack: "" };
}

/**
 * Lists a warning once, though each pipeline has compiled its line.
 * @param {Pipelines} pipelines
 */
export function warningLogs(pipelines) {
  const warnings = [...pipelines.values()].flatMap(({ diagnostics }) => diagnostics).filter(({ severity }) => severity === "warning");
  const logs = warnings.map(logOf);
  return [...new Map(logs.map((log) => [JSON.stringify(log), log])).values()];
}

/** @param {Diagnostic} diagnostic */
function logOf({ message, file, line, column = 1, source = "", sourceColumn = column }) {
  if (!file || !line) return { message, id: file };
  // A diagnostic counts bytes from 1, and a bundler characters from 0.
  const before = Buffer.from(source).subarray(0, sourceColumn - 1).toString();
  const loc = { file, line, column: column - sourceColumn + before.length };
  return { message, id: file, loc, frame: `${source}\n${before.replace(/[^\t]/g, " ")}^` };
}
