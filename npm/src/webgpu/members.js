// Writes values into cbuffers or the elements of a buffer, at the offsets that reflection gives.

import { fault } from "../error.js";
import { encodeNumber, texelBytesOf } from "./data.js";

/** @typedef {import("../../gpulower.js").Member} Member */
/** @typedef {import("../../gpulower.js").Resource} Resource */
/** @typedef {import("../../webgpu.js").MemberValue} MemberValue */
/** @typedef {import("../../webgpu.js").MemberValues} MemberValues */

/**
 * Gives the format of a member's scalars. The HLSL type goes first, since LLVM's may be only the name of a matrix's struct.
 * @param {Pick<Member, "type" | "hlslType">} member
 * @returns {import("./data.js").Format}
 */
function scalarOf({ type, hlslType }) {
  const name = hlslType || type;
  const kind = /float|half|double/.test(name) ? "float" : "uint";
  // A minimum precision, such as min16float, takes 32 bits.
  if (/half|16_t|\bi16\b/.test(name)) return { kind, bytes: 2 };
  return { kind, bytes: /double|64_t|\bi64\b/.test(name) ? 8 : 4 };
}

/**
 * Lists the offset of each scalar of a member that is no struct, in the order of memory.
 * @param {Pick<Member, "type" | "dimensions" | "stride" | "matrix">} member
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
 * Refuses an inner list that is no whole row, or column of a column-major matrix, since it would shift all that follows.
 * @param {Member} member
 * @param {MemberValue} value
 * @param {string} path
 */
function checkRows({ type, members, dimensions = [], matrix }, value, path) {
  const lanes = matrix ? (matrix.rowMajor ? matrix.columns : matrix.rows) : members ? 1 : Number(/<(\d+) x/.exec(type)?.[1] ?? 1);
  const row = lanes === 1 && dimensions.length > 1 ? dimensions[dimensions.length - 1] : lanes;
  const shape = matrix && !matrix.rowMajor && lanes > 1 ? "is stored by columns, so it takes columns" : "has rows";
  const isList = (/** @type {MemberValue} */ item) => Array.isArray(item) || ArrayBuffer.isView(item);
  const check = (/** @type {MemberValue} */ list) => {
    const { length } = flatten(list);
    if (length % row !== 0) throw fault("usage", `${path} ${shape} of ${row} values, but got a list of ${length}`);
    if (Array.isArray(list)) list.filter(isList).forEach(check);
  };
  // In one vector, lists are only its parts.
  const isOneRow = scalarOffsets({ type: members ? "" : type, dimensions, matrix }, 0).length === row;
  if (Array.isArray(value) && !isOneRow) value.filter(isList).forEach(check);
}

/**
 * @param {unknown} value
 * @returns {value is MemberValues}
 */
const isStruct = (value) => typeof value === "object" && value !== null && !Array.isArray(value) && !ArrayBuffer.isView(value);

/**
 * @param {Uint8Array} bytes
 * @param {Member[]} members
 * @param {unknown} values
 * @param {string} path names the struct in errors
 */
function fillStruct(bytes, members, values, path) {
  // A member without a name goes by its index.
  const keys = members.map((member, at) => member.name || String(at));
  const names = keys.join(", ");
  if (!isStruct(values)) throw fault("usage", `${path} takes an object with its members by name; it has ${names}`);
  for (const [name, value] of Object.entries(values)) {
    const member = members[keys.indexOf(name)];
    if (!member) throw fault("usage", `${path} has no member "${name}"; it has ${names}`);
    fillMember(bytes, member, value, `${path}.${name}`);
  }
}

/**
 * @param {Uint8Array} bytes of the struct that holds the member
 * @param {Member} member
 * @param {MemberValue} value
 * @param {string} path names the member in errors
 */
function fillMember(bytes, member, value, path) {
  const format = scalarOf(member);
  const offsets = scalarOffsets(member.members ? { ...member, type: "" } : member, format.bytes);
  const items = flatten(value);
  if (items.length > offsets.length) throw fault("usage", `${path} holds ${offsets.length} values, but got ${items.length}`);
  checkRows(member, value, path);
  items.forEach((item, i) => {
    const place = bytes.subarray(member.offset + offsets[i]);
    if (member.members) {
      fillStruct(place, member.members, item, path);
    } else if (fits(item, format)) {
      place.set(encodeNumber(typeof item === "number" || typeof item === "boolean" ? Number(item) : String(item), format));
    } else {
      const what = isStruct(item) ? "an object; give a number or a list of numbers" : item;
      throw fault("usage", `${path} is a ${member.hlslType ?? member.type}, which cannot hold ${what}`);
    }
  });
}

