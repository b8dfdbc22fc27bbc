// What the reflection says of members, in the forms that the panes need.

/** @import { Member, Resource } from "gpulower" */

/**
 * Names a job's format for the scalars of a type.
 * @param {{ type?: string, hlslType?: string }} typed
 */
export function formatOf({ type = "i32", hlslType = "" }) {
  // A minimum precision takes 32 bits in memory.
  const name = hlslType.replace(/min1\d/, "") || type;
  const bits = /half|16_t|\bi16\b|short/.test(name) ? 16 : /double|64_t|\bi64\b|long/.test(name) ? 64 : /\bi8\b|char/.test(name) ? 8 : 32;
  if (/half|float|double/.test(name)) return `Float${bits}`;
  return `${/^(int|char|short|long)/.test(name) ? "Int" : "UInt"}${bits}`;
}

/** @param {string} format */
export const bytesOf = (format) => Number(/\d+/.exec(format) ?? 32) / 8;

/** @param {{ type?: string }} typed */
export const lanesOf = ({ type = "" }) => Number(/<(\d+) x/.exec(type)?.[1] ?? 1);

/**
 * Gives the least value of a unorm or snorm type. The greatest is 1.
 * @param {{ hlslType?: string }} typed
 */
export const leastOf = ({ hlslType = "" }) => (hlslType.startsWith("unorm ") ? 0 : hlslType.startsWith("snorm ") ? -1 : undefined);

/** @param {Member} member */
export const lengthOf = ({ dimensions = [] }) => dimensions.reduce((product, length) => product * length, 1);

/**
 * Spells a member's type as HLSL does, as far as the input tells it.
 * @param {Member} member
 */
export function spellType({ type, hlslType, dimensions = [], matrix }) {
  if (!hlslType) return type;
  const order = matrix ? (matrix.rowMajor ? "row_major " : "column_major ") : "";
  return order + hlslType + dimensions.map((length) => `[${length}]`).join("");
}

/**
 * Gives one element of an array, by its index in memory.
 * @param {Member} member
 * @param {number} index
 * @returns {Member}
 */
export function elementOf(member, index) {
  const { name, type, offset, size, dimensions = [], stride = 0 } = member;
  const subscripts = dimensions.map((length, at) => Math.floor(index / lengthOf({ ...member, dimensions: dimensions.slice(at + 1) })) % length);
  return {
    ...member,
    name: name + subscripts.map((subscript) => `[${subscript}]`).join(""),
    type: dimensions.reduce((outer) => outer.replace(/^\[\d+ x (.*)\]$/, "$1"), type),
    offset: offset + index * stride,
    size: size - (lengthOf(member) - 1) * stride,
    dimensions: undefined,
  };
}

/**
 * Gives the members of a struct with whole names and offsets.
 * @param {{ name?: string, offset?: number, members?: Member[] }} owner
 * @returns {Member[]}
 */
export function membersOf({ name = "", offset = 0, members = [] }) {
  return members.map((member) => ({
    ...member,
    name: (name && `${name}.`) + (member.name || `+${member.offset}`),
    offset: offset + member.offset,
  }));
}

/**
 * Lists the scalars, vectors and matrices within some members.
 * @param {Member[]} members
 * @param {number} mostElements of each array
 * @returns {Member[]}
 */
export function leavesOf(members, mostElements) {
  return members.flatMap((member) => {
    if (!member.dimensions) return member.members ? leavesOf(membersOf(member), mostElements) : [member];
    const elements = Array.from({ length: Math.min(lengthOf(member), mostElements) }, (_, index) => elementOf(member, index));
    return leavesOf(elements, mostElements);
  });
}

/**
 * Gives a leaf's scalars by HLSL's rows and columns: the place of each in the order of memory, and its offset.
 * @param {Member} leaf
 */
export function gridOf(leaf) {
  const { rows, columns, rowMajor, stride } = leaf.matrix ?? { rows: 1, columns: lanesOf(leaf), rowMajor: true, stride: 0 };
  const bytes = bytesOf(formatOf(leaf));
  return Array.from({ length: rows }, (_, row) =>
    Array.from({ length: columns }, (_, column) => {
      const [vector, lane] = rowMajor ? [row, column] : [column, row];
      return { index: vector * (rowMajor ? columns : rows) + lane, offset: leaf.offset + vector * stride + lane * bytes };
    }),
  );
}

/**
 * Gives a buffer of matrices one member, since only the reflection of a member has a matrix's shape.
 * @param {Resource} resource
 * @param {boolean} [isRowMajor] how a square one is stored, if that is known. The type of any other tells.
 * @returns {Resource}
 */
export function withMatrixAsMember(resource, isRowMajor) {
  const { type = "", hlslType = "", size = 0, members } = resource;
  const [rows, columns] = /([2-4])x([2-4])$/.exec(hlslType)?.slice(1).map(Number) ?? [];
  const vectors = Number(/^\[(\d) x </.exec(type)?.[1]);
  const rowMajor = rows === columns ? isRowMajor : vectors === rows;
  if (members || !rows || !vectors || rowMajor === undefined) return resource;
  return { ...resource, members: [{ name: hlslType, type, hlslType, offset: 0, size, matrix: { rows, columns, rowMajor, stride: size / vectors } }] };
}
