// Node's modules are asked for at run time. A bundler sees no import of them, so
// one entry point serves Node and browsers alike.

/** @type {NodeJS.Process["getBuiltinModule"]} */
export const builtin = (/** @type {string} */ name) => /** @type {any} */ (globalThis.process.getBuiltinModule(name));

export const inNode = typeof globalThis.process?.getBuiltinModule === "function";
