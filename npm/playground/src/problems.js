/** @import { Diagnostic } from "gpulower" */
/** @import { Editor } from "./editor.js" */

import { byId, fill, h, keepingFocus } from "./dom.js";
import { showTab } from "./tabs.js";

/** @typedef {{ file: string, panel: string, editor: Editor }} Place a text that diagnostics can point into */

/** @typedef {{ paths: string[], open: (path: string, place: Diagnostic) => void }} Includes */

/**
 * Lists diagnostics, and marks each in the editor that holds its text.
 * @param {Diagnostic[]} diagnostics
 * @param {Place[]} places
 * @param {Includes} includes
 */
export function showProblems(diagnostics, places, includes) {
  const placeOf = (/** @type {Diagnostic} */ { file, line }) => (line ? places.find((place) => place.file === file) : undefined);
  const all = diagnostics.flatMap((diagnostic) => [diagnostic, ...notesOf(diagnostic)]);
  for (const place of places) place.editor.mark(all.filter((diagnostic) => placeOf(diagnostic) === place));
  const rows = all.map((diagnostic, at) => {
    const [place, { file = "" }] = [placeOf(diagnostic), diagnostic];
    const inEditor = place && (() => (showTab(place.panel), place.editor.goTo(diagnostic)));
    const inInclude = includes.paths.includes(file) ? () => includes.open(file, diagnostic) : undefined;
    return problemRow(diagnostic, `problem ${at}`, inEditor ?? inInclude, !place);
  });
  keepingFocus(() => fill(byId("problems"), rows));
}

/**
 * @param {Diagnostic} diagnostic
 * @returns {Diagnostic[]}
 */
const notesOf = ({ notes = [] }) => notes.map((note) => ({ ...note, severity: "note" }));

/**
 * @param {Diagnostic} diagnostic
 * @param {string} id
 * @param {(() => void) | undefined} onclick goes to its place
 * @param {boolean} showsSource
 */
function problemRow({ severity, message, file, line, column, source, pass, origin, function: within }, id, onclick, showsSource) {
  const where = line ? [file, line, column].filter(Boolean).join(":") : "";
  const link = onclick && where ? h("button", { id, className: "link", onclick }, where) : where;
  const unnamedPass = pass && !message.includes(pass) && `pass ${pass}`;
  const context = h("span", { className: "quiet" }, [origin && `from ${origin}`, within && `in @${within}`, unnamedPass].filter(Boolean).join(", "));
  return h("li", { className: severity }, h("b", {}, severity), " ", link, ` ${message} `, context, showsSource && source && h("pre", {}, source));
}
