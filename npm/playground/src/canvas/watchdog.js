// A GPU cannot be interrupted, so the loops of what the canvas draws count their iterations, and end at a bound.

/** @import { Resource, Result } from "gpulower" */

const maxIterations = 100_000;
const overrunBits = { pixel: 1, vertex: 2 };

/**
 * The word that tells which stage has reached the bound. Once it is set, all pixels end their loops.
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
const flag = `@group(${overrunFlag.space}) @binding(${overrunFlag.binding}) var<storage, read_write> gpulower_overrun: atomic<u32>;`;

const inPixelShader = `${counter}
${flag}
fn gpulower_must_end() -> bool {
  if gpulower_fuel == 0u { atomicOr(&gpulower_overrun, ${overrunBits.pixel}u); return true; }
  gpulower_fuel--;
  if gpulower_fuel % 64u == 0u && atomicLoad(&gpulower_overrun) != 0u { gpulower_fuel = 0u; }
  return false;
}`;

const inVertexShader = `${counter}
fn gpulower_must_end() -> bool {
  if gpulower_fuel == 0u { return true; }
  gpulower_fuel--;
  return false;
}`;

const loopStart = /\bloop \{$/gm;

/**
 * Parts the WGSL before its entry point, which comes last, and alone has the user's loops. It gives undefined if there are none.
 * @param {Result} shader
 */
function partsOf({ wgsl = "" }) {
  const start = wgsl.search(/^@(fragment|vertex)\b/m);
  const entry = wgsl.slice(start);
  if (!entry.match(loopStart)) return undefined;
  return { head: `diagnostic(off, derivative_uniformity); ${wgsl.slice(0, start)}`, entry, result: /\) -> (\w+) \{$/m.exec(entry)?.[1] };
}

/**
 * @param {string} entry
 * @param {string} value what the entry returns at the bound
 */
const bounded = (entry, value) => entry.replace(loopStart, `$& if gpulower_must_end() { return ${value}; }`);

/**
 * Every line keeps its number, so the source map still holds.
 * @param {Result} shader
 * @returns {Result}
 */
export function withBoundedLoops(shader) {
  const parts = partsOf(shader);
  if (!parts) return shader;
  const { head, entry, result } = parts;
  const isPixel = shader.entries[0].stage === "pixel";
  return {
    ...shader,
    wgsl: head + bounded(entry, result ? `${result}()` : "") + (isPixel ? inPixelShader : inVertexShader),
    resources: isPixel ? [...shader.resources, overrunFlag] : shader.resources,
  };
}

/**
 * A vertex shader cannot write a buffer. So these stages, drawn as points, put only the vertices that reach the bound in view,
 * and set the flag for them. A shader without loops needs none.
 * @param {Result} vertex
 * @returns {{ vertex: Result, pixel: Result } | undefined}
 */
export function probeFor(vertex) {
  const parts = partsOf(vertex);
  if (!parts) return undefined;
  const { head, entry, result } = parts;
  const position = /@builtin\(position\).* (\w+):/.exec(head)?.[1];
  const point = `fn gpulower_point(x: f32) -> ${result} { var point: ${result}; point.${position} = vec4f(x, 0, 0, 1); return point; }`;
  const outOfView = entry.replace(/\breturn \w+;/g, "return gpulower_point(2);");
  return {
    vertex: { ...vertex, wgsl: head + bounded(outOfView, "gpulower_point(0)") + inVertexShader + point },
    pixel: {
      ...vertex,
      wgsl: `${flag} @fragment fn probe() { atomicOr(&gpulower_overrun, ${overrunBits.vertex}u); }`,
      entries: [{ name: "probe", stage: "pixel", inputs: [], outputs: [] }],
      resources: [overrunFlag],
      specConstants: [],
    },
  };
}

/**
 * Fails if the flag is set.
 * @param {number} bits
 */
export function refuseOverrun(bits) {
  if (bits === 0) return;
  const stage = bits & overrunBits.vertex ? "vertex" : "pixel";
  throw new Error(`a ${stage} ran its loops more than ${maxIterations.toLocaleString("en")} times; one of them may never end`);
}
