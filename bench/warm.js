// Times files in one warm instance. Reads its task as JSON, and prints nanoseconds as JSON.

import { readFileSync } from "node:fs";
import { createLowerer } from "../npm/src/index.js";

/** @type {{ wasm: string, paths: string[], options: import("../npm/gpulower.d.ts").Options, runs: number }} */
const { wasm, paths, options, runs } = JSON.parse(readFileSync(0, "utf8"));
const lowerer = await createLowerer({ wasm: readFileSync(wasm) });
const inputs = paths.map((path) => readFileSync(path));

// V8 recompiles hot wasm functions in the background.
const warmUpMilliseconds = 3000;
for (const start = performance.now(); performance.now() - start < warmUpMilliseconds; ) {
  for (const input of inputs) lowerer.lower(input, options);
}

const times = inputs.map((input) => {
  const samples = Array.from({ length: runs }, () => {
    const start = process.hrtime.bigint();
    lowerer.lower(input, options);
    return Number(process.hrtime.bigint() - start);
  });
  return samples.sort((a, b) => a - b)[runs >> 1];
});
console.log(JSON.stringify({ times, memoryBytes: lowerer.memoryBytes() }));
