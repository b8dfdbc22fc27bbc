/** @import * as api from "../gpulower.js" */

import { awaitingIncludes } from "./include.js";
import { load } from "./load.js";
import { startLowerer } from "./lowerer.js";
import { checkKeys } from "./shapes.js";
import { shaderList } from "./stages.js";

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

/**
 * @param {api.Input} input
 * @param {api.Options} [options]
 */
export async function lower(input, options) {
  const lowerer = await shared();
  return awaitingIncludes(lowerer, [{ input }], options, (served) => lowerer.lower(input, served));
}

/**
 * @param {api.Stages} stages
 * @param {api.Options} options
 */
export async function link(stages, options) {
  const shaders = shaderList(stages);
  const lowerer = await shared();
  return awaitingIncludes(lowerer, shaders, options, (served) => lowerer.link(shaders, served ?? options));
}

/** @type {typeof api.run} */
export async function run(shader, job, options) {
  const lowerer = await shared();
  return awaitingIncludes(lowerer, [{ input: shader }], options, (served) => lowerer.run(shader, job, served));
}

/** @type {typeof api.listPasses} */
export const listPasses = async () => (await shared()).listPasses();

/** @type {typeof api.listPipelines} */
export const listPipelines = async () => (await shared()).listPipelines();
