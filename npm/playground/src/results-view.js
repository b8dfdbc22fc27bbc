/** @import { RunResult } from "gpulower" */
/** @import { Execution } from "./engine.js" */
/** @import { JobResource } from "./job.js" */

import { count, fill, h, quiet, table } from "./dom.js";
import { formats, readValues, resourcesOf } from "./job.js";

/** A buffer is shown this many bytes at a time. */
const pageBytes = 2048;

const readOnlyKinds = ["Buffer", "StructuredBuffer", "ByteAddressBuffer", "ConstantBuffer"];

/**
 * @param {boolean} good
 * @param {string} text
 */
const verdict = (good, text) => h("p", { className: good ? "verdict good" : "verdict bad" }, text);

/**
 * @param {HTMLElement} parent
 * @param {string} job
 * @param {Execution} execution
 */
export function showResults(parent, job, { result, diagnostics, subject, checked, change }) {
  if (!result) return fill(parent, verdict(false, `The run failed: ${diagnostics.at(-1)?.message}`));
  const isInput = (/** @type {JobResource} */ { kind = "" }) => readOnlyKinds.includes(kind);
  const resources = resourcesOf(job).sort((a, b) => Number(isInput(a)) - Number(isInput(b)));
  fill(
    parent,
    verdict(true, `Ran ${subject} on the CPU.`),
    checked !== undefined && verdict(!change, change?.message ?? `The results are the same after each of ${count(checked, "pass", "passes")}.`),
    result.mismatches?.map((mismatch) => verdict(false, mismatch)),
    result.output && [h("h2", {}, "Printed"), h("pre", {}, result.output)],
    resources.flatMap((resource) => buffersOf(resource, result, !isInput(resource))),
    resources.length === 0 && quiet("The job has no buffers."),
  );
}

/**
 * @param {JobResource} resource
 * @param {RunResult} result
 * @param {boolean} open
 */
function buffersOf({ name, format = "UInt32", channels = 1 }, { buffers, counters }, open) {
  return (buffers[name] ?? []).map((hex, at, all) => {
    const title = all.length > 1 ? `${name}[${at}]` : name;
    const counter = counters[name]?.[at];
    const facts = ` ${count(hex.length / 2, "byte")}${counter === undefined ? "" : `, counter ${counter}`}`;
    const body = h("div", { className: "values" });
    const select = h("select", { ariaLabel: `Format of ${title}` }, formats.map((choice) => h("option", { selected: choice === format }, choice)));
    let shown = pageBytes;
    const draw = () => {
      const rest = hex.length / 2 - shown;
      const more = rest > 0 && h("button", { onclick: () => ((shown *= 4), draw()) }, `Show more (${count(rest, "byte")} left)`);
      fill(body, valueTable(readValues(hex.slice(0, 2 * shown), select.value), channels), more);
    };
    select.onchange = draw;
    const summary = h("summary", {}, h("code", {}, title), h("span", { className: "quiet" }, facts));
    return h("details", { className: "buffer", open: open && at < 8, ontoggle: draw }, summary, select, body);
  });
}

/**
 * Gives each vector a row. Scalars stand eight to a row.
 * @param {string[]} values
 * @param {number} channels
 */
function valueTable(values, channels) {
  const headings = channels > 1 ? [..."xyzw"].slice(0, channels) : Array.from(values.slice(0, 8), (_, i) => `+${i}`);
  const rows = [];
  for (let at = 0; at < values.length; at += headings.length) rows.push([String(at / channels), ...values.slice(at, at + headings.length)]);
  return table(["index", ...headings], rows);
}
