// The stage that a lone vertex or pixel shader is drawn with.

/** @import { Variable } from "../../gpulower.js" */

import { located, shapeOf } from "./stages.js";

export const standInPixel = "@fragment fn main() -> @location(0) vec4f { return vec4f(1); }";

/**
 * Declares one location of the stand-in vertex shader, and gives its value.
 * @param {Variable[]} sharers the inputs of the pixel shader there
 */
function standInMember(sharers) {
  const [first] = sharers;
  const { kind, lanes, isHalf } = shapeOf(first);
  const modes = first.interpolation?.split(" ") ?? [];
  const isFlat = kind !== "float" || modes.includes("nointerpolation");
  const sampling = ["sample", "centroid"].filter((mode) => modes.includes(mode)).slice(0, 1);
  const interpolation = isFlat ? "flat" : [modes.includes("noperspective") ? "linear" : "perspective", ...sampling].join(", ");
  const head = `@location(${first.location}) @interpolate(${interpolation}) member${first.location}`;
  const floats = ["0.0", "0.0", "0.0", "0.0"];
  for (const input of sharers.filter((sharer) => shapeOf(sharer).kind === "float")) {
    const count = shapeOf(input).lanes;
    floats.splice(input.component ?? 0, count, ...["uv.x", "uv.y", "0.0", "1.0"].slice(0, count));
  }
  if (first.packed) {
    const type = isFlat ? "vec4u" : "vec4f";
    return { declaration: `${head}: ${type},`, value: `bitcast<${type}>(vec4f(${floats})),` };
  }
  const scalar = isHalf ? "f16" : `${kind === "sint" ? "i" : kind[0]}32`;
  const type = lanes > 1 ? `vec${lanes}<${scalar}>` : scalar;
  return { declaration: `${head}: ${type},`, value: `${type}(vec4f(${floats}).${"xyzw".slice(0, lanes)}),` };
}

/**
 * A vertex shader that covers the target with one triangle. Each float input of the pixel shader runs
 * from (0, 0) at the top left to (1, 1), with 0 and 1 in its further lanes. Integers are 0.
 * @param {Variable[]} inputs
 */
export function standInVertex(inputs) {
  const locations = new Set(located(inputs).map((input) => input.location));
  const members = [...locations].map((location) => standInMember(inputs.filter((input) => input.location === location)));
  return `${located(inputs).some((input) => shapeOf(input).isHalf && !input.packed) ? "enable f16;" : ""}
    struct Output { @builtin(position) position: vec4f, ${members.map((member) => member.declaration).join(" ")} }
    @vertex fn main(@builtin(vertex_index) index: u32) -> Output {
      let uv = vec2f(f32(index & 1u), f32(index >> 1u)) * 2;
      return Output(vec4f(2 * uv.x - 1, 1 - 2 * uv.y, 0, 1), ${members.map((member) => member.value).join(" ")});
    }`;
}
