/** @import { Resource, RunResult } from "gpulower" */
/** @import { Execution } from "./engine.js" */
/** @import { DeviceRun } from "./gpu.js" */
/** @import { JobResource } from "./job.js" */

import { bufferView, differs } from "./buffer-view.js";
import { count, fill, h, quiet } from "./dom.js";
import { parseJob } from "./job.js";
import { formatOf, leastOf } from "./members.js";
import { clampFloats } from "./values.js";

/**
 * @param {boolean} good
 * @param {string} text
 */
const verdict = (good, text) => h("p", { className: good ? "verdict good" : "verdict bad" }, text);

/**
 * @param {HTMLElement} parent
 * @param {string} job
 * @param {Resource[]} declared
 * @param {Execution} execution
 * @param {DeviceRun} [onDevice]
 */
export function showResults(parent, job, declared, { result, diagnostics, subject, checked, change }, onDevice) {
  if (!result) return fill(parent, verdict(false, `Running ${subject} failed: ${diagnostics.at(-1)?.message}`));
  const buffers = parseJob(job).resources.flatMap((given) => buffersOf(given, declared, result, onDevice?.result));
  const { scrollTop } = parent;
  fill(
    parent,
    verdict(true, `Ran ${subject} on the CPU.`),
    onDevice && compare(buffers, onDevice),
    checked !== undefined && verdict(!change, change?.message ?? `The results are the same after each of ${count(checked, "pass", "passes")}.`),
    result.mismatches?.map((mismatch) => verdict(false, mismatch)),
    result.output && [h("h2", {}, "Printed"), h("pre", {}, result.output)],
    buffers.toSorted((a, b) => Number(a.isInput) - Number(b.isInput)).map((buffer, at) => bufferView(buffer, !buffer.isInput && at < 8)),
    buffers.length === 0 && quiet("The job has no buffers."),
  );
  parent.scrollTop = scrollTop;
}

/**
 * @param {JobResource} given
 * @param {Resource[]} declared
 * @param {RunResult} result
 * @param {DeviceRun["result"]} fromDevice
 * @returns {import("./buffer-view.js").Buffer[]}
 */
function buffersOf({ name, kind, format, channels = 1 }, declared, { buffers, counters }, fromDevice) {
  const resource = declared.find((each) => each.name === name && each.kind !== "Counter");
  // A job has no normalized formats, so the CPU keeps whatever is stored.
  const least = resource?.kind.startsWith("RW") && format === "Float32" ? leastOf(resource) : undefined;
  const stored = (/** @type {string} */ hex) => (least === undefined ? hex : clampFloats(hex, least));
  return (Object.hasOwn(buffers, name) ? buffers[name] : []).map((hex, at, all) => ({
    title: all.length > 1 ? `${name}[${at}]` : name,
    note: least === undefined ? undefined : `clamped to [${least}, 1] after the run`,
    hex: stored(hex),
    deviceHex: stored(fromDevice?.buffers[name]?.[at] ?? hex),
    counter: counters[name]?.[at],
    deviceCounter: fromDevice?.counters[name]?.[at],
    format: format?.replace("Depth", "Float") ?? (resource?.type && !resource.members ? formatOf(resource) : "UInt32"),
    channels,
    struct: resource?.members && resource.size ? resource : undefined,
    isInput: /^(Buffer|Structured|ByteAddress|Constant|Texture)/.test(kind ?? resource?.kind ?? ""),
  }));
}

/**
 * @param {import("./buffer-view.js").Buffer[]} buffers
 * @param {DeviceRun} onDevice
 */
function compare(buffers, { result, problem = "", caveat }) {
  if (!result) return quiet(problem);
  const titles = buffers.filter(differs).map(({ title }) => title);
  if (titles.length > 0) return [verdict(false, `WebGPU differs in ${titles.join(", ")}. Its values are marked.`), caveat && quiet(caveat)];
  const isExact = buffers.every(({ hex, deviceHex }) => hex === deviceHex);
  return verdict(true, isExact ? "WebGPU gives the same bytes." : "WebGPU gives the same values, but for the rounding of floats.");
}
