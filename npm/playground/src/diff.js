import { diffArrays } from "diff";

/** @typedef {{ kind: "same" | "added" | "removed", text: string, edit?: [number, number] }} Line `edit` is the part that differs from its partner */

/** A diff that needs more edits than this is shown as a replacement of the whole, as its time grows with their square. */
const maxEditLength = 3000;

/**
 * @param {string} before
 * @param {string} after
 * @param {boolean} ignoreRenumbering removing %3 renames every later value, which would bury the real change
 * @returns {Line[]}
 */
export function diffLines(before, after, ignoreRenumbering) {
  const [old, now] = [before, after].map((text) => text.trimEnd().split("\n"));
  const key = (/** @type {string} */ line) => (ignoreRenumbering ? line.replace(/([%!#]|^)\d+/g, "$1").replace(/\s+; preds.*/, "") : line);
  const changes = diffArrays(old.map(key), now.map(key), { maxEditLength }) ?? [
    { removed: true, added: false, count: old.length },
    { removed: false, added: true, count: now.length },
  ];
  if (ignoreRenumbering && !changes.some(({ added, removed }) => added || removed)) return diffLines(before, after, false);

  /** @type {Line[]} */
  const lines = [];
  let [i, j] = [0, 0];
  for (const [at, { added, removed, count }] of changes.entries()) {
    const paired = added && changes[at - 1]?.removed && changes[at - 1].count === count;
    for (let n = 0; n < count; n++) {
      lines.push(removed ? { kind: "removed", text: old[i] } : { kind: added ? "added" : "same", text: now[j] });
      if (paired) markEdit(lines[lines.length - 1 - count], lines[lines.length - 1]);
      if (!added) i++;
      if (!removed) j++;
    }
  }
  return lines;
}

/**
 * Marks the words between the common start and the common end of two lines, if the lines are much alike.
 * @param {Line} removed
 * @param {Line} added
 */
function markEdit(removed, added) {
  const [a, b] = [removed, added].map(({ text }) => text.split(/\b/));
  let [start, end] = [0, 0];
  while (a.length && a.at(-1) === b.at(-1)) end += (a.pop(), b.pop() ?? "").length;
  for (let i = 0; i < a.length && a[i] === b[i]; i++) start += a[i].length;
  if (2 * (start + end) < Math.min(removed.text.length, added.text.length)) return;
  for (const line of [removed, added]) line.edit = [start, line.text.length - end];
}

/**
 * Splits lines into runs to show and runs to fold, which lie far from any change.
 * @param {Line[]} lines
 * @param {number} context
 */
export function foldLines(lines, context = 2) {
  /** @type {{ folded: boolean, lines: Line[] }[]} */
  const runs = [];
  for (const [at, line] of lines.entries()) {
    const folded = lines.slice(Math.max(0, at - context), at + context + 1).every(({ kind }) => kind === "same");
    if (runs.at(-1)?.folded !== folded) runs.push({ folded, lines: [] });
    runs[runs.length - 1].lines.push(line);
  }
  return runs;
}
