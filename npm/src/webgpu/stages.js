// The stages of a pipeline, and what they ask of a device.

/** @import { Result, Variable } from "../../gpulower.js" */
/** @import * as api from "../../webgpu.js" */

import { fault } from "../error.js";

/** @typedef {{ compute?: Result, vertex?: Result, pixel?: Result }} Stages */

/** @param {Result} shader */
export const stageOf = (shader) => shader.entries[0].stage;

/** @param {Variable[]} variables */
export const located = (variables) => variables.filter((variable) => variable.location !== undefined);

/**
 * Spells a semantic as HLSL compares it: without case, and a missing index is 0.
 * @param {{ semantic: string }} variable
 */
export const semanticOf = ({ semantic }) => semantic.toUpperCase().replace(/(?<!\d)$/, "0");

/**
 * Takes an HLSL type such as "uint3" apart.
 * @param {Variable} variable
 */
export function shapeOf({ hlslType = "float4" }) {
  const kind = hlslType.startsWith("uint") ? "uint" : hlslType.startsWith("int") ? "sint" : "float";
  return { kind, lanes: Number(/[2-4]$/.exec(hlslType)?.[0] ?? 1), isHalf: hlslType.startsWith("half") };
}

/**
 * @param {api.Shaders} shaders
 * @returns {Result[]}
 */
export function listOf(shaders) {
  const { vertex, pixel, compute } = /** @type {Stages} */ (shaders ?? {});
  const list = shaders && "entries" in shaders ? [shaders] : [vertex, pixel, compute].filter((shader) => shader !== undefined && shader !== null);
  if (list.length === 0 || list.some((shader) => typeof shader.wgsl !== "string")) {
    throw fault("usage", 'a shader must be the result of lower() or link() with { emit: "wgsl" }');
  }
  return list;
}

/** @type {typeof api.deviceRequirements} */
export function deviceRequirements(...pipelines) {
  const shaders = pipelines.flatMap(listOf);
  /** @type {Record<string, number>} */
  const requiredLimits = {};
  for (const [name, amount] of shaders.flatMap((shader) => Object.entries(shader.limits ?? {}))) {
    requiredLimits[name] = Math.max(requiredLimits[name] ?? 0, amount);
  }
  const features = new Set(shaders.flatMap((shader) => shader.features ?? []));
  return { requiredFeatures: /** @type {GPUFeatureName[]} */ ([...features]), requiredLimits };
}

/**
 * Sorts shaders by their stage, and refuses what a device cannot take.
 * @param {GPUDevice} device
 * @param {api.Shaders} shaders
 * @returns {Stages}
 */
export function stagesOf(device, shaders) {
  const { requiredFeatures, requiredLimits } = deviceRequirements(shaders);
  const missing = requiredFeatures.filter((feature) => !device.features.has(feature));
  if (missing.length > 0) throw fault("usage", `the shader needs ${missing.join(", ")}; list that in the device's requiredFeatures`);
  for (const [name, amount] of Object.entries(requiredLimits)) {
    const limit = Reflect.get(device.limits, name);
    if (limit < amount) {
      throw fault("usage", `the shader needs a ${name} of ${amount}, and the device has ${limit}; list that in its requiredLimits`);
    }
  }
  return Object.fromEntries(listOf(shaders).map((shader) => [stageOf(shader), shader]));
}
