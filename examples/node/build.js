// A build step: lowers every .ll file of a directory, and writes each binary beside a
// table of its bindings.
//
//   node examples/node/build.js examples/shaders out

import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { createLowerer, LowerError } from "gpulower";

const [from, to] = process.argv.slice(2);
if (!to) {
  console.error("usage: node build.js SHADER_DIRECTORY OUTPUT_DIRECTORY");
  process.exit(2);
}

const lowerer = await createLowerer();
mkdirSync(to, { recursive: true });

for (const file of readdirSync(from).filter((name) => name.endsWith(".ll"))) {
  const filename = join(from, file);
  const source = readFileSync(filename, "utf8");
  const emit = source.includes('target triple = "dxil') ? "dxil" : "spirv";
  try {
    const { binary = new Uint8Array(), resources } = lowerer.lower(source, { emit, filename });
    const stem = join(to, basename(file, ".ll"));
    writeFileSync(`${stem}.${emit === "dxil" ? "dxil" : "spv"}`, binary);
    writeFileSync(`${stem}.bindings.json`, JSON.stringify(resources, null, 2));
    console.log(`${filename}: ${binary.length} bytes of ${emit}, ${resources.length} resources`);
  } catch (error) {
    if (!(error instanceof LowerError)) throw error;
    console.error(error.rendered);
    process.exitCode = 1;
  }
}
