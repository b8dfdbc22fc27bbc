import { migrate } from "./migrate.js";

/**
 * All that a user can edit. A stored shader and a shared link each hold one.
 * @typedef {object} State
 * @property {number} version
 * @property {string} filename
 * @property {string} language
 * @property {string} source
 * @property {string} model of HLSL
 * @property {string} entry the entry point of HLSL that the panes show, or "" for the likeliest
 * @property {string} stage that entry's, for one that does not look like an entry point
 * @property {string} partner the entry point that the canvas draws it with, or "" for the first that fits
 * @property {string} flags DXC's for HLSL, or clang's for OpenCL C, separated by spaces
 * @property {Record<string, string>} files the includes that came with a link or an example, by their paths
 * @property {string} optimize of OpenCL C
 * @property {string} inputs the semantics of clang's DirectX IR, separated by commas
 * @property {string} outputs
 * @property {string[]} passes empty for the whole pipeline
 * @property {string} job
 * @property {string} output "" for the format of the input's own target
 * @property {string} binary the DXIL container that `source` came from, in base64
 * @property {string} vertex the compiled vertex shader that the canvas draws with, in base64
 * @property {string} members the JSON of the values that the canvas gives to cbuffer members
 *
 * @typedef {Exclude<keyof State, "version" | "files" | "passes">} Field
 *
 * @typedef {{ group: string, title: string, state: State, ir?: string }} Example
 */

/**
 * A field that a link lacks takes its value from here, so changing one changes what old links mean.
 * @type {State}
 */
export const blank = {
  version: 2,
  filename: "shader.ll",
  language: "llvm",
  source: "",
  model: "6.6",
  entry: "",
  stage: "",
  partner: "",
  flags: "",
  files: {},
  optimize: "-O3",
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
  output: "wgsl",
  source: `cbuffer Frame {
  float2 resolution;
  float time;
};

float4 main(float4 position : SV_Position) : SV_Target {
  float2 uv = position.xy / resolution;
  return float4(uv, 0.5 + 0.5 * sin(time), 1);
}
`,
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
  model: ["6.0", "6.1", "6.2", "6.3", "6.4", "6.5", "6.6", "6.7", "6.8"],
  stage: ["", "compute", "vertex", "pixel"],
  optimize: ["-O3", "-O0"],
  output: ["", "dxil", "spirv", "wgsl"],
};

/**
 * @param {string} filename
 * @param {string} extension
 */
export const withExtension = (filename, extension) => filename.replace(/\.[^.]*$/, "") + extension;

/** @param {string} filename */
export const isHeader = (filename) => /\.(hlsli|fxh|h|inc)$/i.test(filename);

/** @param {unknown} value */
const isText = (value) => typeof value === "string";

/**
 * @param {string} key
 * @param {any} value
 */
function fits(key, value) {
  if (key === "version") return value === blank.version;
  if (key === "passes") return Array.isArray(value) && value.every(isText);
  if (key === "files") return typeof value === "object" && Object.values(value).every(isText);
  return choices[key]?.includes(value) ?? isText(value);
}

/**
 * Reads a state that came from outside.
 * @param {string} json
 * @returns {State}
 */
export function parseState(json) {
  const stored = JSON.parse(json);
  if (typeof stored?.source !== "string") throw new Error("it holds no shader");
  const given = stored.version === undefined ? migrate(stored) : stored;
  const fields = Object.entries(blank).map(([key, fallback]) => {
    const value = given[key] ?? fallback;
    if (!fits(key, value)) throw new Error(`its "${key}" is not valid`);
    return [key, value];
  });
  return Object.fromEntries(fields);
}
