/** @import * as api from "../gpulower.js" */
/** @import { Reply, Request, Thread } from "./thread.js" */

import { fault, LowerError, messageOf } from "./error.js";
import { ask } from "./include.js";
import { disposed, jobBytes, shaderBytes } from "./input.js";
import { load } from "./load.js";
import { checkKeys, checkObject, mismatch } from "./shapes.js";
import { shaderList } from "./stages.js";
import { startThread } from "./thread.js";

/** @type {typeof api.createWorkerLowerer} */
export async function createWorkerLowerer(config = {}) {
  checkKeys(config, ["wasm", "maxMemoryBytes", "worker"]);
  const queue = new Queue(await load(config), config.worker);
  // The first call starts the worker, so a fault in loading shows here.
  await queue.add("memoryBytes", []).catch((error) => {
    queue.close();
    throw error;
  });

  /**
   * @param {Request["method"]} method
   * @param {unknown[]} inputs which are copies
   * @param {(api.Abortable & { hlsl?: api.HLSLOptions }) | undefined} options
   */
  function callWith(method, inputs, options) {
    checkObject(options ?? {}, "");
    const { signal, ...rest } = options ?? {};
    if (signal && typeof signal.throwIfAborted !== "function") throw mismatch("signal", "an AbortSignal");
    const include = typeof rest.hlsl?.include === "function" ? rest.hlsl.include : undefined;
    if (include) rest.hlsl = { ...rest.hlsl, include: undefined };
    // The call may wait its turn, and the caller may meanwhile reuse what it passed.
    return queue.add(method, [...inputs, snapshot(rest)], signal, include);
  }

  return {
    lower: async (input, options) => callWith("lower", [shaderBytes(input).slice()], options),
    link: async (stages, options) => callWith("link", [shaderList(stages).map(copyShader)], options),
    run: async (shader, job, options) => callWith("run", [shaderBytes(shader).slice(), jobBytes(job).slice()], options),
    listPasses: () => queue.add("listPasses", []),
    listPipelines: () => queue.add("listPipelines", []),
    memoryBytes: () => queue.add("memoryBytes", []),
    dispose: () => queue.close(),
  };
}

/** @param {ReturnType<typeof shaderList>[number]} shader */
const copyShader = ({ input, ...settings }) => ({ ...snapshot(settings), input: input.slice() });

/** @param {object} options */
function snapshot(options) {
  try {
    return structuredClone(options);
  } catch (cause) {
    throw fault("usage", `the options must be plain data: ${messageOf(cause)}`);
  }
}

/** @typedef {{ request: Request, include?: api.Include, resolve: (result: any) => void, reject: (reason: unknown) => void }} Call */

/**
 * Hands calls to a worker one at a time. Only ending the worker can stop a call that has
 * begun, so the others wait here, and the next gets a fresh worker.
 */
class Queue {
  #setup;
  #script;
  /** @type {Thread | undefined} */
  #thread;
  /**
   * The first is in the worker.
   * @type {Call[]}
   */
  #calls = [];
  #open = true;

  /**
   * @param {Request["setup"]} setup
   * @param {string | URL | undefined} script
   */
  constructor(setup, script) {
    this.#setup = setup;
    this.#script = script;
  }

  /**
   * @param {Request["method"]} method
   * @param {unknown[]} args
   * @param {AbortSignal} [signal]
   * @param {api.Include} [include]
   * @returns {Promise<any>}
   */
  async add(method, args, signal, include) {
    if (!this.#open) throw disposed();
    signal?.throwIfAborted();
    let abort = () => {};
    try {
      return await new Promise((resolve, reject) => {
        const call = { request: { method, args, servesIncludes: include !== undefined }, include, resolve, reject };
        abort = () => this.#fail(call, signal?.reason);
        signal?.addEventListener("abort", abort);
        if (this.#calls.push(call) === 1) this.#sendFirst();
      });
    } finally {
      signal?.removeEventListener("abort", abort);
    }
  }

  close() {
    this.#open = false;
    this.#endThread();
    for (const call of this.#calls.splice(0)) call.reject(disposed());
  }

  #sendFirst() {
    const [call] = this.#calls;
    if (!call) return;
    try {
      const setup = this.#thread ? undefined : this.#setup;
      // A worker that was ended may still have a reply on its way.
      const thread = (this.#thread ??= startThread(this.#script, (reply) => thread === this.#thread && this.#receive(reply)));
      thread.send({ ...call.request, setup });
    } catch (error) {
      this.#fail(call, error);
    }
  }

  /** @param {Reply} reply */
  #receive({ wants, result, failure, crash }) {
    if (wants !== undefined) {
      this.#serveInclude(wants);
      return;
    }
    if (crash !== undefined) this.#endThread();
    const call = this.#calls.shift();
    if (crash !== undefined) call?.reject(new Error(`gpulower's worker failed: ${crash}`));
    else if (failure) call?.reject(new LowerError(failure));
    else call?.resolve(result);
    this.#sendFirst();
  }

  /** @param {string} path */
  async #serveInclude(path) {
    const [call] = this.#calls;
    const answer = await ask(/** @type {api.Include} */ (call.include), path);
    // The call may have been aborted meanwhile. A view would be sent with all of its buffer.
    if (call === this.#calls[0]) this.#thread?.send({ path, answer: answer?.slice() });
  }

  /**
   * @param {Call} call
   * @param {unknown} reason
   */
  #fail(call, reason) {
    const at = this.#calls.indexOf(call);
    if (at < 0) return;
    this.#calls.splice(at, 1);
    call.reject(reason);
    if (at > 0) return;
    this.#endThread();
    this.#sendFirst();
  }

  #endThread() {
    this.#thread?.end();
    this.#thread = undefined;
  }
}
