import { fault } from "./error.js";

const encoder = new TextEncoder();

/**
 * Views a buffer as bytes. It goes by tag, since instanceof fails on a buffer from another frame or context.
 * @param {unknown} value
 * @returns {Uint8Array | undefined}
 */
export function viewBytes(value) {
  if (ArrayBuffer.isView(value)) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  if (/ArrayBuffer]$/.test(Object.prototype.toString.call(value))) return new Uint8Array(/** @type {ArrayBuffer} */ (value));
  return undefined;
}

/** @param {unknown} value */
export const textOrBytes = (value) => (typeof value === "string" ? encoder.encode(value) : viewBytes(value));

/** @param {unknown} input */
export function shaderBytes(input) {
  const bytes = textOrBytes(input);
  if (!bytes) throw fault("usage", "the input must be a string, an ArrayBuffer or a typed array");
  return bytes;
}

/** @param {unknown} job */
export function jobBytes(job) {
  if (typeof job === "string") return encoder.encode(job);
  if (typeof job !== "object" || job === null) throw fault("usage", "the job must be an object, or its JSON as a string or bytes");
  return viewBytes(job) ?? encoder.encode(JSON.stringify(job));
}

export const disposed = () => fault("usage", "this lowerer was disposed");
