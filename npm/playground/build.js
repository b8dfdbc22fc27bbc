// Builds the static page, which uses the package only through its exports.

/** @import { Example, State } from "./src/state.js" */

import { createHash } from "node:crypto";
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { brotliCompressSync, constants } from "node:zlib";
import * as esbuild from "esbuild";
import { createLowerer } from "../src/index.js";
import { examples } from "./examples/index.js";
import { compile, requestFor } from "./src/clang.js";
import { blank, extensions } from "./src/state.js";

const here = dirname(fileURLToPath(import.meta.url));
const exported = createRequire(join(here, "../../package.json")).resolve;
const clangFiles = dirname(createRequire(import.meta.url).resolve("@yowasp/clang"));

/**
 * @param {string} out the directory to write into
 * @param {object} options
 * @param {string} [options.wasm] the module, if not the committed one
 * @param {number} options.brotli the quality of gpulower.wasm.br, from 0 to 11
 */
export async function build(out, { wasm = exported("gpulower/gpulower.wasm"), brotli }) {
  await esbuild.build({
    absWorkingDir: here,
    entryPoints: { main: "src/main.js", style: "src/style.css", worker: exported("gpulower/worker"), "clang/worker": "src/clang-worker.js" },
    alias: { "gpulower/webgpu": exported("gpulower/webgpu"), gpulower: exported("gpulower") },
    external: ["node:*"],
    bundle: true,
    minify: true,
    sourcemap: true,
    format: "esm",
    outdir: out,
  });
  cpSync(join(here, "index.html"), join(out, "index.html"));
  cpSync(wasm, join(out, "gpulower.wasm"));
  writeFileSync(join(out, "gpulower.wasm.br"), compress(readFileSync(wasm), brotli));
  cpSync(clangFiles, join(out, "clang"), { recursive: true, filter: (file) => !file.endsWith(".js") });
  writeFileSync(join(out, "examples.json"), JSON.stringify(await readExamples(wasm)));
}

/**
 * @param {Buffer} bytes
 * @param {number} quality
 */
function compress(bytes, quality) {
  const { BROTLI_PARAM_QUALITY, BROTLI_PARAM_LGWIN, BROTLI_MAX_WINDOW_BITS } = constants;
  return brotliCompressSync(bytes, { params: { [BROTLI_PARAM_QUALITY]: quality, [BROTLI_PARAM_LGWIN]: BROTLI_MAX_WINDOW_BITS } });
}

/** @param {string} wasm disassembles the examples that are DXIL */
async function readExamples(wasm) {
  const read = (/** @type {string} */ file) => readFileSync(join(here, "examples", file));
  const lowerer = await createLowerer({ wasm });
  /** @type {Example[]} */
  const list = [];
  for (const { group, title, file, job, vertexFile, includes = [], ...settings } of examples) {
    const shader = file.endsWith(".dxil")
      ? { filename: `${basename(file, ".dxil")}.ll`, source: lowerer.lower(read(file), { passes: ["verify"] }).ir ?? "", binary: read(file).toString("base64") }
      : { filename: basename(file), source: String(read(file)) };
    const state = {
      ...blank,
      ...settings,
      ...shader,
      language: Object.keys(extensions).find((language) => shader.filename.endsWith(extensions[language])) ?? "llvm",
      files: Object.fromEntries(includes.map((path) => [path, String(read(path))])),
      job: job ? String(read(job)) : "",
      vertex: vertexFile ? read(vertexFile).toString("base64") : "",
    };
    list.push({ group, title, state, ir: state.language === "opencl" ? await compileCached(state) : undefined });
  }
  return list;
}

/**
 * An example in OpenCL C comes with its IR, so that the page needs clang only once the source is edited.
 * @param {State} state
 */
async function compileCached(state) {
  const request = requestFor(state);
  const key = createHash("sha256").update(readFileSync(join(clangFiles, "../package.json"))).update(JSON.stringify(request)).digest("hex");
  const file = join(here, "node_modules/.cache", `${key}.ll`);
  if (!existsSync(file)) {
    const { runLLVM } = await import("@yowasp/clang");
    const { ir, log } = await compile(runLLVM, request);
    if (ir === undefined) throw new Error(`${state.filename} does not compile:\n${log}`);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, ir);
  }
  return readFileSync(file, "utf8");
}
