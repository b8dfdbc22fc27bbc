// The layouts of vertex buffers.

/** @import { Variable } from "../../gpulower.js" */
/** @import * as api from "../../webgpu.js" */

import { fault } from "../error.js";
import { listOf, located, semanticOf, shapeOf, stageOf } from "./stages.js";

/** @param {GPUVertexFormat} format */
function bytesOf(format) {
  const [, bits, lanes = 1] = /(8|16|32)(?:x([2-4]))?(?:-bgra)?$/.exec(format) ?? [];
  return bits ? (Number(bits) / 8) * Number(lanes) : 4;
}

/**
 * Each input as 32-bit numbers.
 * @param {Variable} input
 */
function plainAttribute(input) {
  const { kind, lanes } = shapeOf(input);
  return { shaderLocation: Number(input.location), format: /** @type {GPUVertexFormat} */ (`${kind}32${lanes > 1 ? `x${lanes}` : ""}`) };
}

/**
 * Puts an attribute without an offset behind the one before it, and drops one that the shader does not read.
 * @param {api.VertexBuffer} buffer
 * @param {Variable[]} inputs
 * @returns {GPUVertexBufferLayout}
 */
function layOut({ attributes, arrayStride, stepMode }, inputs) {
  let [next, end] = [0, 0];
  const placed = [...attributes].flatMap((attribute) => {
    const { format } = attribute;
    const alignment = Math.min(bytesOf(format), 4);
    const offset = attribute.offset ?? Math.ceil(next / alignment) * alignment;
    next = offset + bytesOf(format);
    end = Math.max(end, next);
    const shaderLocation =
      "semantic" in attribute ? inputs.find((input) => semanticOf(input) === semanticOf(attribute))?.location : attribute.shaderLocation;
    return shaderLocation === undefined ? [] : [{ shaderLocation, format, offset }];
  });
  return { arrayStride: arrayStride ?? Math.ceil(end / 4) * 4, attributes: placed, ...(stepMode && { stepMode }) };
}

/** @type {typeof api.vertexLayouts} */
export function vertexLayouts(shaders, buffers) {
  const inputs = located(listOf(shaders).find((shader) => stageOf(shader) === "vertex")?.entries[0].inputs ?? []);
  const given = buffers ?? (inputs.length > 0 ? [{ attributes: inputs.map(plainAttribute) }] : []);
  const layouts = given.map((buffer) => buffer && layOut(buffer, inputs));
  const locations = layouts.flatMap((layout) => [...(layout?.attributes ?? [])].map(({ shaderLocation }) => shaderLocation));
  const missing = inputs.find(({ location }) => !locations.includes(Number(location)));
  if (missing) throw fault("usage", `the vertex shader reads ${missing.semantic} at location ${missing.location}, which no buffer has`);
  return layouts;
}
