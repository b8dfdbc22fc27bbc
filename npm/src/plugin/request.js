// What an import asks for: a file, and in its query the stages and defines of a pipeline.

/** @import { PipelineChoice } from "../../plugin.js" */

import { dirname } from "node:path";
import { fault } from "../error.js";
import { absolutePath } from "./paths.js";

export const shaderImport = /^[^?\0]*\.(hlsl|dxil)(\?|$)/;

const stageNames = /** @type {const} */ (["vertex", "pixel", "compute"]);
/** These ask Vite, or another plugin, for the file itself. */
const assetKeys = ["raw", "url", "inline", "no-inline"];
/** Vite adds these to a query. */
const viteKeys = ["import", "t", "v"];

/**
 * Takes the ID of a module apart. It gives undefined for one that is not this plugin's.
 * @param {string} id
 */
export function parseRequest(id) {
  if (!shaderImport.test(id)) return undefined;
  const [file] = id.split("?");
  const query = id.slice(file.length);
  // In a define, a plus is no space.
  const parameters = [...new URLSearchParams(query.replaceAll("+", "%2B"))].filter(([key]) => !viteKeys.includes(key));
  if (parameters.some(([key]) => assetKeys.includes(key))) return undefined;
  return { file, query, parameters };
}

/**
 * Reads a query such as ?vertex=Skinned&pixel=Lit&define=FOG&define=LIGHTS=4.
 * @param {[string, string][]} parameters
 * @returns {PipelineChoice}
 */
export function choiceInQuery(parameters) {
  /** @type {PipelineChoice} */
  const choice = {};
  for (const [key, value] of parameters) {
    const stage = stageNames.find((name) => name === key);
    if (stage) {
      choice[stage] = value;
    } else if (key === "define") {
      const [name, ...rest] = value.split("=");
      choice.defines = { ...choice.defines, [name]: rest.length > 0 ? rest.join("=") : "1" };
    } else {
      throw fault("usage", `unknown key "${key}" in the query of a shader; the choices are ${stageNames.join(", ")}, define`);
    }
  }
  return choice;
}

/**
 * Gives the file and entry point of each stage. A shader without a stage stands for all that its file has.
 * @param {string} file the imported one
 * @param {PipelineChoice} choice
 * @returns {{ filename: string, stage?: typeof stageNames[number], entry?: string }[]}
 */
export function shadersOf(file, choice) {
  const shaders = stageNames.flatMap((stage) => {
    const text = choice[stage];
    if (text === undefined) return [];
    const [, path, entry] = /^(.*\.(?:hlsl|dxil))(?::(.*))?$/.exec(text) ?? [text, "", text];
    return [{ stage, filename: path ? absolutePath(dirname(file), path) : file, entry }];
  });
  if (shaders.length === 0) return [{ filename: file }];
  const [{ stage, filename }] = shaders;
  const isOtherHalf = shaders.length === 1 && filename !== file && stage !== "compute";
  return isOtherHalf ? [...shaders, { filename: file, stage: stage === "vertex" ? "pixel" : "vertex" }] : shaders;
}
