/** @import { RunResult } from "gpulower" */
/** @import { Child } from "./dom.js" */
/** @import { Execution } from "./engine.js" */
/** @import { DeviceRun } from "./gpu.js" */
/** @import { JobResource } from "./job.js" */

import { count, fill, h, quiet, table } from "./dom.js";
import { formats, readValues, resourcesOf } from "./job.js";

/** A buffer is shown this many bytes at a time, which is a whole number of rows in any format. */
const pageBytes = 1920;

/** @type {Map<string, { format?: string, page: number, open: boolean }>} how each buffer is shown, from run to run */
const views = new Map();

export const forgetViews = () => views.clear();

/**
 * @param {boolean} good
 * @param {string} text
 */
const verdict = (good, text) => h("p", { className: good ? "verdict good" : "verdict bad" }, text);

/**
 * @param {HTMLElement} parent
 * @param {string} job
 * @param {Execution} execution
 * @param {DeviceRun} [onDevice]
 */
export function showResults(parent, job, { result, diagnostics, subject, checked, change }, onDevice) {
  if (!result) return fill(parent, verdict(false, `Running ${subject} failed: ${diagnostics.at(-1)?.message}`));
  const isInput = (/** @type {JobResource} */ { kind = "" }) => /^(Buffer|Structured|ByteAddress|Constant|Texture)/.test(kind);
  const resources = resourcesOf(job).filter(({ kind = "" }) => !kind.startsWith("Sampler")).sort((a, b) => Number(isInput(a)) - Number(isInput(b)));
  const { scrollTop } = parent;
  fill(
    parent,
    verdict(true, `Ran ${subject} on the CPU.`),
    onDevice && compare(result, onDevice),
    checked !== undefined && verdict(!change, change?.message ?? `The results are the same after each of ${count(checked, "pass", "passes")}.`),
    result.mismatches?.map((mismatch) => verdict(false, mismatch)),
    result.output && [h("h2", {}, "Printed"), h("pre", {}, result.output)],
    resources.flatMap((resource) => buffersOf(resource, result, onDevice?.result?.buffers[resource.name], !isInput(resource))),
    resources.length === 0 && quiet("The job has no buffers."),
  );
  parent.scrollTop = scrollTop;
}

/**
 * @param {RunResult} result
 * @param {DeviceRun} onDevice
 */
function compare({ buffers, counters }, { result, problem = "" }) {
  if (!result) return quiet(problem);
  const differ = (/** @type {unknown[] | undefined} */ a, /** @type {unknown[] | undefined} */ b) => a && b && String(a) !== String(b);
  const names = Object.keys(buffers).filter((name) => differ(buffers[name], result.buffers[name]) || differ(counters[name], result.counters[name]));
  return verdict(names.length === 0, names.length === 0 ? "WebGPU gives the same bytes." : `WebGPU differs in ${names.join(", ")}. Its values are marked.`);
}

/**
 * @param {JobResource} resource
 * @param {RunResult} result
 * @param {string[] | undefined} fromDevice
 * @param {boolean} open
 */
function buffersOf({ name, format = "UInt32", channels = 1 }, { buffers, counters }, fromDevice, open) {
  return (buffers[name] ?? []).map((hex, at, all) => {
    const title = all.length > 1 ? `${name}[${at}]` : name;
    const view = views.get(title) ?? { page: 0, open: open && at < 8 };
    views.set(title, view);
    const counter = counters[name]?.[at];
    const facts = ` ${count(hex.length / 2, "byte")}${counter === undefined ? "" : `, counter ${counter}`}`;
    const body = h("div", { className: "values" });
    const chosen = view.format ?? format.replace("Depth", "Float");
    const select = h("select", { ariaLabel: `Format of ${title}` }, formats.map((choice) => h("option", { selected: choice === chosen }, choice)));
    const pages = Math.max(1, Math.ceil(hex.length / 2 / pageBytes));
    const pager = h("input", { type: "number", min: 1, max: pages, value: Math.min(view.page + 1, pages) });
    const draw = () => {
      view.page = Math.min(Math.max(Math.floor(pager.valueAsNumber) || 1, 1), pages) - 1;
      const read = (/** @type {string} */ digits) => readValues(digits.slice(2 * view.page * pageBytes, 2 * (view.page + 1) * pageBytes), select.value);
      const theirs = read(fromDevice?.[at] ?? hex);
      const cells = read(hex).map((value, i) => (theirs[i] === value ? value : h("span", {}, value, " ", h("mark", { title: "WebGPU" }, theirs[i]))));
      fill(body, valueTable(cells, channels, (8 * view.page * pageBytes) / Number(/\d+/.exec(select.value) ?? 32)));
    };
    select.onchange = () => ((view.format = select.value), draw());
    pager.oninput = draw;
    if (view.open) draw();
    const summary = h("summary", {}, h("code", {}, title), h("span", { className: "quiet" }, facts));
    const details = h("details", { className: "buffer", open: view.open }, summary, select, pages > 1 && h("label", {}, " Page", pager, `of ${pages}`), body);
    details.ontoggle = () => (view.open = details.open) && draw();
    return details;
  });
}

/**
 * Gives each vector a row. Scalars stand eight to a row.
 * @param {Child[]} values
 * @param {number} channels
 * @param {number} first the index of the first value
 */
function valueTable(values, channels, first) {
  const headings = channels > 1 ? [..."xyzw"].slice(0, channels) : Array.from(values.slice(0, 8), (_, i) => `+${i}`);
  const rows = [];
  for (let at = 0; at < values.length; at += headings.length) rows.push([String((first + at) / channels), ...values.slice(at, at + headings.length)]);
  return table(["index", ...headings], rows);
}
