/** @import { Argument, Member, Resource, Result } from "gpulower" */
/** @import { Cell, Row } from "./layout.js" */

import { count, fill, h, quiet, table } from "./dom.js";
import { layOut, rowBytes } from "./layout.js";
import { spellType } from "./members.js";

const registerLetters = { cbv: "b", srv: "t", uav: "u", sampler: "s" };

/**
 * @param {HTMLElement} parent
 * @param {Pick<Result, "resources" | "arguments" | "features">} result
 */
export function showResources(parent, { resources, arguments: args = [], features = [] }) {
  fill(
    parent,
    resources.length > 0 && table(["Name", "Kind", "Binding", "Count", "Bytes"], resources.map(resourceRow)),
    resources.filter(({ members }) => members?.length).flatMap((block) => [picture(block), fieldTable(block)]),
    args.length > 0 && [h("h2", {}, "Kernel arguments"), table(["Kernel", "Argument", "Access", "UAV", "Why"], args.map(argumentRow))],
    features.length > 0 && [h("h2", {}, "Device features"), h("ul", { className: "chips" }, features.map((feature) => h("li", {}, feature)))],
  );
  if (!parent.hasChildNodes()) fill(parent, quiet("These passes report no resources."));
}

/**
 * @param {Member[]} members
 * @param {string} path
 * @param {number} base
 * @returns {string[][]}
 */
function fieldRows(members, path, base) {
  return members.flatMap((member) => {
    const { name, offset, size, dimensions = [], stride = member.matrix?.stride, members: inner = [] } = member;
    const field = path + (name || `+${offset}`);
    const row = [field, spellType(member), String(base + offset), String(size), String(stride ?? "")];
    return [row, ...fieldRows(inner, `${field}${"[0]".repeat(dimensions.length)}.`, base + offset)];
  });
}

/** @param {Resource} block */
function fieldTable({ name, kind, members = [] }) {
  const [headings, rows] = [["Field", "Type", "Offset", "Bytes", "Stride"], fieldRows(members, "", 0)];
  const copy = h("button", {}, "Copy");
  copy.onclick = async () => {
    const copied = await navigator.clipboard?.writeText([headings, ...rows].map((row) => row.join("\t")).join("\n")).then(() => true, () => false);
    copy.textContent = copied ? "Copied" : "Select the table to copy it";
  };
  return h("details", { className: "field-table" }, h("summary", {}, `Fields of ${name || kind}`), table(headings, rows), copy);
}

/** @param {Resource} resource */
function resourceRow(resource) {
  return [h("code", {}, resource.name || "(unnamed)"), resource.kind, bindingOf(resource), resource.count < 0 ? "unbounded" : String(resource.count), String(resource.size || "")];
}

/** @param {Resource} resource */
function bindingOf({ kind, class: registerClass, space, binding, from }) {
  if (from?.class && from.register !== undefined) return `${registerLetters[from.class]}${from.register}, space${from.space} → set ${space}, binding ${binding}`;
  if (binding < 0) return kind === "PushConstant" ? "" : "not yet bound";
  return registerClass ? `${registerLetters[registerClass]}${binding}, space${space}` : `set ${space}, binding ${binding}`;
}

/** @param {Argument} argument */
function argumentRow({ function: kernel, position, name, promoted, index, reason, instruction }) {
  const why = h("div", {}, reason, instruction && h("div", { className: "quiet" }, h("code", {}, instruction)));
  return [h("code", {}, kernel), h("code", {}, name || `#${position}`), promoted ? "bindless" : "stateless", promoted && String(index), why];
}

/** @param {Resource} block */
function picture(block) {
  const { rows, padding } = layOut(block);
  const size = block.size ?? 0;
  const extent = block.kind.endsWith("StructuredBuffer") ? "each element" : count(Math.ceil(size / rowBytes), "row");
  const facts = ` ${count(size, "byte")} (${padding} of padding) in ${extent}`;
  const ruler = [0, 4, 8, 12].map((byte) => h("span", { style: `grid-column: ${byte + 2} / span 4` }, `+${byte}`));
  return h(
    "figure",
    { className: "layout" },
    h("figcaption", {}, h("code", {}, block.name || block.kind), h("span", { className: "quiet" }, facts)),
    h("div", { className: "row ruler", ariaHidden: "true" }, ruler),
    rows.map(pictureRow),
  );
}

/** @param {Row} row */
function pictureRow({ offset, repeats, cells }) {
  return h("div", { className: "row" }, h("span", { className: "offset" }, String(offset)), cells.map((cell) => pictureCell(cell, repeats)));
}

/**
 * @param {Cell} cell
 * @param {number} repeats
 */
function pictureCell({ piece, column, width }, repeats) {
  const [{ name, offset, size, member }, type] = [piece, spellType(piece)];
  const title = `${name}${type && `: ${type}`}, ${count(size, "byte")} at ${offset}`;
  const style = `grid-column: ${column + 2} / span ${width}; --hue: ${215 + 67 * (member ?? 0)}`;
  const note = repeats > 1 && `, ${repeats} rows`;
  const properties = { title, style, role: "img", ariaLabel: title };
  if (member === undefined) return h("span", { ...properties, className: "cell padding" }, note && name + note);
  return h("span", { ...properties, className: "cell" }, name, " ", h("small", {}, type, note));
}
