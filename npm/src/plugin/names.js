// The one name under which a module and its declaration list each resource.

/** @import { Resource, WGSLLinked } from "../../gpulower.js" */
/** @import { Use } from "../webgpu/names.js" */

import { namesOf } from "../webgpu/names.js";
import { listOf } from "../webgpu/stages.js";

/**
 * Gives each binding the plainest name that means no other: "Light", or else "pixel:Light", "b0" or "pixel:b0".
 * @param {WGSLLinked} linked
 * @returns {Map<string, Resource>}
 */
export function bindingsByName(linked) {
  const uses = listOf(linked).flatMap((shader) => shader.resources.filter(({ layout }) => layout).map((resource) => ({ resource, shader })));
  /** @type {Map<string, Use[]>} */
  const bearers = new Map();
  for (const use of uses) {
    for (const name of namesOf(use)) bearers.set(name, [...(bearers.get(name) ?? []), use]);
  }
  const bindings = new Map();
  for (const use of uses) {
    const names = plainestFirst(namesOf(use));
    const name = names.find((each) => !bearers.get(each)?.some((other) => areApart(use.resource, other.resource))) ?? names[0];
    // One stage may declare only the first members.
    const isKnownLonger = bindings.get(name)?.size >= (use.resource.size ?? 0);
    if (name !== undefined && !isKnownLonger) bindings.set(name, use.resource);
  }
  return bindings;
}

/**
 * Lists those that packMembers can fill.
 * @param {WGSLLinked} linked
 */
export const buffersByName = (linked) => [...bindingsByName(linked)].filter(([, { layout, members, type }]) => layout?.buffer && (members || type));

/**
 * @param {string[]} names as namesOf gives them, each behind its form with a stage
 */
function plainestFirst([stagedFirst, first, ...rest]) {
  return first === undefined ? [] : [first, stagedFirst, ...rest.reverse()];
}

/**
 * The elements of an array have a binding each, and are still one resource.
 * @param {Resource} a
 * @param {Resource} b
 */
const areApart = (a, b) => a.element === b.element && (a.space !== b.space || a.binding !== b.binding);
