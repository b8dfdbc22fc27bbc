// Times naga on SPIR-V files, to WGSL. Prints nanoseconds as JSON, with 0 for a file that it refuses.

import { readFileSync } from "node:fs";
import { parseSpirv, validate, writeWgsl } from "naga-wasm";

/** @param {Uint8Array} bytes */
function time(bytes) {
  const start = process.hrtime.bigint();
  try {
    const module = parseSpirv(bytes);
    writeWgsl(module, validate(module));
  } catch {
    return 0;
  }
  return Number(process.hrtime.bigint() - start);
}

const inputs = process.argv.slice(2).map((path) => readFileSync(path));
const runs = 11;
const rounds = Array.from({ length: runs }, () => inputs.map(time));
console.log(JSON.stringify(inputs.map((_, i) => rounds.map((round) => round[i]).sort((a, b) => a - b)[runs >> 1])));
