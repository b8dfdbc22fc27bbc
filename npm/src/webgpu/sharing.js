// Joins the bindings of several pipelines into those of one layout.
// Where two have different things at one slot, the later moves to a free one, and its WGSL is changed to say so.

/** @import { Layout, Result } from "../../gpulower.js" */
/** @import { Binding } from "./link.js" */

import { areEqual, bySlot, mergedLayout, visibilities } from "./link.js";

/** @typedef {Binding & { home: number }} SharedBinding `home` is the binding that the reflection gives */

const lastBinding = 999;

/**
 * A pixel shader declares a UAV that it only reads as read-only, and can take a writable binding as well.
 * @param {Binding} reader
 * @param {Binding} writer
 */
function asWritable({ resource, visibility }, writer) {
  const buffer = resource.layout?.buffer;
  const mayWiden = buffer && visibility === visibilities.pixel && writer.resource.layout?.buffer?.type === "storage";
  return mayWiden && buffer.type === "read-only-storage" ? { buffer: { ...buffer, type: /** @type {const} */ ("storage") } } : resource.layout;
}

/**
 * Gives the layout in which both are one binding, if they can be.
 * @param {SharedBinding} shared
 * @param {Binding} own
 * @returns {Layout | undefined}
 */
function commonLayout(shared, own) {
  const identity = (/** @type {Binding} */ { resource: { space, from, element = 0, sampler, kind } }) =>
    [space, { ...from, register: (from?.register ?? 0) + element }, sampler, kind === "Counter"];
  if (shared.home !== own.resource.binding || !areEqual(identity(shared), identity(own))) return undefined;
  return mergedLayout(asWritable(shared, own), asWritable(own, shared));
}

/**
 * @param {Binding[][]} pipelines the bindings of each
 * @returns {SharedBinding[]}
 */
export function shareBindings(pipelines) {
  const all = pipelines.flat();
  /** @type {SharedBinding[]} */
  const shared = [];
  for (const own of all) {
    const { space, binding: home } = own.resource;
    const there = shared.find((binding) => commonLayout(binding, own));
    if (there) {
      const onlyGathers = there.resource.onlyGathers && own.resource.onlyGathers;
      there.resource = { ...there.resource, layout: commonLayout(there, own), onlyGathers };
      there.uses = [...there.uses, ...own.uses];
      there.visibility |= own.visibility;
      continue;
    }
    const isTaken = (/** @type {Binding[]} */ list, /** @type {number} */ binding) =>
      list.some(({ resource }) => resource.space === space && resource.binding === binding);
    let binding = home;
    if (isTaken(shared, home)) for (binding = lastBinding; isTaken(shared, binding) || isTaken(all, binding); ) binding--;
    shared.push({ ...own, home, resource: { ...own.resource, binding } });
  }
  return shared.sort(bySlot);
}

/**
 * Finds the binding of a layout that serves one of a pipeline.
 * @template {SharedBinding} T
 * @param {T[]} shared
 * @param {Binding} own
 */
export function findServing(shared, own) {
  const isWideEnough = (/** @type {T} */ binding) => commonLayout(binding, own)?.buffer?.type === binding.resource.layout?.buffer?.type;
  return shared.find((binding) => commonLayout(binding, own) && isWideEnough(binding) && (own.visibility & ~binding.visibility) === 0);
}

/**
 * Gives a shader's WGSL with the slots and the access that its bindings have in a layout.
 * @param {Result} shader
 * @param {SharedBinding[]} bindings those that serve its pipeline
 */
export function codeInLayout({ wgsl = "" }, bindings) {
  return wgsl.replace(/^@group\((\d+)\) @binding\((\d+)\)( var<storage, read>)?/gm, (declaration, group, home, readOnly = "") => {
    const served = bindings.find((binding) => binding.resource.space === Number(group) && binding.home === Number(home));
    if (!served) return declaration;
    const access = served.resource.layout?.buffer?.type === "storage" ? readOnly.replace("read", "read_write") : readOnly;
    return `@group(${group}) @binding(${served.resource.binding})${access}`;
  });
}
