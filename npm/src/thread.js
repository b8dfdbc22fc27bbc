/** @import { Lowerer } from "../gpulower.js" */
/** @import { Failure } from "./error.js" */
/** @import { Answer } from "./include.js" */
/** @import { Setup } from "./instance.js" */

import { builtin, inNode } from "./platform.js";

/**
 * @typedef {object} Request
 * @property {Setup} [setup] given with a worker's first request
 * @property {keyof Lowerer} method
 * @property {unknown[]} args
 * @property {boolean} [servesIncludes] the caller has kept hlsl.include, which cannot be sent
 *
 * @typedef {{ path: string, answer: Answer }} Included the answer to a Reply that `wants` a file
 *
 * @typedef {object} Reply
 * @property {string} [wants] the path of a file to include; the call goes on
 * @property {unknown} [result]
 * @property {Failure} [failure] a LowerError
 * @property {string} [crash] any other error, after which the worker is of no use
 *
 * @typedef {object} Thread a worker of either platform
 * @property {(request: Request | Included) => void} send
 * @property {() => void} end
 */

/**
 * @param {string | URL | undefined} script
 * @param {(reply: Reply) => void} onReply
 * @returns {Thread}
 */
export function startThread(script, onReply) {
  return inNode && typeof Worker === "undefined" ? startInNode(script, onReply) : startOnWeb(script, onReply);
}

/** @type {typeof startThread} */
function startOnWeb(script, onReply) {
  // Bundlers look for exactly the second form.
  const worker = script ? new Worker(script, { type: "module" }) : new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  worker.onmessage = ({ data }) => onReply(data);
  worker.onerror = (event) => {
    event.preventDefault();
    onReply({ crash: event.message ?? 'its script did not load; give the URL of "gpulower/worker" as "worker"' });
  };
  return { send: (request) => worker.postMessage(request), end: () => worker.terminate() };
}

/** @type {typeof startThread} */
function startInNode(script, onReply) {
  // Kept from bundlers, which would copy the file for a second time.
  const here = import.meta.url;
  const place = String(script ?? new URL("./worker.js", here));
  // A worker would otherwise inherit flags, such as --input-type, that suit only the main script.
  const worker = new (builtin("node:worker_threads").Worker)(place.startsWith("file:") ? new URL(place) : place, { execArgv: [] });
  worker.on("error", (/** @type {Error} */ error) => onReply({ crash: error.message }));
  // An idle worker does not keep the process alive.
  worker.on("message", (reply) => {
    if (reply.wants === undefined) worker.unref();
    onReply(reply);
  });
  return {
    send(request) {
      worker.postMessage(request);
      worker.ref();
    },
    end: () => void worker.terminate(),
  };
}
