// gpulower/rollup: imports .hlsl and .dxil files as linked WGSL.

/** @import { Plugin } from "rollup" */
/** @import { PluginOptions } from "../../plugin.js" */

import { resolve } from "node:path";
import { loadShader, resolveShader } from "./hooks.js";
import { optionsByFile } from "./options.js";

export { writeDeclarations } from "./standalone.js";

/**
 * @param {PluginOptions} [options]
 * @returns {Plugin}
 */
export default function gpulower(options = {}) {
  const root = process.cwd();
  const project = { root, optionsOf: optionsByFile(options, root) };
  return {
    name: "gpulower",
    resolveId(source, importer) {
      return resolveShader(this, source, importer);
    },
    load(id) {
      return loadShader(this, project, id, (file) => this.addWatchFile(resolve(file)));
    },
  };
}
