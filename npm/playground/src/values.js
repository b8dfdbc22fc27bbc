// Reads the values in a buffer, and compares those of two devices.

/** @param {number} bits */
function fromHalf(bits) {
  const [exponent, fraction] = [(bits >> 10) & 31, (bits & 1023) / 1024];
  const magnitude = exponent === 31 ? (fraction ? NaN : Infinity) : exponent ? (1 + fraction) * 2 ** (exponent - 15) : fraction * 2 ** -14;
  return bits >> 15 ? -magnitude : magnitude;
}

/**
 * Spells a float with the fewest digits that keep its value.
 * @param {number} x
 * @param {(x: number) => number} [round] to the float's own precision
 */
function spell(x, round = (same) => same) {
  if (!Number.isFinite(x)) return Number.isNaN(x) ? "nan" : x < 0 ? "-inf" : "inf";
  if (Object.is(x, -0)) return "-0";
  for (let digits = 1; ; digits++) {
    const short = Number(x.toPrecision(digits));
    if (round(short) === x) return String(short);
  }
}

export const formats = [...["Float16", "Float32", "Float64"], ...["Int", "UInt", "Hex"].flatMap((family) => [8, 16, 32, 64].map((bits) => family + bits)), "Bool"];

/**
 * Spells a buffer's values. Bytes that do not fill a last one are spelled in hex.
 * @param {string} hex
 * @param {string} format one of `formats`
 */
export function readValues(hex, format) {
  const [, family, width] = /^(\D+)(\d*)$/.exec(format) ?? [];
  const bits = Number(width || 32);
  const view = new DataView(new ArrayBuffer(8));
  return Array.from(hex.match(new RegExp(`.{1,${bits / 4}}`, "g")) ?? [], (chunk) => {
    const digits = `0x${chunk.match(/../g)?.reverse().join("")}`;
    if (family === "Hex" || chunk.length < bits / 4) return digits;
    const word = BigInt(digits);
    if (family !== "Float") return String(family === "Int" ? BigInt.asIntN(bits, word) : word);
    view.setBigUint64(0, word, true);
    return bits === 16 ? spell(fromHalf(Number(word))) : bits === 32 ? spell(view.getFloat32(0, true), Math.fround) : spell(view.getFloat64(0, true));
  });
}

/**
 * Reports whether two spelled values are the same, or are floats that differ no more than WGSL lets sin, exp and pow.
 * @param {string} a
 * @param {string} b
 * @param {string} format
 */
export function areClose(a, b, format) {
  if (a === b || !format.startsWith("Float")) return a === b;
  const [absolute, relative] = format === "Float16" ? [2 ** -7, 2 ** -7] : [2 ** -11, 2 ** -13];
  return Math.abs(Number(a) - Number(b)) <= absolute + relative * Math.abs(Number(a));
}

/**
 * Clamps 32-bit floats as a unorm or snorm format does, in which NaN becomes 0.
 * @param {string} hex
 * @param {number} least
 */
export function clampFloats(hex, least) {
  const view = new DataView(new ArrayBuffer(4));
  return hex.replace(/.{8}/g, (word) => {
    view.setUint32(0, parseInt(word, 16));
    view.setFloat32(0, Math.min(Math.max(view.getFloat32(0, true) || 0, least), 1), true);
    return view.getUint32(0).toString(16).padStart(8, "0");
  });
}
