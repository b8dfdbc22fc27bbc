// Which pipeline serves an input, and how the user's passes relate to it.

/** @import { Pipeline } from "gpulower" */

/** @param {string} ir */
const tripleOf = (ir) => /^\s*target triple\s*=\s*"(.*)"/m.exec(ir)?.[1] ?? "";

/** @param {string} ir */
const isFromHLSL = (ir) => ir.includes('!"InterfaceIsDeclared"');

/**
 * Clang's DirectX IR lacks its semantics.
 * @param {string} ir
 */
export const needsSignature = (ir) => /^dxil.*-(vertex|pixel)$/.test(tripleOf(ir)) && !isFromHLSL(ir);

/**
 * A failure does not name its pipeline, so this repeats the documented choice.
 * @param {string | undefined} ir undefined for HLSL
 * @param {string} output
 */
export function pipelineName(ir, output) {
  if (ir === undefined || (isFromHLSL(ir) && tripleOf(ir) !== "dxil-ms-dx")) return `hlsl-to-${output || "dxil"}`;
  const triple = tripleOf(ir);
  if (triple === "dxil-ms-dx") return output === "dxil" ? "dxil" : `dxil-to-${output || "spirv"}`;
  if (triple.startsWith("dxil")) return output && output !== "dxil" ? `directx-to-${output}` : "directx";
  if (/^spirv.*-vulkan/.test(triple)) return output === "wgsl" ? "vulkan-to-wgsl" : "vulkan";
  if (/^!IGCMetadata\b/m.test(ir)) return "intel";
  return triple.startsWith("spir") ? "opencl" : undefined;
}

/**
 * Such a pipeline runs only when its format is asked for.
 * @param {Pipeline | undefined} pipeline
 */
export const isChosenByFormat = (pipeline) => pipeline?.name === "dxil" || Boolean(pipeline?.name.includes("-to-"));

/** @param {string} spec */
export const passName = (spec) => (spec.startsWith("print<") ? spec : spec.split("<")[0]);

/**
 * @param {string[]} a
 * @param {string[]} b
 */
export const areSame = (a, b) => a.join() === b.join();

/**
 * Reports whether a download, which takes the whole pipeline, has other passes than these, or another order.
 * @param {string[]} passes
 * @param {Pipeline} pipeline
 */
export const differsFrom = (passes, pipeline) => passes.length > 0 && !areSame(passes.map(passName), pipeline.passes.map(passName));
