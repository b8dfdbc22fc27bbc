// Checks that the stages of a pipeline fit, where WebGPU would take them and draw something else.

/** @import { Layout, Resource, Result } from "../../gpulower.js" */
/** @import { Use } from "./names.js" */

import { fault } from "../error.js";
import { labelOf } from "./names.js";
import { located, semanticOf, stageOf } from "./stages.js";

/**
 * @typedef {object} Binding one entry of a bind group's layout
 * @property {Resource} resource its first record, with the layout that serves all uses
 * @property {Use[]} uses
 * @property {number} visibility
 */

const visibilities = { vertex: 1, pixel: 2, compute: 4 };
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
const areEqual = (a, b) => JSON.stringify(a) === JSON.stringify(b);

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
 * Lists each binding of some pipelines once, in the order of their slots.
 * @param {Result[][]} pipelines the stages of each
 * @returns {Binding[]}
 */
export function bindingsOf(pipelines) {
  /** @type {Map<string, Binding>} */
  const bindings = new Map();
  for (const stages of pipelines) {
    const uses = stages.flatMap((shader) => shader.resources.filter(({ layout }) => layout).map((resource) => ({ resource, shader })));
    for (const use of uses) {
      const key = `${use.resource.space} ${use.resource.binding}`;
      const binding = bindings.get(key) ?? { resource: use.resource, uses: [], visibility: 0 };
      const inSamePipeline = binding.uses.find((other) => uses.includes(other));
      if (inSamePipeline) checkSharing(inSamePipeline, use);
      bindings.set(key, withUse(binding, use));
    }
  }
  return [...bindings.values()].sort(({ resource: a }, { resource: b }) => a.space - b.space || a.binding - b.binding);
}

/**
 * @param {Binding} binding
 * @param {Use} use
 * @returns {Binding}
 */
function withUse({ resource, uses, visibility }, use) {
  const layout = mergedLayout(resource.layout, use.resource.layout);
  if (!layout) {
    const [one, other] = [uses[0], use].map((each) => `${labelOf(each)} as ${JSON.stringify(each.resource.layout)}`);
    throw fault("usage", `no one layout serves group ${resource.space}, binding ${resource.binding}: one pipeline has ${one}, and another ${other}`);
  }
  return {
    resource: { ...resource, layout, onlyGathers: resource.onlyGathers && use.resource.onlyGathers },
    uses: [...uses, use],
    visibility: visibility | visibilities[/** @type {keyof visibilities} */ (stageOf(use.shader))],
  };
}
