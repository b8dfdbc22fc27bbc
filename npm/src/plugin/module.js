// Writes the JavaScript that stands for a shader file.

/** @import { WGSLLinked, WGSLResult } from "../../gpulower.js" */
/** @import { Pipelines } from "./compile.js" */

import { isAbsolute } from "node:path";
import { buffersByName } from "./names.js";
import { relativePath } from "./paths.js";

/**
 * @param {Pipelines} pipelines
 * @param {string} root
 */
export function moduleText(pipelines, root) {
  const lines = [...pipelines].flatMap(([name, linked], i) => [
    // In an object literal, a key "__proto__" would set the prototype.
    `const pipeline${i} = /* @__PURE__ */ JSON.parse(${JSON.stringify(JSON.stringify(forPage(linked, root)))});`,
    `export { pipeline${i} as ${name} };`,
  ]);
  return `${lines.join("\n")}\n`;
}

/**
 * Leaves out what serves only the build. That takes this machine's paths with it.
 * @param {WGSLLinked} linked
 * @param {string} root
 */
function forPage(linked, root) {
  const [vertex, pixel, compute] = [linked.vertex, linked.pixel, linked.compute].map((stage) => stage && stageForPage(stage, root));
  return { ...linked, vertex, pixel, compute, includes: undefined, diagnostics: [], buffers: Object.fromEntries(buffersByName(linked)) };
}

/**
 * @param {WGSLResult} stage
 * @param {string} root
 * @returns {WGSLResult}
 */
function stageForPage(stage, root) {
  const sources = stage.sourceMap?.sources.map((path) => (isAbsolute(path) ? relativePath(root, path) : path)) ?? [];
  return {
    ...stage,
    entries: stage.entries.map((entry) => ({ ...entry, bindings: undefined })),
    sourceMap: stage.sourceMap && { ...stage.sourceMap, sources },
    includes: undefined,
    diagnostics: [],
  };
}
