/** @import * as api from "../gpulower.js" */

import { load } from "./load.js";
import { startLowerer } from "./lowerer.js";
import { checkKeys } from "./shapes.js";

export { LowerError } from "./error.js";
export { version } from "./version.js";
export { createWorkerLowerer } from "./worker-lowerer.js";

/** @type {typeof api.createLowerer} */
export async function createLowerer(config = {}) {
  checkKeys(config, ["wasm", "maxMemoryBytes"]);
  return startLowerer(await load(config));
}

/** @type {Promise<api.Lowerer> | undefined} */
let starting;

function shared() {
  starting ??= createLowerer().catch((error) => {
    starting = undefined;
    throw error;
  });
  return starting;
}

/** @type {typeof api.lower} */
export const lower = async (input, options) => (await shared()).lower(input, options);

/** @type {typeof api.run} */
export const run = async (shader, job, options) => (await shared()).run(shader, job, options);

/** @type {typeof api.listPasses} */
export const listPasses = async () => (await shared()).listPasses();

/** @type {typeof api.listPipelines} */
export const listPipelines = async () => (await shared()).listPipelines();
