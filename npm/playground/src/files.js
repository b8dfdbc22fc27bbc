// Turns the files that a user opens into a state.

/** @import { Engine } from "./engine.js" */
/** @import { State } from "./state.js" */

import { blank, extensions, toBase64, withExtension } from "./state.js";

const maxFileBytes = 32 << 20;

/** @type {Record<string, string>} */
const languageByExtension = { ll: "llvm", hlsl: "hlsl", hlsli: "hlsl", fx: "hlsl", fxh: "hlsl", cl: "opencl" };

/**
 * Reads a shader, a job or both. A vertex shader may come with a pixel shader, for the canvas.
 * @param {File[]} files
 * @param {Engine} engine
 * @param {State} current gets a job that comes alone
 */
export async function readFiles(files, engine, current) {
  if (files.some(({ size }) => size > maxFileBytes)) throw new Error(`the editor takes files of up to ${maxFileBytes >> 20} MiB`);
  const jobs = files.filter(({ name }) => /\.json$/i.test(name));
  const shaders = await Promise.all(files.filter((file) => !jobs.includes(file)).map((file) => readShader(file, engine)));
  const vertex = shaders.length === 2 && (await vertexAmong(shaders, engine));
  if (jobs.length > 1 || (shaders.length > 1 && !vertex)) throw new Error("open one shader and one job at a time, or a vertex and a pixel shader");
  const state = shaders.find((shader) => shader !== vertex) ?? current;
  return {
    ...state,
    ...(vertex && { vertex: vertex.binary || toBase64(new TextEncoder().encode(vertex.source)) }),
    ...(jobs[0] && { job: await jobs[0].text() }),
  };
}

/**
 * @param {State[]} shaders
 * @param {Engine} engine
 */
async function vertexAmong(shaders, engine) {
  if (shaders.some(({ language }) => language !== "llvm")) return undefined;
  const stages = await Promise.all(shaders.map(async ({ source }) => (await engine.inspect(source)).entries[0]?.stage));
  return stages.includes("pixel") ? shaders[stages.indexOf("vertex")] : undefined;
}

/**
 * @param {File} file
 * @param {Engine} engine
 * @returns {Promise<State>}
 */
async function readShader(file, engine) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  if (/\.(bc|dxil|cso)$/i.test(file.name) || bytes.includes(0)) {
    const { ir = "" } = await engine.inspect(bytes, file.name);
    // A container holds names and a root signature that its text lacks.
    const isContainer = new TextDecoder().decode(bytes.subarray(0, 4)) === "DXBC";
    return { ...blank, filename: withExtension(file.name, extensions.llvm), source: ir, binary: isContainer ? toBase64(bytes) : "" };
  }
  const source = await file.text();
  const named = languageByExtension[file.name.toLowerCase().split(".").at(-1) ?? ""];
  const language = named ?? (/^(define|declare|target) /m.test(source) && "llvm");
  if (!language) throw new Error("it is not LLVM IR, and its name does not end in .hlsl, .fx or .cl");
  return { ...blank, language, filename: named ? file.name : withExtension(file.name, extensions.llvm), source };
}
