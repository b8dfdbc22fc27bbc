/** @import { Diagnostic, ErrorCode } from "../gpulower.js" */

/**
 * What a LowerError is made from, as plain data that can leave a worker.
 * @typedef {{ message: string, diagnostics: Diagnostic[], rendered: string, includes?: string[] }} Failure
 */

export class LowerError extends Error {
  /**
   * @param {Failure} failure
   * @param {ErrorOptions} [options]
   */
  constructor({ message, diagnostics, rendered, includes = [] }, options) {
    super(message, options);
    this.name = "LowerError";
    this.code = diagnostics.at(-1)?.code ?? "internal";
    this.diagnostics = diagnostics;
    this.rendered = rendered;
    this.includes = includes;
  }
}

/**
 * Makes the error for a fault that has no place in the input.
 * @param {ErrorCode} code
 * @param {string} message
 * @param {ErrorOptions} [options]
 */
export function fault(code, message, options) {
  const line = `error: ${message}`;
  return new LowerError({ message: line, diagnostics: [{ severity: "error", code, message }], rendered: line }, options);
}

/** @param {unknown} thrown */
export const messageOf = (thrown) => (thrown instanceof Error ? thrown.message : String(thrown));
