// Builds the page, and with --serve serves it.

import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { build } from "./build.js";
import { serve } from "./serve.js";

/**
 * @param {string} flag
 * @param {string | undefined} text
 * @param {number} limit
 */
function numberBelow(flag, text, limit) {
  if (text === undefined) return undefined;
  if (!/^\d+$/.test(text) || Number(text) >= limit) throw new Error(`${flag} takes a number below ${limit}, not "${text}"`);
  return Number(text);
}

try {
  const string = /** @type {const} */ ({ type: "string" });
  const { values } = parseArgs({ options: { serve: { type: "boolean" }, port: string, out: string, wasm: string, brotli: string } });
  const port = numberBelow("--port", values.port, 2 ** 16);
  // The best quality takes about half a minute, which loopback never repays.
  const brotli = numberBelow("--brotli", values.brotli, 12) ?? (values.serve ? 1 : 11);
  const out = resolve(values.out ?? fileURLToPath(new URL("dist", import.meta.url)));
  if (brotli > 9) console.log("Compressing the module takes about half a minute; --brotli 9 takes seconds");
  await build(out, { wasm: values.wasm, brotli });
  console.log(values.serve ? `The playground is at ${(await serve(out, port)).url} (Ctrl+C stops it)` : `The playground is in ${out}`);
} catch (error) {
  console.error(`playground: ${error instanceof Error ? error.message : error}`);
  process.exit(1);
}