/**
 * An integer may be signed or not, since clang's IR does not tell.
 * @param {unknown} item
 * @param {import("./data.js").Format} format
 */
function fits(item, { kind, bytes }) {
  // A job spells what JSON has no number for.
  if (typeof item === "string") return /^0x[\da-f]+$/i.test(item) || (kind === "float" ? /^(nan|-?inf)$/ : /^-?\d+$/).test(item);
  if (typeof item !== "number" && typeof item !== "bigint") return typeof item === "boolean";
  if (kind === "float") return true;
  const isWhole = typeof item === "bigint" || Number.isInteger(item);
  return isWhole && item >= -(2 ** (8 * bytes - 1)) && item < 2 ** (8 * bytes);
}

/**
 * Describes an element that is no struct. Whether it is a vector, a matrix or an array, its scalars lie in one row.
 * @param {Resource} resource
 * @returns {Member}
 */
function plainElement({ name, kind, type, hlslType, size = 0, format }) {
  if (!type) throw fault("usage", `the reflection has neither members nor an element type for the ${kind} ${name}`.trim());
  const { bytes } = scalarOf({ type, hlslType });
  if (format && !(new RegExp(`^[rgba]+${8 * bytes}(float|[su]int)$`).test(format) && texelBytesOf(format) === size)) {
    throw fault("usage", `${name} holds texels of ${format}, which packMembers does not write; upload their bytes`);
  }
  return { name, type, hlslType, offset: 0, size, matrix: { rows: 1, columns: size / bytes, rowMajor: true, stride: size } };
}

/** Each block in a list of cbuffers starts at a multiple of this, as a dynamic offset must. */
const blockAlignment = 256;

/**
 * @param {number} size
 * @param {number} unit
 */
const roundUp = (size, unit) => Math.ceil(size / unit) * unit;

/**
 * Parts a list into the values of each element. It gives undefined for the value of a lone element.
 * @param {Resource} resource
 * @param {MemberValue} values
 * @returns {MemberValue[] | undefined}
 */
function elementsIn(resource, values) {
  if (resource.members) return Array.isArray(values) ? values : undefined;
  if (isStruct(values)) return undefined;
  const scalars = plainElement(resource).matrix?.columns ?? 1;
  const items = flatten(values);
  if (items.length <= scalars) return undefined;
  // Lists of different lengths would shift the later elements.
  const lengths = new Set(Array.isArray(values) ? values.map((item) => flatten(item).length) : []);
  if (lengths.size > 1) throw fault("usage", `the elements of ${resource.name} must be lists of one length`);
  if (items.length % scalars !== 0) throw fault("usage", `an element of ${resource.name} holds ${scalars} values, but got ${items.length}`);
  return Array.from({ length: items.length / scalars }, (_, i) => items.slice(i * scalars, (i + 1) * scalars));
}

/**
 * @param {Resource} resource
 * @param {MemberValue} values
 * @param {Uint8Array<ArrayBuffer>} [bytes]
 */
export function packMembers(resource, values, bytes) {
  const { name, kind, size = 0, members } = resource;
  const elements = elementsIn(resource, values);
  const stride = kind === "ConstantBuffer" || kind === "PushConstant" ? roundUp(size, blockAlignment) : size;
  const list = elements ?? [values];
  bytes ??= new Uint8Array(elements ? roundUp(list.length * stride, 4) : roundUp(size, 16));
  const needed = (list.length - 1) * stride + size;
  if (bytes.length < needed) throw fault("usage", `${name} takes ${needed} bytes, but got room for ${bytes.length}`);
  for (const [i, value] of list.entries()) {
    const place = bytes.subarray(i * stride);
    const isEmpty = isStruct(value) && Object.keys(value).length === 0;
    if (members) fillStruct(place, members, value, elements ? `${name}[${i}]` : name);
    else if (!isEmpty) fillMember(place, plainElement(resource), value, `an element of ${name}`);
  }
  return bytes;
}
