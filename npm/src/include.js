// The option hlsl.include. The module asks for a file in the middle of a call, and cannot wait for it.
// So where the callback returns a promise, the call is given up, and made again once the files are here.

/** @import { HLSLOptions, Include, Lowerer, RunOptions, Shader } from "../gpulower.js" */

import { LowerError, messageOf } from "./error.js";
import { textOrBytes } from "./input.js";

/** @typedef {Uint8Array | undefined | string} Answer the file, no such file, or why it cannot be read; see jsapi/options.go */

/** What Node's readFile throws where there is no file. */
const missingCodes = ["ENOENT", "ENOTDIR", "EISDIR"];

/**
 * @param {unknown} content
 * @returns {Answer}
 */
function answerWith(content) {
  if (content === undefined || content === null) return undefined;
  return textOrBytes(content) ?? "hlsl.include must return a string, bytes or undefined";
}

/**
 * @param {any} error
 * @returns {Answer}
 */
const answerAfter = (error) => (missingCodes.includes(error?.code) ? undefined : messageOf(error));

/**
 * Calls the user's function. This never throws or rejects, since an exception cannot pass through the module.
 * @param {Include} include
 * @param {string} path
 * @returns {Answer | Promise<Answer>}
 */
export function ask(include, path) {
  try {
    const content = /** @type {any} */ (include(path));
    return typeof content?.then === "function" ? Promise.resolve(content).then(answerWith).catch(answerAfter) : answerWith(content);
  } catch (error) {
    return answerAfter(error);
  }
}

/**
 * The reverse of `ask`.
 * @param {Answer} answer
 */
export function contentOf(answer) {
  if (typeof answer === "string") throw new Error(answer);
  return answer;
}

/**
 * Makes the function that the module calls.
 * @param {Include} include
 * @returns {(path: string) => Answer}
 */
export const forModule = (include) => (path) => {
  const answer = ask(include, path);
  if (!(answer instanceof Promise)) return answer;
  return "hlsl.include returned a promise, which a synchronous lowerer cannot wait for; use lower() or a worker";
};

/** Asks for each path once, and keeps the answers between the attempts of one call. */
class Answers {
  #include;
  /** @type {Map<string, Answer>} */
  #known = new Map();
  /** @type {Promise<unknown>[]} */
  pending = [];

  /** @param {Include} include */
  constructor(include) {
    this.#include = include;
  }

  /**
   * @param {HLSLOptions} hlsl
   * @param {Answer} standIn for a file that is still on its way
   * @returns {HLSLOptions}
   */
  serve(hlsl, standIn) {
    return { ...hlsl, include: (path) => contentOf(this.#answer(path, standIn)) };
  }

  /**
   * @param {string} path
   * @param {Answer} standIn
   */
  #answer(path, standIn) {
    if (this.#known.has(path)) return this.#known.get(path);
    const answer = ask(this.#include, path);
    if (answer instanceof Promise) this.pending.push(answer.then((late) => this.#known.set(path, late)));
    this.#known.set(path, answer instanceof Promise ? standIn : answer);
    return this.#known.get(path);
  }
}

/**
 * Makes a call of a synchronous lowerer, and waits for its includes.
 * @template {RunOptions} Options
 * @template Result
 * @param {Lowerer} lowerer
 * @param {Shader[]} shaders
 * @param {Options | undefined} options
 * @param {(options: Options | undefined) => Result} call
 * @returns {Promise<Result>}
 */
export async function awaitingIncludes(lowerer, shaders, options, call) {
  if (typeof options?.hlsl?.include !== "function") return call(options);
  const { filename, limits, hlsl } = options;
  const answers = new Answers(options.hlsl.include);
  for (;;) {
    try {
      return call({ ...options, hlsl: answers.serve(hlsl, "it is still on its way") });
    } catch (error) {
      if (answers.pending.length === 0) throw error;
    }
    // The preprocessor takes a file that is on its way as empty, and reads on. So it runs once
    // for each level of includes, not for each file, and the files of a level load side by side.
    while (answers.pending.length > 0) {
      await Promise.all(answers.pending.splice(0));
      for (const shader of shaders) {
        const served = answers.serve({ ...hlsl, defines: { ...hlsl.defines, ...shader.defines } }, new Uint8Array());
        preprocess(lowerer, shader, { filename: shader.filename ?? filename, limits, hlsl: served });
      }
    }
  }
}

/**
 * @param {Lowerer} lowerer
 * @param {Shader} shader
 * @param {RunOptions} options
 */
function preprocess(lowerer, { input }, options) {
  try {
    lowerer.lower(input, { ...options, emit: "hlsl" });
  } catch (error) {
    // If the fault is real, the call itself will report it.
    if (!(error instanceof LowerError)) throw error;
  }
}
