// The plugin's options, and those that hold for one file. Those of link are left to its own checks.

/** @import { FileOptions, PluginOptions } from "../../plugin.js" */

import { existsSync, realpathSync } from "node:fs";
import { fault } from "../error.js";
import { checkKeys, checkObject, mismatch } from "../shapes.js";
import { absolutePath } from "./paths.js";

/**
 * @param {PluginOptions} options
 * @param {string} root
 * @returns {(file: string) => FileOptions}
 */
export function optionsByFile(options, root) {
  checkObject(options, "");
  const { byFile = {}, ...common } = /** @type {PluginOptions} */ (options);
  refuseFixed(common);
  if ("exports" in common) throw fault("usage", 'option "exports" belongs to a file, as in { byFile: { "lit.hlsl": { exports: ... } } }');
  checkObject(byFile, "byFile");
  /** @type {Map<string, FileOptions>} */
  const merged = new Map();
  for (const [path, own] of Object.entries(byFile)) {
    const file = absolutePath(root, path);
    if (!existsSync(file)) throw fault("usage", `option "byFile" names ${path}, but there is no ${file}`);
    checkFileOptions(own, `byFile.${path}`);
    merged.set(realpathSync(file), merge(common, own));
  }
  return (file) => merged.get(existsSync(file) ? realpathSync(file) : file) ?? common;
}

/** @param {object} options */
function refuseFixed(options) {
  const fixed = ["emit", "filename"].find((key) => key in options);
  if (fixed) throw fault("usage", `the plugin sets the option "${fixed}" itself`);
}

/**
 * @param {unknown} options
 * @param {string} path
 */
function checkFileOptions(options, path) {
  checkObject(options, path);
  refuseFixed(options);
  const { exports = {} } = options;
  checkObject(exports, `${path}.exports`);
  for (const [name, choice] of Object.entries(exports)) {
    if (!/^[\p{ID_Start}_$][\p{ID_Continue}$]*$/u.test(name)) throw fault("usage", `"${name}" in ${path}.exports is no name of JavaScript`);
    checkKeys(choice, ["vertex", "pixel", "compute", "defines"], `${path}.exports.${name}`);
    for (const [key, value] of Object.entries(Object(choice))) {
      if (key !== "defines" && typeof value !== "string") throw mismatch(`${path}.exports.${name}.${key}`, "a string");
    }
  }
}

/** @param {unknown} value */
const isRecord = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/**
 * @param {any} common
 * @param {any} own
 * @returns {any}
 */
function merge(common, own) {
  if (!isRecord(common) || !isRecord(own)) return own ?? common;
  const keys = Object.keys({ ...common, ...own });
  return Object.fromEntries(keys.map((key) => [key, merge(common[key], own[key])]));
}
