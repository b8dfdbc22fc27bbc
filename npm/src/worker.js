// The worker's side of createWorkerLowerer. It answers each request with one reply, and may ask for includes before that.

/** @import { HLSLOptions, Lowerer, Shader } from "../gpulower.js" */
/** @import { Answer } from "./include.js" */
/** @import { Included, Reply, Request } from "./thread.js" */

import { LowerError, messageOf } from "./error.js";
import { awaitingIncludes, contentOf } from "./include.js";
import { startLowerer } from "./lowerer.js";
import { builtin, inNode } from "./platform.js";

/** Node's port has the same handlers as the web's. @type {MessagePort} */
const port = /** @type {any} */ ((inNode && builtin("node:worker_threads").parentPort) || self);

/** @type {Promise<Lowerer> | undefined} */
let starting;

/** @type {Map<string, (answer: Answer) => void>} */
const waiting = new Map();

/** @param {string} path */
async function includeFromCaller(path) {
  /** @type {Answer} */
  const answer = await new Promise((resolve) => {
    waiting.set(path, resolve);
    port.postMessage({ wants: path });
  });
  waiting.delete(path);
  return contentOf(answer);
}

/**
 * @param {Lowerer} lowerer
 * @param {Request} request
 */
function call(lowerer, { method, args, servesIncludes }) {
  if (!servesIncludes) return Reflect.apply(lowerer[method], lowerer, args);
  const inputs = args.slice(0, -1);
  const shaders = /** @type {Shader[]} */ (method === "link" ? inputs[0] : [{ input: inputs[0] }]);
  const options = /** @type {{ hlsl: HLSLOptions }} */ (args.at(-1));
  options.hlsl.include = includeFromCaller;
  return awaitingIncludes(lowerer, shaders, options, (served) => Reflect.apply(lowerer[method], lowerer, [...inputs, served]));
}

/**
 * @param {Request} request
 * @returns {Promise<Reply>}
 */
async function answer(request) {
  try {
    if (request.setup) starting = startLowerer(request.setup);
    const lowerer = /** @type {Lowerer} */ (await starting);
    return { result: await call(lowerer, request) };
  } catch (error) {
    if (!(error instanceof LowerError)) return { crash: messageOf(error) };
    const { message, diagnostics, rendered, includes } = error;
    return { failure: { message, diagnostics, rendered, includes } };
  }
}

port.onmessage = async (/** @type {MessageEvent<Request | Included>} */ { data }) => {
  if ("path" in data) waiting.get(data.path)?.(data.answer);
  else port.postMessage(await answer(data));
};
port.onmessageerror = () => port.postMessage({ crash: "the worker could not read the request" });
