// Times files in one warm instance. Reads its task as JSON, and prints nanoseconds as JSON.

import { readFileSync } from "node:fs";
import { createLowerer } from "../npm/src/index.js";

/** @import { HLSLOptions, Options } from "../npm/gpulower.d.ts" */
/** @type {{ wasm: string, paths: string[], options: Options, hlsl: HLSLOptions[], runs: number }} */
const { wasm, paths, options, hlsl, runs } = JSON.parse(readFileSync(0, "utf8"));
const lowerer = await createLowerer({ wasm: readFileSync(wasm) });
const calls = paths.map((path, i) => ({ input: readFileSync(path), options: { ...options, hlsl: hlsl[i] } }));

// V8 recompiles hot wasm functions in the background.
const warmUpMilliseconds = 3000;
for (const start = performance.now(); performance.now() - start < warmUpMilliseconds; ) {
  for (const { input, options } of calls) lowerer.lower(input, options);
}

const times = calls.map(({ input, options }) => {
  const samples = Array.from({ length: runs }, () => {
    const start = process.hrtime.bigint();
    lowerer.lower(input, options);
    return Number(process.hrtime.bigint() - start);
  });
  return samples.sort((a, b) => a - b)[runs >> 1];
});
console.log(JSON.stringify({ times, memoryBytes: lowerer.memoryBytes() }));
