// A GPU cannot be interrupted, so the loops of what the canvas draws count their iterations, and end at a bound.

/** @import { Resource, Result } from "gpulower" */

export const maxIterations = 100_000;

/**
 * The word that a pixel sets when it has reached the bound. The others then end their loops too.
 * @type {Resource}
 */
export const overrunFlag = {
  name: "<overrun>",
  kind: "RWByteAddressBuffer",
  space: 0,
  binding: 899,
  count: 1,
  layout: { buffer: { type: "storage", minBindingSize: 4 } },
};

const counter = `var<private> gpulower_fuel = ${maxIterations}u;`;

const inPixelShader = `${counter}
@group(${overrunFlag.space}) @binding(${overrunFlag.binding}) var<storage, read_write> gpulower_overrun: atomic<u32>;
fn gpulower_must_end() -> bool {
  if gpulower_fuel == 0u { atomicStore(&gpulower_overrun, 1u); return true; }
  gpulower_fuel--;
  if gpulower_fuel % 64u == 0u && atomicLoad(&gpulower_overrun) != 0u { gpulower_fuel = 0u; }
  return false;
}`;

// A vertex shader cannot write a buffer.
const inVertexShader = `${counter}
fn gpulower_must_end() -> bool {
  if gpulower_fuel == 0u { return true; }
  gpulower_fuel--;
  return false;
}`;

/**
 * Every line keeps its number, so the source map still holds.
 * @param {Result} shader
 * @returns {Result}
 */
export function withBoundedLoops(shader) {
  const { wgsl = "", entries, resources } = shader;
  // Only the entry point, which comes last, has the user's loops.
  const start = wgsl.search(/^@(fragment|vertex)\b/m);
  const entry = wgsl.slice(start);
  const result = /\) -> (\w+) \{$/m.exec(entry)?.[1];
  const bounded = entry.replace(/\bloop \{$/gm, `$& if gpulower_must_end() { return${result ? ` ${result}()` : ""}; }`);
  if (bounded === entry) return shader;
  const isPixel = entries[0].stage === "pixel";
  return {
    ...shader,
    wgsl: `diagnostic(off, derivative_uniformity); ${wgsl.slice(0, start)}${bounded}${isPixel ? inPixelShader : inVertexShader}`,
    resources: isPixel ? [...resources, overrunFlag] : resources,
  };
}
