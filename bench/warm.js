// Times calls in one warm instance. Reads its task as JSON, and prints nanoseconds as JSON.

import { readFileSync } from "node:fs";
import { createLowerer } from "../npm/src/index.js";

/** @import { Options } from "../npm/gpulower.d.ts" */
/** @type {{ wasm: string, calls: { path: string, options: Options }[], runs: number, freshHeaders: boolean }} */
const { wasm, calls, runs, freshHeaders } = JSON.parse(readFileSync(0, "utf8"));
const lowerer = await createLowerer({ wasm: readFileSync(wasm) });
const loaded = calls.map(({ path, options }) => ({ input: readFileSync(path), options }));

let edits = 0;

/** @param {Options} options */
function withEditedHeaders(options) {
  const files = Object.entries(options.hlsl?.files ?? {}).map(([name, text]) => [name, `${text}\n// ${edits++}\n`]);
  return { ...options, hlsl: { ...options.hlsl, files: Object.fromEntries(files) } };
}

/** @param {(typeof loaded)[number]} call */
function time({ input, options }) {
  const given = freshHeaders ? withEditedHeaders(options) : options;
  const start = process.hrtime.bigint();
  lowerer.lower(input, given);
  return Number(process.hrtime.bigint() - start);
}

// V8 recompiles hot wasm functions in the background.
const warmUpMilliseconds = 3000;
for (const start = performance.now(); performance.now() - start < warmUpMilliseconds; ) loaded.forEach(time);

const times = loaded.map((call) => Array.from({ length: runs }, () => time(call)).sort((a, b) => a - b)[runs >> 1]);
console.log(JSON.stringify({ times, memoryBytes: lowerer.memoryBytes() }));
