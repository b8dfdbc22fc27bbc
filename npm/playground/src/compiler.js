/** @import { Compiled, Request } from "./clang.js" */
/** @import { Example, State } from "./state.js" */

import { requestFor } from "./clang.js";

/** The source is new, and the user has not yet asked for the download. */
export class ClangNeeded extends Error {}

/** Clang did not load or start, and a second try may work. */
export class ClangFailed extends Error {}

/** Runs clang, for OpenCL C, in a worker, one request at a time. */
export class Compiler {
  /** Whether the user has asked for the download. */
  allowed = false;
  /** @type {Map<string, Compiled>} */
  #examples = new Map();
  /** @type {{ key: string, compiled: Compiled } | undefined} */
  #last;
  /** @type {Worker | undefined} */
  #worker;
  /** @type {Promise<unknown>} */
  #idle = Promise.resolve();
  /** @type {(reason: Error) => void} */
  #reject = () => {};
  #onProgress;

  /**
   * @param {Example[]} examples
   * @param {(fraction: number | undefined) => void} onProgress gets undefined when the download is over
   */
  constructor(examples, onProgress) {
    for (const { state, ir } of examples) if (ir) this.#examples.set(JSON.stringify(requestFor(state)), { ir, log: "" });
    this.#onProgress = onProgress;
  }

  /**
   * Starting clang is slow, so the signal only drops a request that is still waiting. `stop` ends the one at work.
   * @param {State} state
   * @param {AbortSignal} signal
   */
  async compile(state, signal) {
    const request = requestFor(state);
    const key = JSON.stringify(request);
    const known = this.#examples.get(key);
    if (known) return known;
    if (!this.allowed) throw new ClangNeeded();
    const turn = this.#idle.then(async () => {
      signal.throwIfAborted();
      if (this.#last?.key !== key) this.#last = { key, compiled: await this.#send(request) };
      return this.#last.compiled;
    });
    this.#idle = turn.catch(() => {});
    return turn;
  }

  /** @param {string} [why] */
  stop(why = "it was stopped") {
    this.#reject(new ClangFailed(`clang did not run: ${why}`));
  }

  /**
   * @param {Request} request
   * @returns {Promise<Compiled>}
   */
  async #send(request) {
    const worker = (this.#worker ??= new Worker("clang/worker.js", { type: "module" }));
    try {
      return await new Promise((resolve, reject) => {
        this.#reject = reject;
        worker.onerror = () => this.stop("its script did not load");
        worker.onmessage = ({ data }) => {
          if (data.compiled) resolve(data.compiled);
          else if (data.failure) this.stop(data.failure);
          else this.#onProgress(data.progress);
        };
        worker.postMessage(request);
      });
    } catch (error) {
      worker.onmessage = null;
      worker.terminate();
      this.#worker = undefined;
      throw error;
    } finally {
      this.#onProgress(undefined);
    }
  }
}
