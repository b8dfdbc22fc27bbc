// The worker's side of createWorkerLowerer. It answers each request with one reply.

/** @import { Lowerer } from "../gpulower.js" */
/** @import { Reply, Request } from "./thread.js" */

import { LowerError, messageOf } from "./error.js";
import { startLowerer } from "./lowerer.js";
import { builtin, inNode } from "./platform.js";

/** Node's port has the same handlers as the web's. @type {MessagePort} */
const port = /** @type {any} */ ((inNode && builtin("node:worker_threads").parentPort) || self);

/** @type {Promise<Lowerer> | undefined} */
let starting;

/**
 * @param {Request} request
 * @returns {Promise<Reply>}
 */
async function answer({ setup, method, args }) {
  try {
    if (setup) starting = startLowerer(setup);
    const lowerer = /** @type {Lowerer} */ (await starting);
    return { result: Reflect.apply(lowerer[method], lowerer, args) };
  } catch (error) {
    if (!(error instanceof LowerError)) return { crash: messageOf(error) };
    return { failure: { message: error.message, diagnostics: error.diagnostics, rendered: error.rendered } };
  }
}

port.onmessage = async ({ data }) => port.postMessage(await answer(data));
port.onmessageerror = () => port.postMessage({ crash: "the worker could not read the request" });
