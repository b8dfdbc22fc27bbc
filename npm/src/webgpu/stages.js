// The stages of a pipeline, and their variables.

/** @import { Result, Variable } from "../../gpulower.js" */
/** @import * as api from "../../webgpu.js" */

import { fault } from "../error.js";

/** @typedef {{ compute?: Result, vertex?: Result, pixel?: Result }} Stages */

/** @param {Result} shader */
export const stageOf = (shader) => shader.entries[0].stage;

/** @param {Variable[]} variables */
export const located = (variables) => variables.filter((variable) => variable.location !== undefined);

/**
 * Spells a semantic as HLSL compares it: without case, and a missing index is 0.
 * @param {{ semantic: string }} variable
 */
export const semanticOf = ({ semantic }) => semantic.toUpperCase().replace(/(?<!\d)$/, "0");

/**
 * Takes an HLSL type such as "uint3" apart.
 * @param {Variable} variable
 */
export function shapeOf({ hlslType = "float4" }) {
  const kind = hlslType.startsWith("uint") ? "uint" : hlslType.startsWith("int") ? "sint" : "float";
  return { kind, lanes: Number(/[2-4]$/.exec(hlslType)?.[0] ?? 1), isHalf: hlslType.startsWith("half") };
}

/**
 * @param {api.Shaders} shaders
 * @returns {Result[]}
 */
export function listOf(shaders) {
  const { vertex, pixel, compute } = /** @type {Stages} */ (shaders ?? {});
  const list = shaders && "entries" in shaders ? [shaders] : [vertex, pixel, compute].filter((shader) => shader !== undefined && shader !== null);
  if (list.length === 0 || list.some((shader) => typeof shader.wgsl !== "string")) {
    throw fault("usage", 'a shader must be the result of lower() or link() with { emit: "wgsl" }');
  }
  return list;
}
