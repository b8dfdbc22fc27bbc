/** @import { Diagnostic } from "gpulower" */

import { LowerError } from "gpulower";

/**
 * Gives the failure of a call as its diagnostics.
 * @template {{ diagnostics?: Diagnostic[] }} T
 * @param {Promise<T>} call
 * @returns {Promise<{ result?: T, diagnostics: Diagnostic[] }>}
 */
export async function attempt(call) {
  try {
    const result = await call;
    return { result, diagnostics: result.diagnostics ?? [] };
  } catch (error) {
    if (error instanceof LowerError) return { diagnostics: error.diagnostics };
    throw error;
  }
}
