// The forms in which link takes its shaders.

/** @import { Shader } from "../gpulower.js" */

import { fault } from "./error.js";
import { shaderBytes, textOrBytes } from "./input.js";

/**
 * Gives the list that the module takes, with bytes for each input.
 * @param {any} stages one input or shader, a list of them, or an object with one for each stage
 * @returns {(Shader & { input: Uint8Array })[]}
 */
export function shaderList(stages) {
  if (Array.isArray(stages)) return stages.map(asShader);
  if (typeof stages !== "object" || stages === null || textOrBytes(stages) || "input" in stages) return [asShader(stages)];
  return Object.entries(stages).flatMap(([stage, shader]) => (shader === undefined ? [] : [{ ...asShader(shader), stage }]));
}

/** @param {any} shader */
function asShader(shader) {
  const input = textOrBytes(shader);
  if (input) return { input };
  if (shader?.input === undefined) throw fault("usage", "a stage must be a string, bytes, or an object with an input");
  return { ...shader, input: shaderBytes(shader.input) };
}
