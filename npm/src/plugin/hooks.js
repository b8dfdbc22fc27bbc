// The hooks that Rollup and Vite have in common.

/** @import { Project } from "./compile.js" */

import { LowerError } from "../error.js";
import { compile } from "./compile.js";
import { errorLog, warningLogs } from "./logs.js";
import { moduleText } from "./module.js";
import { absolutePath } from "./paths.js";
import { parseRequest } from "./request.js";

/**
 * Finds the file without the query, whose own paths and dots a resolver would take for the file's.
 * @param {{ resolve(source: string, importer?: string): Promise<{ id: string, external?: unknown } | null> }} context
 * @param {string} source
 * @param {string | undefined} importer
 */
export async function resolveShader(context, source, importer) {
  const request = parseRequest(source);
  if (!request?.query) return null;
  const resolved = await context.resolve(request.file, importer);
  if (!resolved || resolved.external) return null;
  // Vite goes on to treat the whole ID as a path, in which "/../" would drop the file's name.
  return resolved.id.split("?")[0] + request.query.replaceAll("/", "%2F");
}

/**
 * @param {{ warn(log: ReturnType<typeof warningLogs>[number]): void, error(log: ReturnType<typeof errorLog>): never }} context
 * @param {Project} project
 * @param {string} id
 * @param {(file: string) => void} watch
 */
export async function loadShader(context, project, id, watch) {
  const request = parseRequest(id);
  if (!request) return null;
  try {
    const pipelines = await compile(project, { ...request, file: absolutePath(request.file) }, watch);
    for (const warning of warningLogs(pipelines)) context.warn(warning);
    return { code: moduleText(pipelines, project.root), map: { mappings: /** @type {const} */ ("") }, moduleType: "js" };
  } catch (error) {
    if (!(error instanceof LowerError)) throw error;
    return context.error(errorLog(error));
  }
}
