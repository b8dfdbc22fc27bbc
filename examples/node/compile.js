// Compiles one entry point of an HLSL file to WGSL, and lists the files that it includes.
//
//   node examples/node/compile.js examples/shaders/mesh.hlsl pixel > mesh.wgsl

import { readFile } from "node:fs/promises";
import { lower, LowerError } from "gpulower";

const [filename, entry] = process.argv.slice(2);
if (!filename) {
  console.error("usage: node compile.js SHADER.hlsl [ENTRY]");
  process.exit(2);
}

try {
  const source = await readFile(filename);
  const { wgsl = "", includes = [] } = await lower(source, { emit: "wgsl", filename, hlsl: { entry, include: readFile } });
  for (const file of includes) console.error(`${filename} includes ${file}`);
  process.stdout.write(wgsl);
} catch (error) {
  if (!(error instanceof LowerError)) throw error;
  console.error(error.rendered);
  process.exitCode = 1;
}
