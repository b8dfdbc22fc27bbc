// Links the pipelines that an import asks for, from files on the disk.

/** @import { WGSLLinked } from "../../gpulower.js" */
/** @import { FileOptions, PipelineChoice } from "../../plugin.js" */

import { existsSync, readFileSync } from "node:fs";
import { fault } from "../error.js";
import { link } from "../index.js";
import { writeDeclaration } from "./declarations.js";
import { absolutePath, isInside } from "./paths.js";
import { choiceInQuery, shadersOf } from "./request.js";

/**
 * @typedef {object} Project
 * @property {string} root where the paths of the options start
 * @property {(file: string) => FileOptions} optionsOf
 * @property {boolean} [isDevelopment]
 * @property {string[]} [allowedFolders] all that a server may read, besides the includeDirs
 */

/** @typedef {Map<string, WGSLLinked>} Pipelines by the names of their exports */

/**
 * @param {Project} project
 * @param {{ file: string, parameters: [string, string][] }} request
 * @param {(file: string) => void} watch hears of each file that is looked for, even if it is missing or the compile fails
 * @returns {Promise<Pipelines>}
 */
export async function compile({ root, optionsOf, isDevelopment, allowedFolders }, { file, parameters }, watch) {
  const { exports = { default: {} }, declarations = true, sourceMap = isDevelopment, hlsl = {}, ...rest } = optionsOf(file);
  if (!Array.isArray(hlsl.includeDirs ?? [])) throw fault("usage", 'option "hlsl.includeDirs" must be an array');
  const includeDirs = (hlsl.includeDirs ?? []).map((folder) => absolutePath(root, folder));
  const read = readerWithin(allowedFolders && [...allowedFolders, ...includeDirs], watch);
  const options = { ...rest, sourceMap, hlsl: { include: read, ...hlsl, includeDirs } };

  /** @param {PipelineChoice} choice */
  function linkChoice(choice) {
    const shaders = shadersOf(file, choice).map((shader) => {
      const input = read(shader.filename);
      if (!input) throw fault("input", `there is no file ${shader.filename}`);
      return { ...shader, input, defines: choice.defines };
    });
    return /** @type {Promise<WGSLLinked>} */ (link(shaders, { ...options, emit: "wgsl" }));
  }

  // TypeScript resolves no import with a query, so the declaration stays that of the plain file.
  if (parameters.length > 0) return new Map([["default", await linkChoice(choiceInQuery(parameters))]]);

  /** @type {Pipelines} */
  const pipelines = new Map();
  for (const [name, choice] of Object.entries(exports)) pipelines.set(name, await linkChoice(choice));
  if (declarations && !file.includes("/node_modules/")) writeDeclaration(file, pipelines);
  return pipelines;
}

/**
 * Anyone who reaches a server can name a file in a request, and would find its lines in an error.
 * @param {string[] | undefined} folders
 * @param {(file: string) => void} watch
 * @returns {(path: string) => Uint8Array | undefined}
 */
const readerWithin = (folders, watch) => (path) => {
  const file = absolutePath(path);
  const isAllowed = !folders || folders.some((folder) => isInside(folder, file));
  if (isAllowed) watch(file);
  if (!existsSync(file)) return undefined;
  if (!isAllowed) throw fault("usage", `${file} is outside of the folders that Vite serves; add its folder to server.fs.allow`);
  return readFileSync(file);
};
