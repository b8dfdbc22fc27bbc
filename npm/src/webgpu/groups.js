// Makes bind groups from resources by name, and sets them with their dynamic offsets.

/** @import { Resource } from "../../gpulower.js" */
/** @import * as api from "../../webgpu.js" */
/** @import { Plan } from "./layout.js" */

import { fault } from "../error.js";
import { planOf } from "./layout.js";
import { labelOf, namesOf } from "./names.js";
import { createPlaceholder } from "./placeholders.js";
import { describeSampler } from "./samplers.js";

/** @typedef {Plan["bindings"][number]} Binding */

/** @type {WeakMap<GPUBindGroup, { index: number, offsetNames: string[][], plan: Plan }>} */
const made = new WeakMap();

/**
 * @param {GPUDevice} device
 * @param {object} owner
 * @param {api.Resources} resources
 */
export const createBindGroups = (device, owner, resources) =>
  planOf(owner).bindGroupLayouts.map((_, index) => createBindGroup(device, owner, index, resources));

/**
 * @param {GPUDevice} device
 * @param {object} owner
 * @param {number} index
 * @param {api.Resources} resources
 */
export function createBindGroup(device, owner, index, resources) {
  const plan = planOf(owner);
  const layout = plan.bindGroupLayouts[index];
  if (!layout) throw fault("usage", `the layout has ${plan.bindGroupLayouts.length} groups, and none with the index ${index}`);
  const bindings = plan.bindings.filter(({ resource }) => resource.space === index);
  const entries = bindings.map((binding) => ({ binding: binding.resource.binding, resource: bind(device, binding, resources) }));
  const group = device.createBindGroup({ layout, entries, label: bindings.map(({ uses }) => labelOf(uses[0])).join(", ") });
  made.set(group, { index, plan, offsetNames: bindings.flatMap(({ offsetNames }) => (offsetNames ? [offsetNames] : [])) });
  return group;
}

/** @type {typeof api.setBindGroups} */
export function setBindGroups(pass, groups, offsets = {}) {
  for (const group of Array.isArray(groups) ? groups : [groups]) {
    const record = made.get(group);
    if (!record) throw fault("usage", "setBindGroups takes what createBindGroups or createBindGroup gave");
    for (const name in offsets) {
      if (!record.plan.offsetNames.has(name)) throw fault("usage", `${name} has no dynamic offset; name it in dynamicOffsets`);
    }
    const offsetOf = (/** @type {string[]} */ names) => offsets[names.find((name) => Object.hasOwn(offsets, name)) ?? ""] ?? 0;
    pass.setBindGroup(record.index, group, record.offsetNames.map(offsetOf));
  }
}

/**
 * Finds what the caller gave for a binding, under any of its names. An array's elements past the caller's list are null.
 * @param {Binding} binding
 * @param {api.Resources} resources
 */
function givenFor({ uses }, resources) {
  const found = uses.flatMap((use) => {
    const name = namesOf(use).find((each) => Object.hasOwn(resources, each) && resources[each] !== undefined);
    if (name === undefined) return [];
    const value = resources[name];
    const { element } = use.resource;
    if (element !== undefined && value !== null && !Array.isArray(value)) throw fault("usage", `${name} is an array, and takes a list`);
    return [{ name, value: Array.isArray(value) ? (value[element ?? 0] ?? null) : value }];
  });
  const other = found.find(({ value }) => value !== found[0].value);
  if (other) throw fault("usage", `${found[0].name} and ${other.name} have one binding, and cannot be given different resources`);
  return found[0]?.value;
}

/**
 * @param {GPUDevice} device
 * @param {Binding} binding
 * @param {api.Resources} resources
 * @returns {GPUBindingResource}
 */
function bind(device, binding, resources) {
  const { resource, uses } = binding;
  const { layout = {} } = resource;
  const { kind, sampler } = uses[0].resource;
  const label = labelOf(uses[0]);
  const given = givenFor(binding, resources);
  if (given === undefined && sampler && !binding.isOptional) return device.createSampler(describeSampler(resource, sampler));
  if (given === undefined && !binding.isOptional) {
    throw fault("usage", `nothing is given for the ${kind} ${label}; the names given are ${Object.keys(resources).join(", ")}`);
  }
  const value = given ?? createPlaceholder(device, layout);
  if (typeof value !== "object") throw fault("usage", `${label} is given a ${typeof value}, which cannot be bound`);
  if (layout.buffer) return bindBuffer(binding, value);
  const isDescriptor = layout.sampler && Object.getPrototypeOf(value) === Object.prototype;
  if (isDescriptor) return createSampler(device, resource, /** @type {GPUSamplerDescriptor} */ (value));
  if ("mapAsync" in value || "buffer" in value || (layout.sampler && "createView" in value)) {
    throw fault("usage", `${label} is a ${kind}, and takes a ${layout.sampler ? "sampler" : "texture or a view"}`);
  }
  return "createView" in value ? viewOf(value, resource) : /** @type {GPUBindingResource} */ (value);
}

/**
 * @param {Binding} binding
 * @param {object} value
 * @returns {GPUBufferBinding}
 */
function bindBuffer({ resource, uses, offsetNames }, value) {
  const range = /** @type {GPUBufferBinding} */ ("mapAsync" in value ? { buffer: value } : value);
  if (!("mapAsync" in Object(range.buffer))) throw fault("usage", `${labelOf(uses[0])} is a ${uses[0].resource.kind}, and takes a buffer`);
  if (range.size !== undefined) return range;
  // A buffer may hold the blocks of many draws.
  if (resource.layout?.buffer?.type === "uniform") return { ...range, size: resource.layout.buffer.minBindingSize };
  if (offsetNames) throw fault("usage", `${offsetNames[0]} has a dynamic offset, so it takes { buffer, size }`);
  return range;
}

/**
 * @param {GPUDevice} device
 * @param {Resource} resource
 * @param {GPUSamplerDescriptor} descriptor
 */
function createSampler(device, { name, layout, onlyGathers }, descriptor) {
  if (layout?.sampler?.type !== "non-filtering") return device.createSampler(descriptor);
  const { minFilter, magFilter, mipmapFilter } = descriptor;
  if (!onlyGathers && [minFilter, magFilter, mipmapFilter].includes("linear")) {
    throw fault("usage", `the sampler ${name} filters, but it was lowered as one that does not`);
  }
  return device.createSampler({ ...descriptor, minFilter: "nearest", magFilter: "nearest", mipmapFilter: "nearest", maxAnisotropy: 1 });
}

/**
 * Views all of a texture as the shader declares it, or the first level if it is written.
 * @param {GPUTexture} texture
 * @param {Resource} resource
 */
function viewOf(texture, { layout = {} }) {
  const dimension = (layout.texture ?? layout.storageTexture)?.viewDimension;
  const depthAspect = layout.texture?.sampleType === "uint" ? "stencil-only" : "depth-only";
  const aspect = texture.format.endsWith("-stencil8") ? depthAspect : "all";
  return texture.createView({ dimension, aspect, mipLevelCount: layout.storageTexture ? 1 : undefined });
}
