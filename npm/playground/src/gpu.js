// Runs jobs on the browser's WebGPU device.

/** @import { RunResult } from "gpulower" */
/** @import { Engine, Lowering } from "./engine.js" */
/** @import { State } from "./state.js" */

import { run } from "gpulower/webgpu";
import { messageOf } from "./dom.js";
import { resourcesOf } from "./job.js";

export const noWebGPU = "This browser has no WebGPU.";

/** @type {Promise<GPUDevice | undefined> | undefined} */
let starting;

/** Gives a device with every feature of the adapter, or undefined. A lost one is replaced. */
export function getDevice() {
  starting ??= (async () => {
    const adapter = await navigator.gpu?.requestAdapter();
    if (!adapter) return undefined;
    const { maxStorageBuffersPerShaderStage, maxComputeInvocationsPerWorkgroup, maxComputeWorkgroupSizeX } = adapter.limits;
    const device = await adapter.requestDevice({
      requiredFeatures: /** @type {GPUFeatureName[]} */ ([...adapter.features]),
      requiredLimits: { maxStorageBuffersPerShaderStage, maxComputeInvocationsPerWorkgroup, maxComputeWorkgroupSizeX },
    });
    void device.lost.then(() => (starting = undefined));
    return device;
  })();
  return starting;
}

/** @typedef {{ result?: Pick<RunResult, "buffers" | "counters">, problem?: string }} DeviceRun */

/**
 * @param {Engine} engine
 * @param {State} state whose job the executor has run
 * @param {Lowering} lowering
 * @param {AbortSignal} signal
 * @returns {Promise<DeviceRun>}
 */
export async function runOnDevice(engine, state, lowering, signal) {
  try {
    const device = await getDevice();
    if (!device) return { problem: noWebGPU };
    const { shader } = await engine.forWebGPU(state, lowering, { storageFormats: storageFormatsOf(state.job), signal });
    return { result: await run(device, shader, state.job) };
  } catch (error) {
    return { problem: `Not run on WebGPU: ${messageOf(error)}` };
  }
}

/** @param {string} job */
function storageFormatsOf(job) {
  const written = resourcesOf(job).filter(({ kind = "" }) => kind.startsWith("RWTexture"));
  return Object.fromEntries(
    written.map(({ name, format = "UInt32", channels = 4 }) => {
      const kind = format.startsWith("Float") ? "float" : format.startsWith("Int") ? "sint" : "uint";
      return [name, `${["r", "rg", "rgba", "rgba"][channels - 1]}${/\d+/.exec(format)?.[0] ?? 32}${kind}`];
    }),
  );
}
