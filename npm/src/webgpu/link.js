// Checks that the stages of a pipeline fit, where WebGPU would take them and draw something else.

/** @import { Layout, Resource, Result } from "../../gpulower.js" */
/** @import { Use } from "./names.js" */

import { fault } from "../error.js";
import { located, semanticOf, stageOf } from "./stages.js";

/**
 * @typedef {object} Binding one entry of a bind group's layout
 * @property {Resource} resource its first record, with the layout that serves all uses
 * @property {Use[]} uses
 * @property {number} visibility
 */

export const visibilities = { vertex: 1, pixel: 2, compute: 4 };
const remedy = "lower the two with link(), or the vertex shader with the pixel shader's entry as nextStage";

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
 * @param {unknown} a
 * @param {unknown} b
 */
export const areEqual = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/**
 * Gives the layout that serves both, if one does. A texture that can be filtered serves one that need not be.
 * @param {Layout} a
 * @param {Layout} b
 * @returns {Layout | undefined}
 */
export function mergedLayout(a = {}, b = {}) {
  if (a.buffer && a.buffer.type === b.buffer?.type) return a.buffer.minBindingSize < b.buffer.minBindingSize ? b : a;
  const filterable = (/** @type {Layout} */ layout) => JSON.stringify(layout).replace("unfilterable-", "");
  if (filterable(a) !== filterable(b)) return undefined;
  return b.texture?.sampleType === "float" ? b : a;
}

/**
 * Refuses two resources at one binding of a pipeline. In Direct3D each stage has registers of its own.
 * @param {Use} first
 * @param {Use} second
 */
function checkSharing({ resource: a, shader: first }, { resource: b, shader: second }) {
  const place = `group ${a.space}, binding ${a.binding}`;
  const statesDiffer = a.sampler && b.sampler && !areEqual(a.sampler, b.sampler);
  const hasParameters = a.rootParameter !== undefined && b.rootParameter !== undefined && areEqual(first.rootSignature, second.rootSignature);
  const isOne = (hasParameters && a.rootParameter === b.rootParameter) || (a.sampler && b.sampler && !statesDiffer);
  if (!isOne && a.from?.register !== undefined && b.from?.register !== undefined) {
    if (a.name && b.name ? a.name !== b.name : hasParameters) {
      throw fault("usage", `one stage has ${a.name || "a resource"} and the other ${b.name || "another"} at ${place}; ${remedy}`);
    }
    const isMoved = (a.members ?? []).some(({ name, offset }, i) => b.members?.[i] && !areEqual([name, offset], [b.members[i].name, b.members[i].offset]));
    if (a.name && b.name && isMoved) throw fault("usage", `the stages give ${a.name} at ${place} different members; lower the two with link()`);
  }
  if (statesDiffer || !mergedLayout(a.layout, b.layout)) {
    throw fault("usage", `the stages declare ${a.name} at ${place} in two ways; ${remedy}`);
  }
}

/**
 * Lists each binding of a pipeline once, in the order of their slots.
 * @param {Result[]} stages
 * @returns {Binding[]}
 */
export function bindingsOf(stages) {
  /** @type {Map<string, Binding>} */
  const bindings = new Map();
  for (const shader of stages) {
    for (const resource of shader.resources.filter(({ layout }) => layout)) {
      const [key, use] = [`${resource.space} ${resource.binding}`, { resource, shader }];
      const { resource: first = resource, uses = [], visibility = 0 } = bindings.get(key) ?? {};
      if (uses.length > 0) checkSharing(uses[0], use);
      bindings.set(key, {
        resource: { ...first, layout: mergedLayout(first.layout, resource.layout), onlyGathers: first.onlyGathers && resource.onlyGathers },
        uses: [...uses, use],
        visibility: visibility | visibilities[/** @type {keyof visibilities} */ (stageOf(shader))],
      });
    }
  }
  return [...bindings.values()].sort(bySlot);
}

/**
 * @param {Binding} a
 * @param {Binding} b
 */
export const bySlot = ({ resource: a }, { resource: b }) => a.space - b.space || a.binding - b.binding;
