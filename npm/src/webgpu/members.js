// Writes values into a cbuffer or a buffer's element, at the offsets that reflection gives.

import { fault } from "../error.js";
import { encodeNumber } from "./data.js";

/** @typedef {import("../../gpulower.js").Member} Member */
/** @typedef {import("../../webgpu.js").MemberValue} MemberValue */
/** @typedef {import("../../webgpu.js").MemberValues} MemberValues */

/**
 * Gives the format of the scalars in a type of LLVM, such as "[2 x <3 x float>]".
 * @param {Member} member
 * @returns {import("./data.js").Format}
 */
function scalarOf({ type }) {
  const [, name, bits] = /\b(half|float|double|i(16|64))\b/.exec(type) ?? [];
  const floatBytes = { half: 2, float: 4, double: 8 }[name];
  return floatBytes ? { kind: "float", bytes: floatBytes } : { kind: "uint", bytes: Number(bits ?? 32) / 8 };
}

/**
 * Lists the offset of each scalar of a member that is no struct, in the order of memory.
 * @param {Member} member
 * @param {number} bytes of one scalar
 */
function scalarOffsets({ type, dimensions = [], stride = 0, matrix }, bytes) {
  const elements = dimensions.reduce((product, length) => product * length, 1);
  const [vectors, lanes] = !matrix
    ? [1, Number(/<(\d+) x/.exec(type)?.[1] ?? 1)]
    : matrix.rowMajor
      ? [matrix.rows, matrix.columns]
      : [matrix.columns, matrix.rows];
  return Array.from({ length: elements * vectors * lanes }, (_, i) => {
    const vector = Math.floor(i / lanes);
    return Math.floor(vector / vectors) * stride + (vector % vectors) * (matrix?.stride ?? 0) + (i % lanes) * bytes;
  });
}

/**
 * @param {MemberValue} value
 * @returns {(number | bigint | boolean | MemberValues)[]}
 */
function flatten(value) {
  if (!Array.isArray(value) && !ArrayBuffer.isView(value)) return [/** @type {number | MemberValues} */ (value)];
  return Array.from(/** @type {ArrayLike<MemberValue>} */ (value)).flatMap(flatten);
}

/**
 * @param {Uint8Array} bytes
 * @param {Member[]} members
 * @param {MemberValues} values
 * @param {string} path names the struct in errors
 */
function fill(bytes, members, values, path) {
  for (const [name, value] of Object.entries(values)) {
    const member = members.find((candidate) => candidate.name === name);
    if (!member) throw fault("usage", `${path} has no member "${name}"; it has ${members.map((other) => other.name).join(", ")}`);
    const format = scalarOf(member);
    const offsets = scalarOffsets(member.members ? { ...member, type: "" } : member, format.bytes);
    const items = flatten(value);
    if (items.length > offsets.length) throw fault("usage", `${path}.${name} holds ${offsets.length} values, but got ${items.length}`);
    items.forEach((item, i) => {
      const place = bytes.subarray(member.offset + offsets[i]);
      if (member.members && typeof item === "object") fill(place, member.members, item, `${path}.${name}`);
      else if (!member.members && fits(item, format)) place.set(encodeNumber(typeof item === "bigint" ? String(item) : Number(item), format));
      else throw fault("usage", `${path}.${name} is a ${member.hlslType ?? member.type}, which cannot hold ${item}`);
    });
  }
}

/**
 * @param {unknown} item
 * @param {import("./data.js").Format} format
 */
function fits(item, format) {
  return typeof item === "number" ? format.kind === "float" || Number.isInteger(item) : typeof item === "boolean" || typeof item === "bigint";
}

/** @type {import("../../webgpu.js").packMembers} */
export function packMembers(resource, values, bytes = new Uint8Array(Math.ceil((resource.size ?? 0) / 16) * 16)) {
  if (bytes.length < (resource.size ?? 0)) throw fault("usage", `${resource.name} takes ${resource.size} bytes, but got room for ${bytes.length}`);
  fill(bytes, resource.members ?? [], values, resource.name);
  return bytes;
}
