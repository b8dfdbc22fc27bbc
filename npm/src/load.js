/** @import { Config } from "../gpulower.js" */

import { messageOf } from "./error.js";
import { viewBytes } from "./input.js";
import { builtin, inNode } from "./platform.js";
import { mismatch } from "./shapes.js";

const defaultMaxMemoryBytes = 2 ** 30;

/** @type {Promise<WebAssembly.Module> | undefined} */
let ownModule;

/**
 * Checks a caller's configuration, and compiles the module that it names.
 * @param {Config} config
 */
export async function load({ wasm, maxMemoryBytes = defaultMaxMemoryBytes }) {
  if (!Number.isSafeInteger(maxMemoryBytes) || maxMemoryBytes <= 0) throw mismatch("maxMemoryBytes", "a positive integer");
  return { module: await (wasm === undefined ? compileOwn() : compile(wasm)), maxMemoryBytes };
}

/** Compiles the package's own module once. A failure is not kept, so a later call tries again. */
function compileOwn() {
  ownModule ??= compile(ownUrl()).catch((error) => {
    ownModule = undefined;
    throw error;
  });
  return ownModule;
}

function ownUrl() {
  try {
    // Bundlers look for exactly this form.
    return new URL("../../wasm/gpulower.wasm", import.meta.url);
  } catch (cause) {
    throw new Error(`cannot find gpulower.wasm; ${advice}`, { cause });
  }
}

const advice = 'give its place as "wasm" to createLowerer';
const viteAdvice = 'Vite has pre-bundled the package: add optimizeDeps: { exclude: ["gpulower"] } to its configuration';

/** @param {NonNullable<Config["wasm"]>} source */
async function compile(source) {
  if (source instanceof WebAssembly.Module) return source;
  const bytes = viewBytes(source);
  if (bytes) return WebAssembly.compile(/** @type {Uint8Array<ArrayBuffer>} */ (bytes));
  if (typeof source !== "string" && !isUrl(source)) throw mismatch("wasm", "a URL, bytes or a WebAssembly.Module");
  const place = String(source);
  try {
    return await (inNode && !/^(https?|data|blob):/.test(place) ? compileFile(place) : compileFetched(place));
  } catch (cause) {
    // Vite 7 moves the loader to node_modules/.vite/deps, from where its path leads here.
    const remedy = place.endsWith("/node_modules/wasm/gpulower.wasm") ? viteAdvice : `If it is elsewhere, ${advice}`;
    throw new Error(`cannot load gpulower.wasm from ${place.slice(0, 200)}: ${messageOf(cause)}. ${remedy}`, { cause });
  }
}

/** @param {unknown} value */
const isUrl = (value) => Object.prototype.toString.call(value) === "[object URL]";

/** @param {string} place a path or a file URL */
function compileFile(place) {
  return WebAssembly.compile(builtin("node:fs").readFileSync(place.startsWith("file:") ? new URL(place) : place));
}

/** @param {string} url */
async function compileFetched(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`status ${response.status}`);
  // Streaming lets the browser compile as it downloads and cache the code, but it insists on this type.
  if (response.headers.get("Content-Type") === "application/wasm") return WebAssembly.compileStreaming(response);
  return WebAssembly.compile(await response.arrayBuffer());
}
