/** @import { Child } from "./dom.js" */

import { byId, fill, h } from "./dom.js";

export function clearNotice() {
  const hadFocus = byId("notice").contains(document.activeElement);
  fill(byId("notice"));
  if (hadFocus) byId("shaders").focus();
}

/**
 * Shows a line under the header, in place of the one before.
 * @param {string} text
 * @param {Child} [control]
 */
export function notify(text, control) {
  fill(byId("notice"), h("span", {}, text), control, h("button", { ariaLabel: "Dismiss", className: "dismiss", onclick: clearNotice }, "×"));
}
