// The browser's WebGPU device, and jobs on it.

/** @import { Result, RunResult } from "gpulower" */
/** @import { ForWebGPU } from "./engine.js" */

import { deviceRequirements, run } from "gpulower/webgpu";
import { messageOf } from "./dom.js";
import { parseJob } from "./job.js";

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

/**
 * The device has all that there is, so the library's advice to ask for more would mislead.
 * @param {GPUDevice} device
 * @param {Result[]} shaders
 */
export function checkAdapter({ features, limits }, shaders) {
  const { requiredFeatures, requiredLimits } = deviceRequirements(...shaders);
  const missing = requiredFeatures.filter((feature) => !features.has(feature));
  if (missing.length > 0) throw new Error(`this browser's adapter lacks ${missing.join(", ")}`);
  for (const [name, amount] of Object.entries(requiredLimits)) {
    const limit = Reflect.get(limits, name);
    if (limit < amount) throw new Error(`the shader needs a ${name} of ${amount}, and this browser's adapter has ${limit}`);
  }
}

/**
 * @typedef {object} DeviceRun
 * @property {Pick<RunResult, "buffers" | "counters">} [result]
 * @property {string} [problem]
 * @property {string} [caveat] a known reason for which the result may differ from the CPU's
 */

/**
 * Says so if the device's waves may have another size than the CPU's. A shader that states a size has it on both.
 * @param {GPUDevice} device
 * @param {Result | undefined} shader
 * @param {string} job
 */
function waveCaveat({ adapterInfo }, shader, job) {
  if (!shader?.features?.includes("subgroups") || shader.entries[0].waveSize) return undefined;
  const { waveSize = 32 } = parseJob(job);
  const { subgroupMinSize: least, subgroupMaxSize: most } = adapterInfo ?? {};
  if (least === waveSize && most === waveSize) return undefined;
  const size = least === undefined ? "a size of its own" : least === most ? least : `${least} to ${most}`;
  return `Waves have ${waveSize} lanes on the CPU, and ${size} on this browser's adapter. The job's "waveSize" sets the CPU's.`;
}

/**
 * @param {ForWebGPU} lowered
 * @param {string} job one that has ended on the CPU, and so will on the device
 * @returns {Promise<DeviceRun>}
 */
export async function runOnDevice({ stages, problem }, job) {
  try {
    if (!stages) throw new Error(problem);
    const device = await getDevice();
    checkAdapter(device, Object.values(stages));
    return { result: await run(device, stages, job), caveat: waveCaveat(device, stages.compute, job) };
  } catch (error) {
    return { problem: `Not run on WebGPU: ${messageOf(error)}` };
  }
}
