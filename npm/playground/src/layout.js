// Cuts a cbuffer or push-constant block into the cells of 16-byte rows.

/** @import { Member, Resource } from "gpulower" */

/**
 * @typedef {Member & { member?: number }} Piece `member` is the index of the one that it is part of. Padding has none.
 * @typedef {{ piece: Piece, column: number, width: number }} Cell
 * @typedef {{ offset: number, repeats: number, cells: Cell[] }} Row
 */

export const rowBytes = 16;

/** The middle of an array longer than this is one piece. */
const maxElements = 6;

/** @param {number} bytes */
const wholeRows = (bytes) => Math.ceil(bytes / rowBytes) * rowBytes;

/**
 * @param {Resource} block
 * @returns {{ rows: Row[], padding: number }} `padding` counts the bytes within the block's size that hold nothing
 */
export function layOut({ kind, size = 0, members = [] }) {
  const padsElements = kind !== "PushConstant";
  const named = members.map((member, at) => ({ ...member, name: member.name || `field ${at}`, member: at })).sort((a, b) => a.offset - b.offset);
  /** @type {Row[]} */
  const rows = [];
  let end = 0;
  const padTo = (/** @type {number} */ offset) => addPiece(rows, { name: "padding", type: "", offset: end, size: offset - end });
  for (const piece of named.flatMap((member) => split(member, padsElements))) {
    padTo(piece.offset);
    addPiece(rows, piece);
    end = Math.max(end, piece.offset + piece.size);
  }
  padTo(padsElements ? wholeRows(size) : size);
  return { rows, padding: size - named.reduce((sum, member) => sum + dataBytes(member, padsElements), 0) };
}

/**
 * In a cbuffer each element starts a row, and the last has no padding after it.
 * @param {{ type: string, size: number }} piece
 * @param {boolean} padsElements
 */
function asArray({ type, size }, padsElements) {
  const [, digits, elementType] = /^\[(\d+) x (.*)\]$/.exec(type) ?? [];
  const length = Number(digits);
  if (!length) return undefined;
  const stride = padsElements ? wholeRows(size / length) : size / length;
  const element = { type: elementType, size: size - (length - 1) * stride };
  return Number.isInteger(stride) && element.size > 0 ? { length, stride, element } : undefined;
}

/**
 * @param {{ type: string, size: number }} piece
 * @param {boolean} padsElements
 * @returns {number}
 */
function dataBytes(piece, padsElements) {
  const array = asArray(piece, padsElements);
  return array ? array.length * dataBytes(array.element, padsElements) : piece.size;
}

/**
 * Splits an array of up to two dimensions into its elements.
 * @param {Piece} piece
 * @param {boolean} padsElements
 * @returns {Piece[]}
 */
function split(piece, padsElements, depth = 0) {
  const array = depth < 2 && asArray(piece, padsElements);
  if (!array) return [piece];
  const { length, stride, element } = array;
  const at = (/** @type {number} */ i) => split({ ...piece, ...element, name: `${piece.name}[${i}]`, offset: piece.offset + i * stride }, padsElements, depth + 1);
  if (length <= maxElements) return Array.from({ length }, (_, i) => at(i)).flat();
  const middle = { ...piece, type: element.type, name: `${piece.name}[1…${length - 2}]`, offset: piece.offset + stride, size: (length - 2) * stride };
  return [...at(0), middle, ...at(length - 1)];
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
