// Marks the lines of the source and of its outputs that belong to the line under the cursor.

/** @import { SourceMap } from "gpulower" */
/** @import { Editor } from "./editor.js" */

import { decode } from "@jridgewell/sourcemap-codec";

/** @typedef {number[][]} Origins for each line of an output, those of the source that it comes from. All count from 0. */

/**
 * @param {SourceMap | undefined} map
 * @param {string} filename
 * @returns {Origins}
 */
export function originsOf(map, filename) {
  const file = map?.sources.indexOf(filename);
  return decode(map?.mappings ?? "").map((segments) => segments.filter(([, source]) => source === file).map(([, , line = 0]) => line));
}

export class LineLinks {
  #source;
  /** @type {Map<Editor, Origins>} */
  #outputs = new Map();
  /** @type {number[]} */
  #lines = [];

  /** @param {Editor} source */
  constructor(source) {
    this.#source = source;
    source.onCursor = (line) => this.#mark([line], source);
  }

  /**
   * Takes the origins of the text that an editor has just been given.
   * @param {Editor} editor
   * @param {Origins} origins
   */
  link(editor, origins) {
    this.#outputs.set(editor, origins);
    editor.onCursor = (line) => this.#mark(this.#outputs.get(editor)?.[line] ?? [], editor);
    this.#markOutput(editor, false);
  }

  /** The source has changed, so its lines are no longer those of the outputs. */
  unlink() {
    for (const editor of this.#outputs.keys()) this.#outputs.set(editor, []);
    this.#lines = [];
  }

  /** Follows a change, once the editors can be updated. */
  clearMarks() {
    for (const editor of [this.#source, ...this.#outputs.keys()]) editor.markLines([], false);
  }

  /**
   * @param {number[]} lines of the source
   * @param {Editor} clicked does not scroll
   */
  #mark(lines, clicked) {
    this.#lines = lines;
    const counts = [...this.#outputs.keys()].map((editor) => this.#markOutput(editor, editor !== clicked));
    this.#source.markLines(counts.some(Boolean) ? lines : [], clicked !== this.#source);
  }

  /**
   * @param {Editor} editor
   * @param {boolean} scrolls
   */
  #markOutput(editor, scrolls) {
    const origins = this.#outputs.get(editor) ?? [];
    const marked = [...origins.keys()].filter((line) => origins[line].some((origin) => this.#lines.includes(origin)));
    editor.markLines(marked, scrolls);
    return marked.length;
  }
}
