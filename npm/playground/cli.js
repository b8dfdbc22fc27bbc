// Builds the page, and with --serve serves it.

import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { build, serve } from "./build.js";

try {
  const { values } = parseArgs({ options: { serve: { type: "boolean" }, port: { type: "string" }, out: { type: "string" }, wasm: { type: "string" } } });
  const port = values.port === undefined ? undefined : Number(values.port);
  if (port !== undefined && !(Number.isInteger(port) && port >= 0 && port < 2 ** 16)) throw new Error(`--port takes a number below 65536, not "${values.port}"`);
  const out = resolve(values.out ?? fileURLToPath(new URL("dist", import.meta.url)));
  await build(out, values.wasm);
  console.log(values.serve ? `The playground is at ${(await serve(out, port)).url} (Ctrl+C stops it)` : `The playground is in ${out}`);
} catch (error) {
  console.error(`playground: ${error instanceof Error ? error.message : error}`);
  process.exit(1);
}
