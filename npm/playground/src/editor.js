/** @import { Diagnostic } from "gpulower" */

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, indentOnInput, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { highlightSelectionMatches, searchKeymap } from "@codemirror/search";
import { Annotation, Compartment, EditorState, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, highlightActiveLineGutter, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { languages } from "./languages.js";

// Tab is left to move the focus, and Ctrl+Enter to run.
const keys = [...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"), ...historyKeymap, ...searchKeymap, ...lintKeymap];

/** Marks a change that the page has made, and not the user. */
const isShown = Annotation.define();

/** @type {import("@codemirror/state").StateEffectType<import("@codemirror/view").DecorationSet>} */
const setMarks = StateEffect.define();
const markedLine = Decoration.line({ class: "linked" });
const lineMarks = StateField.define({
  create: () => Decoration.none,
  update: (marks, { effects, docChanged }) => effects.find((effect) => effect.is(setMarks))?.value ?? (docChanged ? Decoration.none : marks),
  provide: (field) => EditorView.decorations.from(field),
});

export class Editor {
  /** @type {(line: number) => void} hears of the line, from 0, to which the user moves the cursor */
  onCursor = () => {};
  #view;
  #extensions;
  #language = new Compartment();

  /**
   * @param {HTMLElement} parent
   * @param {string} label
   * @param {(text: string, replacesAll: boolean) => void} [onEdit] without it, the text is read-only
   */
  constructor(parent, label, onEdit) {
    this.#extensions = [
      lintGutter(),
      lineNumbers(),
      highlightActiveLineGutter(),
      highlightSpecialChars(),
      highlightSelectionMatches(),
      onEdit ? history() : [],
      lineMarks,
      bracketMatching(),
      indentOnInput(),
      syntaxHighlighting(classHighlighter),
      keymap.of(keys),
      EditorState.readOnly.of(!onEdit),
      EditorView.contentAttributes.of({ "aria-label": label }),
      EditorView.updateListener.of(({ docChanged, state, changes, transactions }) => {
        let kept = 0;
        changes.iterGaps((_from, _to, length) => (kept += length));
        if (docChanged && !transactions.some((each) => each.annotation(isShown))) onEdit?.(state.doc.toString(), kept <= 1);
        // No editor can be updated from within this update.
        const line = state.doc.lineAt(state.selection.main.head).number - 1;
        if (transactions.some((each) => each.isUserEvent("select"))) queueMicrotask(() => this.onCursor(line));
      }),
      // The page opens a dropped file, which the editor would otherwise paste.
      EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
    ];
    this.#view = new EditorView({ parent });
  }

  /**
   * Starts afresh with another text.
   * @param {string} doc
   * @param {string} language
   */
  open(doc, language) {
    this.#view.setState(EditorState.create({ doc, extensions: [this.#extensions, this.#language.of(languages[language])] }));
  }

  /**
   * Shows a newer text, without calling `onEdit`. The scroll position and the undo history stay.
   * @param {string} doc
   * @param {string} language
   */
  show(doc, language) {
    const { state } = this.#view;
    const [old, text] = [state.doc.toString(), state.toText(doc).toString()];
    if (this.#language.get(state) !== languages[language]) this.#view.dispatch({ effects: this.#language.reconfigure(languages[language]) });
    if (old === text) return;
    const shorter = Math.min(old.length, text.length);
    let [from, tail] = [0, 0];
    while (from < shorter && old[from] === text[from]) from++;
    while (tail < shorter - from && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
    const changes = { from, to: old.length - tail, insert: text.slice(from, text.length - tail) };
    this.#view.dispatch({ changes, annotations: isShown.of(true) });
  }

  /**
   * @param {number[]} lines from 0
   * @param {boolean} scrolls whether to bring the first into view
   */
  markLines(lines, scrolls) {
    const { doc } = this.#view.state;
    const starts = [...new Set(lines)].filter((line) => line < doc.lines).map((line) => doc.line(line + 1).from).sort((a, b) => a - b);
    const scroll = scrolls && starts.length > 0 ? [EditorView.scrollIntoView(starts[0], { yMargin: 60 })] : [];
    this.#view.dispatch({ effects: [setMarks.of(Decoration.set(starts.map((start) => markedLine.range(start)))), ...scroll] });
  }

  /** @param {Diagnostic[]} diagnostics */
  mark(diagnostics) {
    const marks = diagnostics.map((d) => ({ ...this.#rangeOf(d), message: d.message, severity: d.severity === "note" ? /** @type {const} */ ("info") : d.severity }));
    this.#view.dispatch(setDiagnostics(this.#view.state, marks));
  }

  /** @param {Diagnostic} diagnostic */
  goTo(diagnostic) {
    const { from } = this.#rangeOf(diagnostic);
    this.#view.dispatch({ selection: { anchor: from }, effects: EditorView.scrollIntoView(from, { y: "center" }) });
    this.#view.focus();
  }

  /**
   * Covers the word at a diagnostic's column, which counts UTF-8 bytes.
   * @param {Diagnostic} diagnostic
   */
  #rangeOf({ line = 1, column = 1 }) {
    const { doc } = this.#view.state;
    const { from, text } = doc.line(Math.min(line, doc.lines));
    const start = new TextDecoder().decode(new TextEncoder().encode(text).subarray(0, column - 1)).length;
    const [word] = /^("[^"]*"|[%@!#]?[-\w$.]+|.?)/u.exec(text.slice(start)) ?? [""];
    return { from: from + start, to: from + start + word.length };
  }
}
