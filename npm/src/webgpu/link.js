// Checks that the stages of a pipeline fit, where WebGPU would take them and draw something else.

import { fault } from "../error.js";

/** @typedef {import("../../gpulower.js").Result} Result */
/** @typedef {import("../../gpulower.js").Resource} Resource */
/** @typedef {import("../../gpulower.js").Variable} Variable */

const visibilities = { vertex: 1, pixel: 2, compute: 4 };
const remedy = "lower the vertex shader with the pixel shader's entry as nextStage";

/** @param {Variable[]} variables */
export const located = (variables) => variables.filter((variable) => variable.location !== undefined);

/**
 * Spells a semantic as HLSL compares it: without case, and a missing index is 0.
 * @param {Variable} variable
 */
const semanticOf = ({ semantic }) => semantic.toUpperCase().replace(/(?<!\d)$/, "0");

/**
 * Refuses a pixel shader that would read another of the vertex shader's outputs than the one it names.
 * Variables that are not packed have the locations that their source gave them, whatever their semantics.
 * @param {Result} vertex
 * @param {Result} pixel
 */
export function checkVaryings(vertex, pixel) {
  const outputs = located(vertex.entries[0].outputs);
  for (const input of located(pixel.entries[0].inputs)) {
    const there = outputs.find((output) => output.location === input.location && output.component === input.component);
    const named = outputs.find((output) => semanticOf(output) === semanticOf(input));
    const isMisplaced = named ? named !== there : !there && outputs.some((output) => output.location === input.location);
    if (input.packed && isMisplaced) {
      throw fault("usage", `the pixel shader reads ${input.semantic} where the vertex shader writes ${there?.semantic ?? "nothing"}; ${remedy}`);
    }
  }
}

/**
 * Spells all that two stages must agree on. A texture that one only loads from may be filtered by the other.
 * @param {Resource} resource
 */
const layoutOf = ({ layout }) => JSON.stringify(layout).replace("unfilterable-", "");

/**
 * Refuses two resources at one binding, unless they are the same. In Direct3D each stage has registers of its own.
 * @param {Resource} first
 * @param {Resource} second
 */
function checkSharing(first, second) {
  const place = `group ${first.space}, binding ${first.binding}`;
  const fromRegisters = first.from?.register !== undefined && second.from?.register !== undefined;
  if (fromRegisters && first.name && second.name && first.name !== second.name) {
    throw fault("usage", `one stage has ${first.name} and the other ${second.name} at ${place}; ${remedy}`);
  }
  const statesDiffer = first.sampler && second.sampler && JSON.stringify(first.sampler) !== JSON.stringify(second.sampler);
  if (statesDiffer || layoutOf(first) !== layoutOf(second)) {
    throw fault("usage", `the stages declare ${first.name} at ${place} in two ways; ${remedy}`);
  }
}

/**
 * Lists each binding of a pipeline once, with the stages that see it.
 * @param {Result[]} shaders
 */
export function bindingsOf(shaders) {
  /** @type {Map<string, { resource: Resource, entry: GPUBindGroupLayoutEntry }>} */
  const bindings = new Map();
  for (const shader of shaders) {
    const visibility = visibilities[/** @type {keyof visibilities} */ (shader.entries[0].stage)];
    for (const resource of shader.resources.filter((listed) => listed.layout)) {
      const key = `${resource.space} ${resource.binding}`;
      const known = bindings.get(key);
      if (known) checkSharing(known.resource, resource);
      const layout = known && resource.layout?.texture?.sampleType !== "float" ? known.resource.layout : resource.layout;
      const entry = /** @type {GPUBindGroupLayoutEntry} */ ({ ...layout, binding: resource.binding, visibility });
      entry.visibility |= known?.entry.visibility ?? 0;
      const onlyGathers = resource.onlyGathers && (!known || known.resource.onlyGathers);
      bindings.set(key, { resource: { ...resource, layout, onlyGathers }, entry });
    }
  }
  return [...bindings.values()];
}
