// The controls with a data-field attribute, each of which edits that field of the state.

/** @import { Field, State } from "./state.js" */

import { byId, fill, h } from "./dom.js";
import { choices, extensions, withExtension } from "./state.js";

const controls = () => /** @type {NodeListOf<HTMLInputElement>} */ (document.querySelectorAll("[data-field]"));

/** @param {HTMLElement} control */
const fieldOf = (control) => /** @type {Field} */ (control.dataset.field);

/**
 * @param {() => State} current
 * @param {(change: Partial<State>, isTyping: boolean) => void} onChange
 */
export function startSettings(current, onChange) {
  for (const control of controls()) {
    const field = fieldOf(control);
    if (!control.hasChildNodes()) fill(control, choices[field]?.map((value) => h("option", { value }, field === "model" ? `SM ${value}` : value)));
    // Text counts as it is typed, so that neither Ctrl+Enter nor closing the page misses it.
    const isText = control instanceof HTMLInputElement;
    control[isText ? "oninput" : "onchange"] = () => {
      const renamed = field === "language" && { filename: withExtension(current().filename, extensions[control.value]) };
      onChange({ [field]: control.value.trim(), ...renamed }, isText);
    };
  }
}

/** @param {State} state */
export function showSettings(state) {
  for (const control of controls()) if (control.value.trim() !== state[fieldOf(control)]) control.value = state[fieldOf(control)];
  for (const element of document.querySelectorAll("[data-for]")) {
    element.toggleAttribute("hidden", !element.getAttribute("data-for")?.includes(state.language));
  }
  byId("shader-tab").textContent = state.filename;
}
