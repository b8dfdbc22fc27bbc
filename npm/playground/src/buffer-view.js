// One buffer after a run, by its fields or in a format, with the values in which WebGPU differs.

/** @import { Member, Resource } from "gpulower" */
/** @import { Child } from "./dom.js" */

import { count, fill, h, table } from "./dom.js";
import { bytesOf, formatOf, gridOf, leavesOf, membersOf } from "./members.js";
import { areClose, formats, readValues } from "./values.js";

/**
 * @typedef {object} Buffer
 * @property {string} title
 * @property {string} [note]
 * @property {string} hex
 * @property {string} deviceHex
 * @property {number} [counter]
 * @property {number} [deviceCounter]
 * @property {string} format
 * @property {number} channels
 * @property {Resource} [struct] the resource, if it has members
 * @property {boolean} isInput
 */

/** A buffer is shown this many bytes at a time, which is a whole number of rows in any format. */
const pageBytes = 1920;
const elementsPerPage = 64;
const shownArrayElements = 16;
const byFields = "Fields";

/** @type {Map<string, { format?: string, page: number, open: boolean }>} how each buffer is shown, from run to run */
const views = new Map();

export const forgetViews = () => views.clear();

/**
 * Gives the values of the CPU and of WebGPU in some bytes.
 * @param {Buffer} buffer
 * @param {string} format
 * @param {number} offset
 * @param {number} length
 */
function pairsIn({ hex, deviceHex }, format, offset, length) {
  const [ours, theirs] = [hex, deviceHex].map((digits) => readValues(digits.slice(2 * offset, 2 * (offset + length)), format));
  return ours.map((value, i) => ({ value, other: areClose(value, theirs[i] ?? "", format) ? undefined : (theirs[i] ?? "") }));
}

/**
 * Gives those of a member, row by row.
 * @param {Buffer} buffer
 * @param {Member} leaf
 * @param {number} base
 */
function pairsOf(buffer, leaf, base) {
  const format = formatOf(leaf);
  return gridOf(leaf).map((row) => row.flatMap(({ offset }) => pairsIn(buffer, format, base + offset, bytesOf(format))));
}

/** @param {Buffer} buffer */
export function differs(buffer) {
  const { hex, deviceHex, counter, deviceCounter = counter, struct } = buffer;
  if (counter !== undefined && counter !== deviceCounter) return true;
  if (hex === deviceHex) return false;
  const isMarked = (/** @type {{ other?: string }} */ { other }) => other !== undefined;
  if (!struct?.size) return pairsIn(buffer, buffer.format, 0, hex.length / 2).some(isMarked);
  const leaves = leavesOf(membersOf({ members: struct.members }), Infinity);
  for (let base = 0; 2 * base < hex.length; base += struct.size) {
    if (leaves.some((leaf) => pairsOf(buffer, leaf, base).flat().some(isMarked))) return true;
  }
  return false;
}

/** @param {{ value: string, other?: string }} pair */
const cellOf = ({ value, other }) => (other === undefined ? value : h("span", {}, value, " ", h("mark", { title: "WebGPU" }, other)));

/**
 * @param {Buffer} buffer
 * @param {boolean} isOpenAtFirst
 */
export function bufferView(buffer, isOpenAtFirst) {
  const { title, note, hex, counter, deviceCounter = counter, struct } = buffer;
  const view = views.get(title) ?? { page: 0, open: isOpenAtFirst };
  views.set(title, view);
  // Within the tolerance, other formats of a float would still differ.
  const shown = differs(buffer) ? buffer : { ...buffer, deviceHex: hex };
  const offered = struct ? [byFields, ...formats] : formats;
  const chosen = offered.find((format) => format === view.format) ?? (struct ? byFields : buffer.format);
  const options = offered.map((format) => h("option", { selected: format === chosen }, format));
  const select = h("select", { id: `format of ${title}`, ariaLabel: `Format of ${title}` }, options);
  const pager = h("input", { id: `page of ${title}`, type: "number", min: 1, value: view.page + 1 });
  const [paging, body] = [h("label"), h("div", { className: "values" })];
  const draw = () => {
    const isByFields = select.value === byFields;
    const bytes = isByFields ? elementsPerPage * (struct?.size ?? 1) : pageBytes;
    const pages = Math.max(1, Math.ceil(hex.length / 2 / bytes));
    view.page = Math.min(Math.max(Math.floor(pager.valueAsNumber) || 1, 1), pages) - 1;
    if (pager.max !== String(pages)) fill(paging, pages > 1 && [" Page", pager, `of ${pages}`]);
    pager.max = String(pages);
    fill(body, struct && isByFields ? fieldTable(shown, struct, view.page) : valueTable(shown, select.value, view.page));
  };
  select.onchange = () => ((view.format = select.value), draw());
  pager.oninput = draw;
  if (view.open) draw();
  const counted = counter !== undefined && [", counter ", cellOf({ value: String(counter), other: counter === deviceCounter ? undefined : String(deviceCounter) })];
  const summary = h("summary", {}, h("code", {}, title), h("span", { className: "quiet" }, ` ${count(hex.length / 2, "byte")}`, counted, note && `, ${note}`));
  const details = h("details", { className: "buffer", open: view.open }, summary, select, paging, body);
  details.ontoggle = () => (view.open = details.open) && draw();
  return details;
}

/**
 * Gives each element a row, or in a cbuffer each member.
 * @param {Buffer} buffer
 * @param {Resource} struct
 * @param {number} page
 */
function fieldTable(buffer, { kind, members, size = 1 }, page) {
  const leaves = leavesOf(membersOf({ members }), shownArrayElements);
  const cell = (/** @type {Member} */ leaf, /** @type {number} */ element) =>
    h("div", {}, pairsOf(buffer, leaf, element * size).map((row) => h("div", {}, row.flatMap((pair) => [", ", cellOf(pair)]).slice(1))));
  if (kind === "ConstantBuffer") return table(["field", "value"], leaves.map((leaf) => [leaf.name, cell(leaf, 0)]));
  const first = page * elementsPerPage;
  const length = Math.min(Math.ceil(buffer.hex.length / 2 / size) - first, elementsPerPage);
  const rows = Array.from({ length }, (_, i) => [String(first + i), ...leaves.map((leaf) => cell(leaf, first + i))]);
  return table(["index", ...leaves.map(({ name }) => name)], rows);
}

/**
 * Gives each vector a row. Scalars stand eight to a row.
 * @param {Buffer} buffer
 * @param {string} format
 * @param {number} page
 */
function valueTable(buffer, format, page) {
  const { channels } = buffer;
  const values = pairsIn(buffer, format, page * pageBytes, pageBytes).map(cellOf);
  const first = (page * pageBytes) / bytesOf(format);
  const headings = channels > 1 ? [..."xyzw"].slice(0, channels) : Array.from(values.slice(0, 8), (_, i) => `+${i}`);
  /** @type {Child[][]} */
  const rows = [];
  for (let at = 0; at < values.length; at += headings.length) {
    rows.push([String((first + at) / channels), ...values.slice(at, at + headings.length)]);
  }
  return table(["index", ...headings], rows);
}
