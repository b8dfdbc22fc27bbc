import { fault, LowerError, messageOf } from "./error.js";
import { GoRuntime, OutOfMemory } from "./go-runtime.js";
import { Shapes } from "./shapes.js";
import { version } from "./version.js";

/** @typedef {"lower" | "link" | "run" | "passes" | "pipelines" | "command"} Method the functions of package jsapi */

/** Wasm memory never shrinks, so an instance that has grown past this is not used again. */
const retireAbove = 256 * 2 ** 20;

/**
 * @typedef {{ module: WebAssembly.Module, maxMemoryBytes: number }} Setup
 * @typedef {{ go: GoRuntime, instance: WebAssembly.Instance }} Blank a copy of the module that has yet to run
 */

/** @param {Setup} setup */
export async function instantiate({ module, maxMemoryBytes }) {
  const go = new GoRuntime(maxMemoryBytes);
  return { go, instance: await WebAssembly.instantiate(module, importsOf(go, module)) };
}

/** @param {Setup} setup */
export function instantiateNow({ module, maxMemoryBytes }) {
  const go = new GoRuntime(maxMemoryBytes);
  return { go, instance: new WebAssembly.Instance(module, importsOf(go, module)) };
}

/** One running copy of the module. */
export class Instance {
  #go;
  #api;
  #trapped = false;

  /** @param {Blank} blank */
  constructor({ go, instance }) {
    const { connect } = instance.exports;
    if (typeof connect !== "function") throw otherBinary("it has no export named connect");
    this.#go = go;
    this.#guard(() => {
      go.start(instance);
      connect();
    });
    this.#api = go.global.gpulower;
    if (this.#api?.version !== version) throw otherBinary(`it is version ${this.#api?.version}`);
    this.shapes = new Shapes(this.#api.shapes);
  }

  get memoryBytes() {
    return this.#go.memoryBytes;
  }

  /** Whether the next call needs a fresh instance. */
  get spent() {
    return this.#trapped || this.memoryBytes > retireAbove;
  }

  /**
   * @param {Method} method
   * @param {unknown[]} args
   */
  call(method, ...args) {
    const reply = this.#guard(() => this.#api[method](...args));
    if (reply.error) throw new LowerError(JSON.parse(reply.error));
    const result = JSON.parse(reply.result);
    for (const code of ["ir", "wgsl", "hlsl", "binary"]) if (code in reply) result[code] = reply[code];
    for (const [stage, binary] of Object.entries(reply.stageBinaries ?? {})) result[stage].binary = binary;
    return result;
  }

  /**
   * @template T
   * @param {() => T} enter
   */
  #guard(enter) {
    try {
      return enter();
    } catch (cause) {
      this.#trapped = true;
      const report = `${this.#go.stderr}\n${messageOf(cause)}`.trim();
      if (cause instanceof OutOfMemory || /out of memory|cannot allocate memory/.test(report)) {
        throw fault("limit", `the module ran out of memory; the limit (maxMemoryBytes) is ${this.#go.maxMemoryBytes}`);
      }
      // The words of Go, of V8 and Safari, and of Firefox.
      if (/stack overflow|call stack size|too much recursion/.test(report)) {
        throw fault("limit", "nested too deeply: the module ran out of stack");
      }
      throw fault("internal", `internal error: ${report.split("\n")[0]}`, { cause });
    }
  }
}

/** @param {string} reason */
const otherBinary = (reason) => new Error(`this is not the gpulower.wasm of gpulower ${version}: ${reason}`);

/**
 * Answers each import of the module, and refuses one that it does not know.
 * @param {GoRuntime} go
 * @param {WebAssembly.Module} module
 */
function importsOf(go, module) {
  const onlyForOtherHosts = () => {
    throw new Error("the module used an import that serves only its plain exports");
  };
  const gpulower = { javascript: go.dispatcher(), now: onlyForOtherHosts, cancelled: onlyForOtherHosts, include: onlyForOtherHosts };
  /** @type {WebAssembly.Imports} */
  const imports = { gpulower };
  for (const wanted of WebAssembly.Module.imports(module)) {
    if (!imports[wanted.module]?.[wanted.name]) throw otherBinary(`it has the unknown import ${wanted.module}.${wanted.name}`);
  }
  return imports;
}
