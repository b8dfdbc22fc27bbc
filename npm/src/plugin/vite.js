// gpulower/vite: imports .hlsl and .dxil files as linked WGSL, and updates the page when they change.

/** @import { Plugin, ViteDevServer } from "vite" */
/** @import { PluginOptions } from "../../plugin.js" */
/** @import { Project } from "./compile.js" */

import { loadShader, resolveShader } from "./hooks.js";
import { optionsByFile } from "./options.js";
import { isInside } from "./paths.js";
import { shaderImport } from "./request.js";

export { writeDeclarations } from "./standalone.js";

/**
 * @param {PluginOptions} [options]
 * @returns {Plugin}
 */
export default function gpulower(options = {}) {
  /** @type {Project} */
  let project;
  /** @type {ViteDevServer["watcher"]} */
  let watcher;
  /**
   * The files that each module has looked for. The server's addWatchFile forgets those of a load that fails, and fails on a missing one.
   * @type {Map<string, Set<string>>}
   */
  const filesOf = new Map();

  /**
   * @param {string} id
   * @param {string} file
   */
  function watchInServer(id, file) {
    filesOf.set(id, (filesOf.get(id) ?? new Set()).add(file));
    if (!isInside(project.root, file)) watcher.add(file);
  }

  return {
    name: "gpulower",
    enforce: "pre",
    configResolved({ root, command, server }) {
      const isDevelopment = command === "serve";
      const allowedFolders = isDevelopment && server.fs.strict ? server.fs.allow : undefined;
      project = { root, optionsOf: optionsByFile(options, root), isDevelopment, allowedFolders };
    },
    configureServer(server) {
      watcher = server.watcher;
    },
    resolveId: {
      filter: { id: shaderImport },
      handler(source, importer) {
        return resolveShader(this, source, importer);
      },
    },
    load: {
      filter: { id: shaderImport },
      handler(id) {
        filesOf.delete(id);
        return loadShader(this, project, id, (file) => (project.isDevelopment ? watchInServer(id, file) : this.addWatchFile(file)));
      },
    },
    hotUpdate({ file, modules }) {
      const ids = [...filesOf].filter(([, files]) => files.has(file)).map(([id]) => id);
      const shaders = ids.flatMap((id) => this.environment.moduleGraph.getModuleById(id) ?? []);
      if (shaders.length === 0) return undefined;
      // Vite passes no update on from a module that has never loaded, so its error would stay on the page.
      for (const shader of shaders) shader.isSelfAccepting = false;
      return [...new Set([...modules, ...shaders])];
    },
  };
}
