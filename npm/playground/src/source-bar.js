// The entry points of an HLSL file, and the files that it includes.

/** @import { Choice, Entry } from "./entries.js" */

import { byId, fill, h, keepingFocus } from "./dom.js";

/**
 * @param {Choice} choice
 * @param {(entry: Entry) => void} onPick
 */
export function showEntries({ all, shown, partner }, onPick) {
  const buttons = all.map((entry) => {
    const title = entry === shown ? "Shown in the panes" : entry === partner ? "Drawn with the one that is shown" : "Show this one";
    const state = { ariaPressed: String(entry === shown || entry === partner), ariaCurrent: String(entry === shown) };
    const id = `entry ${entry.stage} ${entry.name}`;
    return h("button", { id, title, ...state, onclick: () => onPick(entry) }, entry.name, h("small", {}, ` ${entry.stage}`));
  });
  keepingFocus(() => fill(byId("entries"), buttons));
}

/**
 * @param {string[]} paths
 * @param {(path: string) => void} onOpen
 */
export function showIncludes(paths, onOpen) {
  const links = paths.map((path) => h("button", { id: `include ${path}`, className: "link", onclick: () => onOpen(path) }, path));
  keepingFocus(() => fill(byId("includes"), links.length > 0 && h("span", { className: "quiet" }, "includes"), links));
}
