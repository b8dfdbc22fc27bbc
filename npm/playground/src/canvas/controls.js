// The fields for a scene's members and textures.

/** @import { Setting } from "./settings.js" */

import { h } from "../dom.js";
import { gridOf, spellType } from "../members.js";

/**
 * A matrix is shown in HLSL's rows and columns, whichever way it is stored.
 * @param {Setting} setting
 * @param {number[] | undefined} typed
 * @param {(numbers: number[] | undefined) => void} onChange gets them in the order of memory, or undefined to follow the feed
 */
export function memberControl({ member, defaults, feed }, typed, onChange) {
  const numbers = defaults.map((fallback, i) => typed?.[i] ?? fallback);
  const rows = gridOf(member).map((cells, row) =>
    cells.map(({ index }, column) => {
      const ariaLabel = member.name + (member.matrix ? `[${row}][${column}]` : ` ${column}`);
      const field = h("input", { type: "number", step: "any", value: String(numbers[index]), ariaLabel, title: ariaLabel });
      field.oninput = () => {
        numbers[index] = field.valueAsNumber || 0;
        onChange([...numbers]);
      };
      return field;
    }),
  );
  const style = `--columns: ${rows[0].length}`;
  const fields = h("div", { className: "numbers", style, hidden: Boolean(feed) && !typed }, rows.flat());
  const follows = h("input", { type: "checkbox", checked: !typed });
  follows.onchange = () => {
    fields.hidden = follows.checked;
    onChange(follows.checked ? undefined : [...numbers]);
  };
  const type = ` ${spellType(member)}${member.matrix ? ", shown by rows" : ""}`;
  const caption = h("div", {}, h("code", {}, member.name), h("span", { className: "quiet" }, type));
  return h("div", { role: "group", ariaLabel: member.name }, caption, feed && h("label", {}, follows, feed.words), fields);
}

/**
 * @param {string} name
 * @param {(file: File) => void} onPick
 */
export function imageControl(name, onPick) {
  const field = h("input", { type: "file", accept: "image/*" });
  field.onchange = () => field.files?.[0] && onPick(field.files[0]);
  const label = h("label", {}, h("code", {}, name), field);
  label.dataset.texture = name;
  return label;
}

/**
 * @param {number} vertices
 * @param {(vertices: number) => void} onChange
 */
export function vertexControl(vertices, onChange) {
  const field = h("input", { type: "number", min: 3, value: String(vertices) });
  field.oninput = () => onChange(field.valueAsNumber || 0);
  return h("label", {}, "Vertices", field);
}
