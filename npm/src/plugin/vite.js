// gpulower/vite: imports .hlsl and .dxil files as linked WGSL, and updates the page when they change.

/** @import { Plugin, ViteDevServer } from "vite" */
/** @import { PluginOptions } from "../../plugin.js" */
/** @import { Project } from "./compile.js" */

import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { loadShader, resolveShader } from "./hooks.js";
import { MissingFiles } from "./missing-files.js";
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
  /** A plugin cannot start a watching build again, but it can change this file, which the build watches. */
  let wakeFile = "";
  /**
   * The files that each module has looked for. The server's addWatchFile forgets those of a load that fails, and fails on a missing one.
   * @type {Map<string, Set<string>>}
   */
  const filesOf = new Map();
  const missingFiles = new MissingFiles();

  return {
    name: "gpulower",
    enforce: "pre",
    configResolved({ root, cacheDir, command, server }) {
      const isDevelopment = command === "serve";
      const allowedFolders = isDevelopment && server.fs.strict ? server.fs.allow : undefined;
      project = { root, optionsOf: optionsByFile(options, root), isDevelopment, allowedFolders };
      wakeFile = join(cacheDir, "gpulower-wake");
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
      async handler(id) {
        /** @type {Set<string>} */
        const files = new Set();
        filesOf.set(id, files);
        missingFiles.forget(id);
        const watch = (/** @type {string} */ file) => {
          files.add(file);
          if (!project.isDevelopment) this.addWatchFile(file);
          else if (!isInside(project.root, file)) watcher.add(file);
        };
        try {
          return await loadShader(this, project, id, watch);
        } catch (error) {
          if (project.isDevelopment) {
            missingFiles.waitFor(id, files, (file) => watcher.emit("add", file));
          } else if (this.meta.watchMode) {
            mkdirSync(dirname(wakeFile), { recursive: true });
            writeFileSync(wakeFile, "", { flag: "a" });
            this.addWatchFile(wakeFile);
            missingFiles.waitFor(id, files, (file) => writeFileSync(wakeFile, file));
          }
          throw error;
        }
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
    closeBundle() {
      if (project.isDevelopment) missingFiles.forgetAll();
    },
    closeWatcher: () => missingFiles.forgetAll(),
  };
}
