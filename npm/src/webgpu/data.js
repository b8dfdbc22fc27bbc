// The data of a job as bytes. docs/reference/executor.md defines its forms.

import { fault } from "../error.js";

/**
 * @typedef {{ bytes: number, kind: "float" | "sint" | "uint" }} Format
 * @typedef {string | number | boolean | { format?: string, data: any } | any[]} Data the data within is Data too
 */

/**
 * @param {string} [name] such as "Float32" or "Hex8"
 * @returns {Format}
 */
export function formatOf(name = "UInt32") {
  const [, family, bits] = /^(Float|Depth|Int|UInt|Hex|Bool)(8|16|32|64|)$/.exec(name) ?? [];
  if (!family) throw fault("input", `the job has the unknown format "${name}"`);
  return { bytes: Number(bits || 32) / 8, kind: family === "Int" ? "sint" : family === "Float" || family === "Depth" ? "float" : "uint" };
}

/** @param {Uint8Array} bytes */
export const toHex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");

/** @param {string} hex */
function fromHex(hex) {
  if (hex.length % 2 !== 0 || /[^0-9a-f]/i.test(hex)) throw fault("input", "a string of data must be pairs of hex digits");
  return Uint8Array.from({ length: hex.length / 2 }, (_, i) => parseInt(hex.slice(2 * i, 2 * i + 2), 16));
}

/**
 * Rounds to the nearest half, ties to even.
 * @param {number} x
 */
function halfBits(x) {
  if (Number.isNaN(x)) return 0x7e00;
  const size = Math.abs(x);
  const exponent = Math.min(Math.max(Math.floor(Math.log2(size)), -14), 16);
  const steps = Math.min(size / 2 ** (exponent - 10), 2048);
  const rounded = steps % 1 === 0.5 ? 2 * Math.round(steps / 2) : Math.round(steps);
  return Math.min((exponent + 14) * 1024 + rounded, 0x7c00) | (x < 0 || Object.is(x, -0) ? 0x8000 : 0);
}

/**
 * @param {string | number | boolean} value
 * @param {Format} format
 */
export function encodeNumber(value, { bytes, kind }) {
  const view = new DataView(new ArrayBuffer(8));
  const real = Number(typeof value === "string" ? value.replace("inf", "Infinity") : value);
  if (kind !== "float" || String(value).startsWith("0x")) view.setBigUint64(0, BigInt(value), true);
  else if (bytes === 2) view.setUint16(0, halfBits(real), true);
  else if (bytes === 4) view.setFloat32(0, real, true);
  else view.setFloat64(0, real, true);
  return new Uint8Array(view.buffer, 0, bytes);
}

/**
 * Reads one buffer: a hex string, a list of values, or values of another format.
 * @param {Data | Uint8Array} data
 * @param {Format} format
 * @returns {Uint8Array}
 */
export function encode(data, format) {
  if (data instanceof Uint8Array) return data;
  if (typeof data === "string") return fromHex(data);
  if (typeof data !== "object") throw fault("input", "data must be a string of hex digits or a list of numbers");
  if (!Array.isArray(data)) return encode(data.data, data.format ? formatOf(data.format) : format);
  const parts = data.map((item) => (typeof item === "object" ? encode(item, format) : encodeNumber(item, format)));
  const bytes = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  parts.reduce((at, part) => (bytes.set(part, at), at + part.length), 0);
  return bytes;
}

/**
 * Reads the data of a resource: one buffer for each element of its array.
 * @param {{ data?: Data, count?: number, format?: string }} resource
 */
export function buffersOf({ data = [], count = 0, format }) {
  const isBuffer = (/** @type {Data} */ item) => Array.isArray(item) || (typeof item === "string" && !/^(0x|nan$|-?inf$)/.test(item));
  const list = Array.isArray(data) && data.some(isBuffer) ? data : [data];
  return list.map((item) => padded(encode(item, formatOf(format)), count * formatOf(format).bytes));
}

/**
 * @param {Uint8Array} bytes
 * @param {number} length the least that the result has
 */
export function padded(bytes, length) {
  const copy = new Uint8Array(Math.max(bytes.length, length));
  copy.set(bytes);
  return copy;
}

/** @param {string} format such as rgba8unorm or rg11b10ufloat, in which each width follows its channels */
export function texelBytesOf(format) {
  return [...format.matchAll(/([rgba]+)(\d+)/g)].reduce((bits, [, channels, width]) => bits + channels.length * Number(width), 0) / 8;
}
