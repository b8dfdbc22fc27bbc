// The module describes its own option and result types (jsapi/shapes.go), so a
// field that is added in Go needs no code here.

import { fault } from "./error.js";

/** @typedef {{ type: string, optional: boolean }} Field */

/** @type {Record<string, { test: (value: unknown) => boolean, words: string } | undefined>} */
const primitives = {
  string: { test: (value) => typeof value === "string", words: "a string" },
  boolean: { test: (value) => typeof value === "boolean", words: "true or false" },
  number: { test: Number.isFinite, words: "a number" },
  integer: { test: Number.isSafeInteger, words: "an integer" },
  Include: { test: (value) => typeof value === "function", words: "a function" },
};

const recordStart = "Record<string,";

/**
 * @param {Record<string, any>} object
 * @param {(value: any, key: string) => unknown} convert
 */
const mapValues = (object, convert) => Object.fromEntries(Object.entries(object).map(([key, value]) => [key, convert(value, key)]));

/**
 * Refuses anything but an object with the known keys.
 * @param {unknown} object
 * @param {string[]} known
 * @param {string} [path] the option that holds the object, if it is nested
 */
export function checkKeys(object, known, path = "") {
  checkObject(object, path);
  for (const key of Object.keys(object)) {
    if (!known.includes(key)) {
      throw fault("usage", `unknown option "${path && `${path}.`}${key}"; the choices are ${known.join(", ")}`);
    }
  }
}

/**
 * @param {unknown} value
 * @param {string} path
 * @returns {asserts value is Record<string, unknown>}
 */
export function checkObject(value, path) {
  if (typeof value !== "object" || value === null || Array.isArray(value)) throw mismatch(path, "an object");
}

/**
 * @param {string} path
 * @param {string} expected
 */
export const mismatch = (path, expected) => fault("usage", `${path ? `option "${path}"` : "the options"} must be ${expected}`);

export class Shapes {
  /** @type {Map<string, Map<string, Field>>} */
  structs = new Map();

  /** @param {string} description */
  constructor(description) {
    for (const line of description.split("\n")) {
      const [struct, key, type] = line.split(" ");
      const fields = this.structs.get(struct) ?? new Map();
      this.structs.set(struct, fields.set(key.replace("?", ""), { type, optional: key.endsWith("?") }));
    }
  }

  /**
   * Checks a caller's value, and copies it so that no getter of theirs runs inside the module.
   * @param {any} value
   * @param {string} type
   * @returns {any}
   */
  admit(value, type, path = "") {
    const primitive = primitives[type];
    if (primitive) {
      if (!primitive.test(value)) throw mismatch(path, primitive.words);
      return value;
    }
    if (type.endsWith("[]")) {
      if (!Array.isArray(value)) throw mismatch(path, "an array");
      return Array.from(value, (item, i) => this.admit(item, type.slice(0, -2), `${path}[${i}]`));
    }
    const fields = this.structs.get(type);
    checkObject(value, path);
    if (fields?.has("hlsl")) this.#refuseStrayHLSLOption(value, fields);
    if (fields) checkKeys(value, [...fields.keys()], path);
    if (type === "Slot" && value.binding === undefined) throw mismatch(`${path}.binding`, "an integer");
    return mapValues(value, (item, key) => {
      // In a record or among the bindings, a null would reach Go as binding 0.
      const isLeftOut = fields && (item === undefined || (item === null && !path.startsWith("bindings")));
      if (isLeftOut) return undefined;
      return this.admit(item, fields?.get(key)?.type ?? type.slice(recordStart.length, -1), path ? `${path}.${key}` : key);
    });
  }

  /**
   * @param {object} options
   * @param {Map<string, Field>} fields
   */
  #refuseStrayHLSLOption(options, fields) {
    const stray = Object.keys(options).find((key) => !fields.has(key) && this.structs.get("HLSLOptions")?.has(key));
    if (stray) throw fault("usage", `option "${stray}" belongs in "hlsl", as in { hlsl: { ${stray}: ... } }`);
  }
}
