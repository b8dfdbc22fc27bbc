/** @typedef {Node | string | false | undefined} Child */

/**
 * Makes an element. A string child is always text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, unknown>} [properties]
 * @param {(Child | Child[])[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  fill(element, ...children);
  return element;
}

/**
 * @param {Element} element
 * @param {(Child | Child[])[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat()) if (child) element.append(child);
}

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement & HTMLInputElement} */ (document.getElementById(id));

/**
 * Shows or hides what a button controls. By default it toggles.
 * @param {string} id the button's
 * @param {boolean} [expanded]
 */
export function expand(id, expanded = byId(id).ariaExpanded !== "true") {
  byId(id).ariaExpanded = String(expanded);
  byId(byId(id).getAttribute("aria-controls") ?? "").hidden = !expanded;
}

/**
 * Gives the focus back to the control of the same ID, or else to the pane, if a change has replaced it.
 * @param {() => void} change
 */
export function keepingFocus(change) {
  const focused = document.activeElement;
  const pane = focused?.closest("[tabindex='0']");
  change();
  if (focused && !focused.isConnected) /** @type {HTMLElement | null} */ (byId(focused.id) ?? pane)?.focus({ preventScroll: true });
}

/** @param {string} text */
export const quiet = (text) => h("p", { className: "quiet" }, text);

/**
 * @param {number} n
 * @param {string} one
 * @param {string} [many]
 */
export const count = (n, one, many = `${one}s`) => `${n.toLocaleString("en")} ${n === 1 ? one : many}`;

/**
 * @param {string[]} headings
 * @param {Child[][]} rows
 */
export function table(headings, rows) {
  const head = h("tr", {}, headings.map((heading) => h("th", { scope: "col" }, heading)));
  return h("table", {}, h("thead", {}, head), h("tbody", {}, rows.map((cells) => h("tr", {}, cells.map((cell) => h("td", {}, cell))))));
}

/**
 * @param {string} filename
 * @param {string | Uint8Array} content
 */
export function download(filename, content) {
  const href = URL.createObjectURL(new Blob([/** @type {BlobPart} */ (content)], { type: "application/octet-stream" }));
  h("a", { href, download: filename }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));
