// Each pass with its time and its diff.

/** @import { Info, Step } from "gpulower" */
/** @import { Line } from "./diff.js" */

import { diffLines, foldLines } from "./diff.js";
import { count, fill, h, quiet } from "./dom.js";
import { highlight } from "./languages.js";

/** IR longer than this is compared only when its pass is opened. */
const eagerLength = 50_000;
const linesAtOnce = 400;

/** @param {Step[]} steps */
export const timeOf = (steps) => `${steps.reduce((sum, step) => sum + step.milliseconds, 0).toFixed(1)} ms`;

/** @param {string} text */
const lineCount = (text) => text.split("\n").length;

export class TraceView {
  #parent;
  #descriptions;
  /**
   * Which passes the user opened or closed, kept from one edit to the next.
   * @type {Map<string, boolean>}
   */
  #open = new Map();

  /**
   * @param {HTMLElement} parent
   * @param {Info[]} passes
   */
  constructor(parent, passes) {
    this.#parent = parent;
    this.#descriptions = new Map(passes.map(({ name, description }) => [name, description]));
  }

  /**
   * @param {Step[]} trace
   * @param {string | undefined} failedPass
   * @param {boolean} ignoreRenumbering
   */
  show([input, ...steps], failedPass, ignoreRenumbering) {
    const rows = [];
    /** @type {Step[]} */
    let unchanged = [];
    let ir = input?.ir ?? "";
    // Early passes often just relabel. The first to add or remove lines says more.
    const inputLines = lineCount(ir);
    const first = steps.find((step) => step.ir && lineCount(step.ir) !== inputLines) ?? steps.find((step) => step.changed);
    for (const [at, step] of steps.entries()) {
      if (step.changed) {
        const [before, after] = [ir, (ir = step.ir ?? "")];
        const open = this.#open.get(step.pass + at) ?? step === first;
        rows.push(this.#changedRow(step, at, open, after.length < eagerLength, () => diffLines(before, after, ignoreRenumbering)));
      } else if (unchanged.push(step) && steps[at + 1]?.changed !== false) {
        rows.push(this.#unchangedRow(unchanged));
        unchanged = [];
      }
    }
    if (failedPass) rows.push(h("p", { className: "failed" }, h("code", {}, failedPass), " failed"));
    const { scrollTop } = this.#parent;
    fill(this.#parent, rows.length ? rows : quiet("No pass ran: finished DXIL has nothing left to lower."));
    this.#parent.scrollTop = scrollTop;
  }

  /**
   * @param {Step} step
   * @param {number} at
   * @param {boolean} open
   * @param {boolean} eager
   * @param {() => Line[]} compare
   */
  #changedRow(step, at, open, eager, compare) {
    const size = h("span", { className: "size" });
    const body = h("div", { className: "diff" });
    const summary = h("summary", {}, h("code", {}, step.pass), this.#describe(step), size, h("span", { className: "time" }, timeOf([step])));
    const row = h("details", { className: "pass", open }, summary, body);
    /** @type {Line[] | undefined} */
    let lines;
    const draw = () => {
      if (!row.open && !eager) return;
      lines ??= compare();
      const total = (/** @type {string} */ wanted) => lines?.filter(({ kind }) => kind === wanted).length;
      fill(size, h("ins", {}, `+${total("added")}`), " ", h("del", {}, `−${total("removed")}`));
      if (row.open && !body.hasChildNodes()) fill(body, diffRows(lines));
    };
    summary.onclick = () => this.#open.set(step.pass + at, !row.open);
    row.ontoggle = draw;
    draw();
    return row;
  }

  /** @param {Step[]} steps */
  #unchangedRow(steps) {
    const names = h("span", { className: "about" }, steps.map(({ pass }) => pass).join(", "));
    const summary = h("summary", {}, `${steps.length} unchanged`, names, h("span", { className: "time" }, timeOf(steps)));
    const rows = steps.map((step) => h("p", {}, h("code", {}, step.pass), this.#describe(step), h("span", { className: "time" }, timeOf([step]))));
    return h("details", { className: "pass unchanged" }, summary, rows);
  }

  /** @param {Step} step */
  #describe({ pass }) {
    const description = this.#descriptions.get(pass) ?? "";
    return h("span", { className: "about", title: description }, description);
  }
}

/**
 * @param {Line[]} lines
 * @returns {HTMLElement[]}
 */
function diffRows(lines) {
  /** @type {HTMLElement[]} */
  const rows = [];
  let next = 0;
  for (const run of foldLines(lines)) {
    const room = linesAtOnce - rows.length;
    const folded = run.folded && run.lines.length > 1;
    rows.push(...(folded ? [more(count(run.lines.length, "unchanged line"), () => plainRows(run.lines))] : run.lines.slice(0, room).map(lineRow)));
    next += folded ? run.lines.length : Math.min(room, run.lines.length);
    if (rows.length >= linesAtOnce && next < lines.length) return [...rows, more(count(lines.length - next, "more line"), () => diffRows(lines.slice(next)))];
  }
  return rows;
}

/**
 * @param {Line[]} lines
 * @returns {HTMLElement[]}
 */
function plainRows(lines) {
  const rest = lines.slice(linesAtOnce);
  return [...lines.slice(0, linesAtOnce).map(lineRow), ...(rest.length ? [more(count(rest.length, "unchanged line"), () => plainRows(rest))] : [])];
}

/** @param {Line} line */
function lineRow({ kind, text, edit: [from, to] = [0, 0] }) {
  const tag = kind === "same" ? "div" : kind === "added" ? "ins" : "del";
  return h(tag, {}, highlight(text, 0, from), from < to && h("mark", {}, highlight(text, from, to)), highlight(text, to, text.length));
}

/**
 * A button that gives way to the rows that it stands for.
 * @param {string} label
 * @param {() => HTMLElement[]} makeRows
 */
function more(label, makeRows) {
  const button = h("button", {}, `⋯ ${label}`);
  button.onclick = () => {
    const rows = makeRows();
    button.replaceWith(...rows);
    rows[0].tabIndex = -1;
    rows[0].focus({ preventScroll: true });
  };
  return button;
}
