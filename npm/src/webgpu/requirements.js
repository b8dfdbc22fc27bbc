// What pipelines and their layouts ask of a device.

/** @import { Layout } from "../../gpulower.js" */
/** @import * as api from "../../webgpu.js" */
/** @import { Binding } from "./link.js" */
/** @import { Stages } from "./stages.js" */

import { fault } from "../error.js";
import { bindingsOf, visibilities } from "./link.js";
import { shareBindings } from "./sharing.js";
import { listOf, stageOf } from "./stages.js";

/** @type {[string, number, (layout: Layout) => unknown][]} each limit, what every device has of it, and what it counts */
const limitsPerStage = [
  ["maxSampledTexturesPerShaderStage", 16, ({ texture }) => texture],
  ["maxSamplersPerShaderStage", 16, ({ sampler }) => sampler],
  ["maxStorageBuffersPerShaderStage", 8, ({ buffer }) => buffer && buffer.type !== "uniform"],
  ["maxStorageTexturesPerShaderStage", 4, ({ storageTexture }) => storageTexture],
  ["maxUniformBuffersPerShaderStage", 12, ({ buffer }) => buffer?.type === "uniform"],
];

/**
 * @param {Binding[]} bindings those of one layout
 * @returns {[string, number][]}
 */
export function limitsOfLayout(bindings) {
  return limitsPerStage.flatMap(([name, least, counts]) => {
    const counted = bindings.filter(({ resource }) => counts(resource.layout ?? {}));
    const most = Math.max(...Object.values(visibilities).map((stage) => counted.filter(({ visibility }) => visibility & stage).length));
    return most > least ? [[name, most]] : [];
  });
}

/** @type {typeof api.deviceRequirements} */
export function deviceRequirements(...pipelines) {
  const shaders = pipelines.flat().flatMap(listOf);
  const layouts = pipelines.filter((each) => Array.isArray(each)).map((sharers) => shareBindings(sharers.map(listOf).map(bindingsOf)));
  /** @type {Record<string, number>} */
  const requiredLimits = {};
  for (const [name, amount] of [...shaders.flatMap((shader) => Object.entries(shader.limits ?? {})), ...layouts.flatMap(limitsOfLayout)]) {
    requiredLimits[name] = Math.max(requiredLimits[name] ?? 0, amount);
  }
  const features = new Set(shaders.flatMap((shader) => shader.features ?? []));
  return { requiredFeatures: /** @type {GPUFeatureName[]} */ ([...features]), requiredLimits };
}

/**
 * @param {GPUDevice} device
 * @param {string} subject
 * @param {[string, number][]} needed
 */
export function checkLimits(device, subject, needed) {
  for (const [name, amount] of needed) {
    const limit = Reflect.get(device.limits, name);
    if (limit < amount) {
      throw fault("usage", `${subject} needs a ${name} of ${amount}, and the device has ${limit}; list that in its requiredLimits`);
    }
  }
}

/**
 * Sorts shaders by their stage, and refuses what a device cannot take.
 * @param {GPUDevice} device
 * @param {api.Shaders} shaders
 * @returns {Stages}
 */
export function stagesOf(device, shaders) {
  const list = listOf(shaders);
  const { requiredFeatures, requiredLimits } = deviceRequirements(...list);
  const missing = requiredFeatures.filter((feature) => !device.features.has(feature));
  if (missing.length > 0) throw fault("usage", `the shader needs ${missing.join(", ")}; list that in the device's requiredFeatures`);
  checkLimits(device, "the shader", Object.entries(requiredLimits));
  return Object.fromEntries(list.map((shader) => [stageOf(shader), shader]));
}
