// Cuts a cbuffer, a push-constant block or a buffer's element into the cells of 16-byte rows.

/** @import { Member, Resource } from "gpulower" */

import { bytesOf, elementOf, formatOf, lengthOf, membersOf } from "./members.js";

/**
 * @typedef {Member & { member?: number }} Piece `member` is the index of the one that it is part of. Padding has none.
 * @typedef {{ piece: Piece, column: number, width: number }} Cell
 * @typedef {{ offset: number, repeats: number, cells: Cell[] }} Row
 */

export const rowBytes = 16;

/** The middle of an array longer than this is one piece. */
const maxElements = 6;

/**
 * @param {Resource} block
 * @returns {{ rows: Row[], padding: number }} `padding` counts the bytes within the block's size that hold nothing
 */
export function layOut({ kind, size = 0, members }) {
  const named = membersOf({ members });
  const pieces = named.flatMap((member, at) => split(member).map((piece) => ({ ...piece, member: at })));
  /** @type {Row[]} */
  const rows = [];
  let end = 0;
  const padTo = (/** @type {number} */ offset) => addPiece(rows, { name: "padding", type: "", offset: end, size: offset - end });
  for (const piece of pieces.sort((a, b) => a.offset - b.offset)) {
    padTo(piece.offset);
    addPiece(rows, piece);
    end = Math.max(end, piece.offset + piece.size);
  }
  padTo(kind === "ConstantBuffer" ? Math.ceil(size / rowBytes) * rowBytes : size);
  return { rows, padding: size - dataBytes(named) };
}

/**
 * @param {Member[]} members
 * @returns {number}
 */
function dataBytes(members) {
  const sizes = members.map((member) => {
    const { matrix } = member;
    if (member.members) return lengthOf(member) * dataBytes(member.members);
    return lengthOf(member) * (matrix ? matrix.rows * matrix.columns * bytesOf(formatOf(member)) : elementOf(member, 0).size);
  });
  return sizes.reduce((sum, size) => sum + size, 0);
}

/**
 * Splits a member into the parts that have no padding inside.
 * @param {Member} member
 * @returns {Member[]}
 */
function split(member) {
  if (!member.dimensions) return member.members ? membersOf(member).flatMap(split) : member.matrix ? vectorsOf(member, member.matrix) : [member];
  const [length, stride] = [lengthOf(member), member.stride ?? 0];
  const at = (/** @type {number} */ index) => split(elementOf(member, index));
  if (length <= maxElements) return Array.from({ length }, (_, index) => at(index)).flat();
  const middle = { ...elementOf(member, 1), name: `${member.name}[1…${length - 2}]`, size: (length - 2) * stride };
  return [...at(0), middle, ...at(length - 1)];
}

/**
 * @param {Member} member
 * @param {NonNullable<Member["matrix"]>} matrix
 * @returns {Member[]}
 */
function vectorsOf(member, { rows, columns, rowMajor, stride }) {
  const size = (rowMajor ? columns : rows) * bytesOf(formatOf(member));
  return Array.from({ length: rowMajor ? rows : columns }, (_, at) => {
    return { name: `${member.name} ${rowMajor ? "row" : "column"} ${at}`, type: "", offset: member.offset + at * stride, size };
  });
}

/**
 * Adds a piece's cells. Many rows that it fills alone become one, which repeats.
 * @param {Row[]} rows
 * @param {Piece} piece
 */
function addPiece(rows, piece) {
  const end = piece.offset + piece.size;
  for (let at = piece.offset; at < end; ) {
    const column = at % rowBytes;
    const width = Math.min(rowBytes - column, end - at);
    const filled = column === 0 ? Math.floor((end - at) / rowBytes) : 0;
    const repeats = filled > 4 ? filled : 1;
    if (rows.at(-1)?.offset !== at - column) rows.push({ offset: at - column, repeats, cells: [] });
    rows[rows.length - 1].cells.push({ piece, column, width });
    at += width * repeats;
  }
}
