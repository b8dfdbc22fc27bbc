// Paths as Vite and the compiler spell them: with forward slashes, also on Windows.

import { isAbsolute, relative, resolve, sep } from "node:path";

/** @param {string[]} parts */
export const absolutePath = (...parts) => resolve(...parts).replaceAll(sep, "/");

/**
 * @param {string} folder
 * @param {string} file
 */
export const relativePath = (folder, file) => relative(folder, file).replaceAll(sep, "/");

/**
 * @param {string} folder
 * @param {string} file
 */
export function isInside(folder, file) {
  const path = relativePath(folder, file);
  return !isAbsolute(path) && path.split("/")[0] !== "..";
}
