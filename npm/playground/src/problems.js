/** @import { Diagnostic } from "gpulower" */
/** @import { Editor } from "./editor.js" */

import { byId, fill, h } from "./dom.js";
import { showTab } from "./tabs.js";

/** @typedef {{ file: string, panel: string, editor: Editor }} Place a text that diagnostics can point into */

/**
 * Lists diagnostics, and marks each in the editor that holds its text.
 * @param {Diagnostic[]} diagnostics
 * @param {Place[]} places
 */
export function showProblems(diagnostics, places) {
  const placeOf = (/** @type {Diagnostic} */ { file, line }) => (line ? places.find((place) => place.file === file) : undefined);
  for (const place of places) place.editor.mark(diagnostics.filter((diagnostic) => placeOf(diagnostic) === place));
  fill(byId("problems"), diagnostics.map((diagnostic) => problemRow(diagnostic, placeOf(diagnostic))));
}

/**
 * @param {Diagnostic} diagnostic
 * @param {Place | undefined} place
 */
function problemRow(diagnostic, place) {
  const { severity, message, file, line, column, source, pass } = diagnostic;
  const where = line ? [file, line, column].filter(Boolean).join(":") : "";
  const link = place && h("button", { className: "link", onclick: () => (showTab(place.panel), place.editor.goTo(diagnostic)) }, where);
  const unnamedPass = pass && !message.includes(pass) && `pass ${pass}`;
  const context = [diagnostic.origin && `from ${diagnostic.origin}`, diagnostic.function && `in @${diagnostic.function}`, unnamedPass].filter(Boolean).join(", ");
  return h("li", { className: severity }, h("b", {}, severity), " ", link ?? where, ` ${message} `, h("span", { className: "quiet" }, context), !place && source && h("pre", {}, source));
}
