/**
 * All that a user can edit. A stored shader and a shared link each hold one.
 * @typedef {object} State
 * @property {string} filename
 * @property {string} language
 * @property {string} source
 * @property {string} target
 * @property {string} model
 * @property {string} stage
 * @property {string} optimize
 * @property {string} entry
 * @property {string} flags more for clang, separated by spaces
 * @property {string} inputs the signature's, separated by commas
 * @property {string} outputs
 * @property {string[]} passes empty when the triple picks the pipeline
 * @property {string} job
 * @property {string} output "" for the format of the input's own target
 * @property {string} binary the DXIL container that `source` shows, in base64, until that is edited
 * @property {string} vertex the vertex shader that the canvas draws with, in base64
 * @property {string} members the JSON of the values that the canvas gives to cbuffer members
 *
 * @typedef {Exclude<keyof State, "passes">} Field
 *
 * @typedef {{ group: string, title: string, state: State, ir?: string }} Example
 */

/**
 * A field that a link lacks takes its value from here, so changing one changes what old links mean.
 * @type {State}
 */
export const blank = {
  filename: "shader.ll",
  language: "llvm",
  source: "",
  target: "directx",
  model: "6.5",
  stage: "compute",
  optimize: "-O3",
  entry: "main",
  flags: "",
  inputs: "",
  outputs: "",
  passes: [],
  job: "",
  output: "",
  binary: "",
  vertex: "",
  members: "",
};

/** What the button New opens. */
export const starter = {
  filename: "shader.hlsl",
  language: "hlsl",
  source: "RWBuffer<float> Data : register(u0);\n\n[numthreads(4, 1, 1)]\nvoid main(uint3 id : SV_DispatchThreadID) {\n  Data[id.x] *= 2;\n}\n",
};

/** @param {Uint8Array} bytes */
export const toBase64 = (bytes) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));

/** @param {string} text */
export const fromBase64 = (text) => Uint8Array.from(atob(text), (character) => character.charCodeAt(0));

/** @type {Record<string, string>} */
export const extensions = { llvm: ".ll", hlsl: ".hlsl", opencl: ".cl" };

/** @type {Partial<Record<string, string[]>>} */
export const choices = {
  language: Object.keys(extensions),
  target: ["directx", "vulkan"],
  model: ["6.0", "6.1", "6.2", "6.3", "6.4", "6.5", "6.6", "6.7", "6.8"],
  stage: ["compute", "vertex", "pixel"],
  optimize: ["-O3", "-O0"],
  output: ["", "spirv", "wgsl"],
};

/**
 * @param {string} filename
 * @param {string} extension
 */
export const withExtension = (filename, extension) => filename.replace(/\.[^.]*$/, "") + extension;

/**
 * Reads a state that came from outside.
 * @param {string} json
 * @returns {State}
 */
export function parseState(json) {
  const given = JSON.parse(json);
  if (typeof given?.source !== "string") throw new Error("it holds no shader");
  const isText = (/** @type {unknown} */ value) => typeof value === "string";
  const fields = Object.entries(blank).map(([key, fallback]) => {
    const value = given[key] ?? fallback;
    const fits = isText(fallback) ? (choices[key]?.includes(value) ?? isText(value)) : Array.isArray(value) && value.every(isText);
    if (!fits) throw new Error(`its "${key}" is not valid`);
    return [key, value];
  });
  return Object.fromEntries(fields);
}
