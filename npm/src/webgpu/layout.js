// Makes the layouts of pipelines, and remembers the resources behind each.

/** @import { Result } from "../../gpulower.js" */
/** @import * as api from "../../webgpu.js" */
/** @import { Binding } from "./link.js" */
/** @import { Stages } from "./stages.js" */

import { fault } from "../error.js";
import { bindingsOf, mergedLayout } from "./link.js";
import { labelOf, namesOf } from "./names.js";
import { stagesOf } from "./stages.js";

/**
 * @typedef {object} Plan what a layout or a pipeline has to be given
 * @property {GPUBindGroupLayout[]} bindGroupLayouts
 * @property {(Binding & { offsetName?: string, isOptional?: boolean })[]} bindings one with an offsetName has a dynamic offset
 * @property {string[]} dynamicOffsets
 */

/** @type {WeakMap<object, Plan>} */
const plans = new WeakMap();

/** @param {object} owner a layout or a pipeline */
export function planOf(owner) {
  const plan = plans.get(owner);
  if (!plan) throw fault("usage", "this takes what createPipeline or createLayout of gpulower/webgpu gave");
  return plan;
}

/** @type {typeof api.createBindGroupLayouts} */
export const createBindGroupLayouts = (device, shaders) => createLayout(device, [shaders]).bindGroupLayouts;

/** @type {typeof api.createLayout} */
export function createLayout(device, pipelines, { dynamicOffsets = [] } = {}) {
  if (!Array.isArray(pipelines)) throw fault("usage", "createLayout takes a list, with the shaders of each pipeline");
  const bindings = bindingsOf(pipelines.map((shaders) => Object.values(stagesOf(device, shaders)))).map((binding) => {
    const names = binding.resource.layout?.buffer && dynamicOffsets.length > 0 ? binding.uses.flatMap(namesOf) : [];
    return { ...binding, offsetName: names.find((name) => dynamicOffsets.includes(name)) };
  });
  const unknown = dynamicOffsets.find((name) => !bindings.some(({ offsetName }) => offsetName === name));
  if (unknown !== undefined) {
    const buffers = bindings.filter(({ resource }) => resource.layout?.buffer).map(({ uses }) => labelOf(uses[0]));
    throw fault("usage", `dynamicOffsets names "${unknown}", but the buffers in use are ${buffers.join(", ") || "none"}`);
  }
  const length = Math.max(0, ...bindings.map(({ resource }) => resource.space + 1));
  const bindGroupLayouts = Array.from({ length }, (_, group) =>
    device.createBindGroupLayout({ entries: bindings.filter(({ resource }) => resource.space === group).map(entryOf) }),
  );
  const layout = { bindGroupLayouts, pipelineLayout: device.createPipelineLayout({ bindGroupLayouts }) };
  plans.set(layout, { bindGroupLayouts, bindings, dynamicOffsets });
  return layout;
}

/**
 * @param {Plan["bindings"][number]} binding
 * @returns {GPUBindGroupLayoutEntry}
 */
function entryOf({ resource: { binding, layout }, visibility, offsetName }) {
  const entry = { ...layout, binding, visibility };
  return offsetName === undefined ? entry : { ...entry, buffer: { ...layout?.buffer, hasDynamicOffset: true } };
}

/**
 * Gives the shared layout, if it serves the stages, or else makes one.
 * @param {GPUDevice} device
 * @param {Stages} stages
 * @param {api.SharedLayout} [shared]
 * @param {string[]} [dynamicOffsets]
 */
export function layoutFor(device, stages, shared, dynamicOffsets) {
  if (!shared) return createLayout(device, [stages], { dynamicOffsets });
  if (dynamicOffsets) throw fault("usage", "with a shared layout, dynamicOffsets is an option of createLayout");
  const { bindings } = planOf(shared);
  for (const own of bindingsOf([Object.values(stages)])) {
    const there = bindings.find((binding) => isAtSlotOf(binding, own));
    if (!there || !mergedLayout(there.resource.layout, own.resource.layout) || (own.visibility & ~there.visibility) !== 0) {
      throw fault("usage", `the layout does not serve ${labelOf(own.uses[0])}; give createLayout this pipeline's shaders too`);
    }
  }
  return shared;
}

/**
 * @param {Binding} a
 * @param {Binding} b
 */
const isAtSlotOf = ({ resource: a }, { resource: b }) => a.space === b.space && a.binding === b.binding;

/**
 * Lets a pipeline stand for its layout, with its own names for the bindings. One that it does not use is marked optional.
 * @param {GPUComputePipeline | GPURenderPipeline} pipeline
 * @param {api.SharedLayout} layout
 * @param {Result[]} shaders
 */
export function rememberLayout(pipeline, layout, shaders) {
  const plan = planOf(layout);
  const own = bindingsOf([shaders]);
  const bindings = plan.bindings.map((binding) => {
    const uses = own.find((other) => isAtSlotOf(other, binding))?.uses;
    return uses ? { ...binding, uses } : { ...binding, isOptional: true };
  });
  plans.set(pipeline, { ...plan, bindings });
}
