// Makes samplers from the state that a job or a root signature gives.

import { fault } from "../error.js";

/** @typedef {import("../../gpulower.js").Resource} Resource */
/** @typedef {import("../../webgpu.js").SamplerState} SamplerState */

/** @type {Map<string, GPUAddressMode>} */
const addressModes = new Map([["repeat", "repeat"], ["mirror", "mirror-repeat"], ["clamp", "clamp-to-edge"]]);
const lastLevel = 32;

/** @param {SamplerState} state */
const levelsOf = ({ minLOD = 0, maxLOD = lastLevel }) => [minLOD, maxLOD].map((level) => Math.min(Math.max(level, 0), lastLevel));

/**
 * @param {Resource} resource
 * @param {SamplerState} state
 */
export function checkLevels({ name, lodRange = [] }, state) {
  const levels = levelsOf(state);
  if (lodRange.some((assumed, i) => Math.fround(assumed) !== Math.fround(levels[i]))) {
    throw fault("input", `CalculateLevelOfDetail cannot see the levels of the sampler ${name}; give it [${levels}] in wgsl.lodRanges`);
  }
}

/**
 * @param {Resource} resource
 * @param {SamplerState} state of a job's sampler, or of a static one
 * @returns {GPUSamplerDescriptor}
 */
export function describeSampler({ name, layout, onlyGathers }, state) {
  const { address = "repeat", compare = "never", bias = 0, maxAnisotropy } = state;
  const [addressModeU, addressModeV, addressModeW] = (Array.isArray(address) ? address : [address, address, address]).map((mode) => {
    if (!addressModes.has(mode)) throw fault("input", `WebGPU lacks the address mode "${mode}", which the sampler ${name} has; bind another there`);
    return addressModes.get(mode);
  });
  if (bias !== 0) throw fault("input", `WebGPU lacks a bias in a sampler, which ${name} has`);
  const [lodMinClamp, lodMaxClamp] = levelsOf(state);
  const filters = onlyGathers ? [] : [state.minFilter, state.magFilter, state.mipFilter];
  if (layout?.sampler?.type === "non-filtering" && filters.includes("linear")) {
    throw fault("input", `the sampler ${name} filters, but it was lowered as one that does not; WebGPU cannot filter a depth texture`);
  }
  return {
    addressModeU,
    addressModeV,
    addressModeW,
    minFilter: filters[0],
    magFilter: filters[1],
    mipmapFilter: filters[2],
    lodMinClamp,
    lodMaxClamp,
    // WebGPU has anisotropy only where all filters are linear.
    maxAnisotropy: filters[2] === "linear" ? maxAnisotropy || 1 : 1,
    compare: layout?.sampler?.type === "comparison" ? /** @type {GPUCompareFunction} */ (compare.replace("Equal", "-equal")) : undefined,
  };
}

/**
 * A job's sampler goes before a static one. Where it filters and the static one does not, the layouts must allow that.
 * @param {import("../../gpulower.js").Result} shader
 * @param {(resource: Resource) => SamplerState | undefined} stateInJob
 * @returns {import("../../gpulower.js").Result}
 */
export function allowFilters(shader, stateInJob) {
  const isOverruled = (/** @type {Resource} */ resource) => {
    const { minFilter, magFilter, mipFilter } = (resource.sampler && stateInJob(resource)) ?? {};
    return resource.layout?.sampler?.type === "non-filtering" && !resource.onlyGathers && [minFilter, magFilter, mipFilter].includes("linear");
  };
  if (!shader.resources.some(isOverruled)) return shader;
  /** @type {Resource[]} */
  const resources = shader.resources.map((resource) => {
    const { texture } = resource.layout ?? {};
    if (isOverruled(resource)) return { ...resource, layout: { sampler: { type: "filtering" } } };
    const mayBeSampled = texture?.sampleType === "unfilterable-float" && !texture.multisampled;
    return mayBeSampled ? { ...resource, layout: { texture: { ...texture, sampleType: "float" } } } : resource;
  });
  return { ...shader, resources };
}
