// Turns the files that a user opens or drops into states.

/** @import { Engine } from "./engine.js" */
/** @import { State } from "./state.js" */

import { byId } from "./dom.js";
import { blank, extensions, isHeader, toBase64, withExtension } from "./state.js";

const maxFileBytes = 32 << 20;

/** @type {Record<string, string>} */
const languageByExtension = { ll: "llvm", hlsl: "hlsl", hlsli: "hlsl", fx: "hlsl", fxh: "hlsl", h: "hlsl", inc: "hlsl", cl: "opencl" };

/** @param {File} file */
export const isImage = ({ type, name }) => type.startsWith("image/") || /\.(png|jpe?g|gif|webp|bmp|avif)$/i.test(name);

/** @param {(files: File[], target: Element) => void} take hears of those that are picked or dropped */
export function onFiles(take) {
  const picker = byId("files");
  byId("open").onclick = () => picker.click();
  picker.onchange = () => {
    if (picker.files?.length) take([...picker.files], picker);
    picker.value = "";
  };
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dropping", type === "dragover");
      if (type === "drop" && event.dataTransfer.files.length) take([...event.dataTransfer.files], /** @type {Element} */ (event.target));
    });
  }
}

/**
 * Reads shaders and at most one job. The first shader that is no header is the one to show, and a compiled vertex shader joins it.
 * @param {File[]} files
 * @param {Engine} engine
 * @param {State} current gets a job that comes alone
 */
export async function readFiles(files, engine, current) {
  if (files.some(({ size }) => size > maxFileBytes)) throw new Error(`the editor takes files of up to ${maxFileBytes >> 20} MiB`);
  if (files.some(isImage)) throw new Error("open an image by itself");
  const jobs = files.filter(({ name }) => /\.json$/i.test(name));
  if (jobs.length > 1) throw new Error("open one job at a time");
  const shaders = await Promise.all(files.filter((file) => !jobs.includes(file)).map((file) => readShader(file, engine)));
  const vertex = shaders.length === 2 && (await vertexAmong(shaders, engine));
  const rest = shaders.filter((shader) => shader !== vertex);
  const shown = rest.find(({ filename }) => !isHeader(filename)) ?? rest.at(0) ?? current;
  const state = {
    ...shown,
    ...(vertex && { vertex: vertex.binary || toBase64(new TextEncoder().encode(vertex.source)) }),
    ...(jobs[0] && { job: await jobs[0].text() }),
  };
  return { state, others: rest.filter((shader) => shader !== shown) };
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
    const isContainer = new TextDecoder().decode(bytes.subarray(0, 4)) === "DXBC";
    return { ...blank, filename: withExtension(file.name, extensions.llvm), source: ir, binary: isContainer ? toBase64(bytes) : "" };
  }
  const source = await file.text();
  const named = languageByExtension[file.name.toLowerCase().split(".").at(-1) ?? ""];
  const language = named ?? (/^(define|declare|target) /m.test(source) && "llvm");
  if (!language) throw new Error("it is not LLVM IR, and its name does not end in .hlsl, .fx or .cl");
  const filename = named ? file.name : withExtension(file.name, extensions.llvm);
  return { ...blank, language, filename, source, output: language === "hlsl" ? "wgsl" : "" };
}
