// Makes the layouts of pipelines, and remembers the resources behind each.

/** @import * as api from "../../webgpu.js" */
/** @import { SharedBinding } from "./sharing.js" */
/** @import { Stages } from "./stages.js" */

import { fault } from "../error.js";
import { bindingsOf } from "./link.js";
import { labelOf, namesOf } from "./names.js";
import { checkLimits, limitsOfLayout, stagesOf } from "./requirements.js";
import { findServing, shareBindings } from "./sharing.js";

/**
 * @typedef {object} Plan what a layout or a pipeline has to be given
 * @property {GPUBindGroupLayout[]} bindGroupLayouts
 * @property {(SharedBinding & { offsetNames?: string[], isOptional?: boolean })[]} bindings one with offsetNames has a dynamic offset
 * @property {Set<string>} offsetNames those of all its bindings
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
  const shared = shareBindings(pipelines.map((shaders) => bindingsOf(Object.values(stagesOf(device, shaders)))));
  if (pipelines.length > 1) checkLimits(device, "the layout", limitsOfLayout(shared));
  const bindings = shared.map((binding) => {
    const names = binding.resource.layout?.buffer && dynamicOffsets.length > 0 ? binding.uses.flatMap(namesOf) : [];
    const chosen = names.filter((name) => dynamicOffsets.includes(name));
    return { ...binding, offsetNames: chosen.length > 0 ? [...new Set([...chosen, ...names])] : undefined };
  });
  const offsetNames = new Set(bindings.flatMap((binding) => binding.offsetNames ?? []));
  const unknown = dynamicOffsets.find((name) => !offsetNames.has(name));
  if (unknown !== undefined) {
    const buffers = bindings.filter(({ resource }) => resource.layout?.buffer).map(({ uses }) => labelOf(uses[0]));
    throw fault("usage", `dynamicOffsets names "${unknown}", but the buffers in use are ${buffers.join(", ") || "none"}`);
  }
  const length = Math.max(0, ...bindings.map(({ resource }) => resource.space + 1));
  const bindGroupLayouts = Array.from({ length }, (_, group) =>
    device.createBindGroupLayout({ entries: bindings.filter(({ resource }) => resource.space === group).map(entryOf) }),
  );
  const layout = { bindGroupLayouts, pipelineLayout: device.createPipelineLayout({ bindGroupLayouts }) };
  plans.set(layout, { bindGroupLayouts, bindings, offsetNames });
  return layout;
}

/**
 * @param {Plan["bindings"][number]} binding
 * @returns {GPUBindGroupLayoutEntry}
 */
function entryOf({ resource: { binding, layout }, visibility, offsetNames }) {
  const entry = { ...layout, binding, visibility };
  return offsetNames === undefined ? entry : { ...entry, buffer: { ...layout?.buffer, hasDynamicOffset: true } };
}

/**
 * Gives the shared layout, if it serves the stages, or else makes one.
 * Its plan has the pipeline's own names for the bindings. One that the pipeline does not use is marked optional.
 * @param {GPUDevice} device
 * @param {Stages} stages
 * @param {api.SharedLayout} [shared]
 * @param {string[]} [dynamicOffsets]
 */
export function layoutFor(device, stages, shared, dynamicOffsets) {
  if (shared && dynamicOffsets) throw fault("usage", "with a shared layout, dynamicOffsets is an option of createLayout");
  const layout = shared ?? createLayout(device, [stages], { dynamicOffsets });
  const plan = planOf(layout);
  const usesAt = new Map();
  for (const own of bindingsOf(Object.values(stages))) {
    const serving = findServing(plan.bindings, own);
    if (!serving) throw fault("usage", `the layout does not serve ${labelOf(own.uses[0])}; give createLayout this pipeline's shaders too`);
    usesAt.set(serving, own.uses);
  }
  const bindings = plan.bindings.map((binding) => ({ ...binding, uses: usesAt.get(binding) ?? binding.uses, isOptional: !usesAt.has(binding) }));
  return { pipelineLayout: layout.pipelineLayout, plan: { ...plan, bindings } };
}

/**
 * Lets a pipeline stand for its layout.
 * @param {GPUComputePipeline | GPURenderPipeline} pipeline
 * @param {Plan} plan
 */
export const rememberPlan = (pipeline, plan) => void plans.set(pipeline, plan);
