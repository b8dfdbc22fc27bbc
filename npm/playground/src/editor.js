/** @import { Diagnostic } from "gpulower" */

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, indentOnInput, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { highlightSelectionMatches, searchKeymap } from "@codemirror/search";
import { Compartment, EditorState } from "@codemirror/state";
import { EditorView, highlightActiveLineGutter, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { languages } from "./languages.js";

// Tab is left to move the focus, and Ctrl+Enter to run.
const keys = [...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"), ...historyKeymap, ...searchKeymap, ...lintKeymap];

export class Editor {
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
      history(),
      bracketMatching(),
      indentOnInput(),
      syntaxHighlighting(classHighlighter),
      keymap.of(keys),
      EditorState.readOnly.of(!onEdit),
      EditorView.contentAttributes.of({ "aria-label": label }),
      EditorView.updateListener.of(({ docChanged, state, changes }) => {
        let kept = 0;
        changes.iterGaps((_from, _to, length) => (kept += length));
        if (docChanged) onEdit?.(state.doc.toString(), kept <= 1);
      }),
      // The page opens a dropped file, which the editor would otherwise paste.
      EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
    ];
    this.#view = new EditorView({ parent });
  }

  /**
   * Shows a text, without calling `onEdit`.
   * @param {string} doc
   * @param {string} language
   */
  show(doc, language) {
    const { state } = this.#view;
    const shown = this.#language.get(state);
    if (!shown || !state.toText(doc).eq(state.doc)) {
      this.#view.setState(EditorState.create({ doc, extensions: [this.#extensions, this.#language.of(languages[language])] }));
    } else if (shown !== languages[language]) {
      // This keeps the undo history.
      this.#view.dispatch({ effects: this.#language.reconfigure(languages[language]) });
    }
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
