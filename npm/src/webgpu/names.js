// The names by which a caller means a resource.

/** @import { Resource, Result } from "../../gpulower.js" */
/** @import * as api from "../../webgpu.js" */

import { fault } from "../error.js";
import { listOf, stageOf } from "./stages.js";

/** @typedef {{ resource: Resource, shader: Result }} Use one stage's record of a resource */

const registerLetters = { cbv: "b", srv: "t", uav: "u", sampler: "s" };

/**
 * Tells a buffer's counter, and the copy of a split storage texture, from the resource itself.
 * @param {Use} use
 */
function suffixOf({ resource, shader }) {
  if (resource.kind === "Counter") return ".counter";
  const isItsOriginal = (/** @type {Resource} */ other) =>
    other.layout?.storageTexture && other.name === resource.name && JSON.stringify(other.from) === JSON.stringify(resource.from);
  return resource.layout?.texture && shader.resources.some(isItsOriginal) ? ".copy" : "";
}

/**
 * Lists the names of a resource, the most exact first: "pixel:Light", "Light", "pixel:b0" and "b0".
 * @param {Use} use
 */
export function namesOf({ resource, shader }) {
  const { class: registerClass, register, space } = resource.from ?? {};
  const registers = registerClass ? [`${registerLetters[registerClass]}${register},space${space}`] : [];
  if (registerClass && space === 0) registers.push(`${registerLetters[registerClass]}${register}`);
  const suffix = suffixOf({ resource, shader });
  const names = [resource.name, ...registers].filter(Boolean).map((name) => name + suffix);
  return names.flatMap((name) => [`${stageOf(shader)}:${name}`, name]);
}

/**
 * Names a resource for a message.
 * @param {Use} use
 */
export const labelOf = (use) => namesOf(use)[1] ?? `the ${use.resource.kind} at binding ${use.resource.binding}`;

/** @type {typeof api.findResource} */
export function findResource(shaders, name) {
  const uses = listOf(shaders).flatMap((shader) => shader.resources.map((resource) => ({ resource, shader })));
  // One stage may declare only the first members.
  const [longest] = uses.filter((use) => namesOf(use).includes(name)).sort((a, b) => (b.resource.size ?? 0) - (a.resource.size ?? 0));
  if (!longest) throw fault("usage", `the shader uses no resource "${name}"; it has ${[...new Set(uses.map(labelOf))].join(", ")}`);
  return longest.resource;
}
