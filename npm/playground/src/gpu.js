// The browser's WebGPU device, and jobs on it.

/** @import { RunResult } from "gpulower" */
/** @import { ForWebGPU } from "./engine.js" */

import { run } from "gpulower/webgpu";
import { messageOf } from "./dom.js";

/** @type {Promise<GPUDevice> | undefined} */
let starting;

/** Gives a device with all that the adapter has. After a loss or a refusal, the next call asks again. */
export function getDevice() {
  const forget = () => (starting = undefined);
  if (!starting) {
    starting = requestDevice();
    starting.then((device) => device.lost).then(forget, forget);
  }
  return starting;
}

async function requestDevice() {
  const adapter = await navigator.gpu?.requestAdapter();
  if (!adapter) throw new Error("this browser has no WebGPU");
  /** @type {Record<string, number>} */
  const requiredLimits = {};
  for (const name in adapter.limits) if (name.startsWith("max")) requiredLimits[name] = Reflect.get(adapter.limits, name);
  return adapter.requestDevice({ requiredFeatures: /** @type {GPUFeatureName[]} */ ([...adapter.features]), requiredLimits });
}

/** @typedef {{ result?: Pick<RunResult, "buffers" | "counters">, problem?: string }} DeviceRun */

/**
 * @param {ForWebGPU} lowered
 * @param {string} job one that has ended on the CPU, and so will on the device
 * @returns {Promise<DeviceRun>}
 */
export async function runOnDevice({ stages, problem }, job) {
  try {
    if (!stages) throw new Error(problem);
    return { result: await run(await getDevice(), stages, job) };
  } catch (error) {
    return { problem: `Not run on WebGPU: ${messageOf(error)}` };
  }
}
