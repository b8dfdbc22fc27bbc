// Declarations for a project that checks its types before it builds, or without building.

/** @import * as api from "../../plugin.js" */

import { fault } from "../error.js";
import { compile } from "./compile.js";
import { optionsByFile } from "./options.js";
import { absolutePath } from "./paths.js";
import { shaderImport } from "./request.js";

/** @type {typeof api.writeDeclarations} */
export async function writeDeclarations(files, options = {}, root = process.cwd()) {
  if (!Array.isArray(files) || !files.every((file) => shaderImport.test(file))) {
    throw fault("usage", "writeDeclarations takes a list of .hlsl and .dxil files");
  }
  const givenFor = optionsByFile(options, root);
  const project = { root, optionsOf: (/** @type {string} */ file) => ({ ...givenFor(file), declarations: true }) };
  for (const file of files) await compile(project, { file: absolutePath(root, file), parameters: [] }, () => {});
}
