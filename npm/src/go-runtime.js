// All that the package knows of the ABI of GOOS=js, which belongs to the Go version in
// go.mod. It stands in for Go's wasm_exec.js, which sets globals and starts timers.
// wasm/internal/tighten has folded Go's imports into one, which takes the number of the import first.
//
// An import takes Go's stack pointer. Its arguments and then its results lie above that,
// in 8-byte words. No import calls back into Go, so that pointer stays valid. What an
// import throws unwinds Go's stack for good: the instance must then be dropped.

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

// A JavaScript value is a float64, or a NaN that holds a kind and an ID.
const nanHead = 0x7ff80000;
/** @type {Record<string, number | undefined>} */
const kinds = { object: 1, string: 2, symbol: 3, function: 4 };
const fixedValues = 7;

// Go leaves this address free for argv and the environment. Zeros make both empty.
const argv = 4096;
const stderrKept = 1024;
// Up to this length, a loop beats a call of TextDecoder.
const shortString = 24;

/** Thrown when the module's memory has grown past its cap. */
export class OutOfMemory extends Error {}

/**
 * @typedef {object} GoExports
 * @property {WebAssembly.Memory} memory
 * @property {(argc: number, argv: number) => void} run
 * @property {() => void} resume
 */

export class GoRuntime {
  /** Go's js.Global(): what its packages look up as they start, and nothing else. */
  global = /** @type {Record<string, any>} */ ({
    Object,
    Array,
    Uint8Array,
    fs: { constants: { O_WRONLY: -1, O_RDWR: -1, O_CREAT: -1, O_TRUNC: -1, O_APPEND: -1, O_EXCL: -1 } },
  });
  /** The start of what Go's runtime printed, which it does only as it dies. */
  stderr = "";

  #exports = /** @type {GoExports} */ ({});
  #view = new DataView(new ArrayBuffer(0));
  #bytes = new Uint8Array(0);

  /** syscall/js passes calls of Go functions through this object. */
  #events = {
    _pendingEvent: /** @type {object | null} */ (null),
    _makeFuncWrapper:
      (/** @type {number} */ id) =>
      (/** @type {unknown[]} */ ...args) => {
        const event = { id, args, result: undefined };
        this.#events._pendingEvent = event;
        this.#exports.resume();
        return event.result;
      },
  };
  /**
   * The values that Go holds, by ID. Each reference has its own ID, so none is counted.
   * @type {any[]}
   */
  #values = [NaN, 0, null, true, false, this.global, this.#events];
  /** @type {number[]} */
  #freeIds = [];

  /** @param {number} maxMemoryBytes */
  constructor(maxMemoryBytes) {
    this.maxMemoryBytes = maxMemoryBytes;
  }

  get memoryBytes() {
    return this.#bytes.length;
  }

  /**
   * Runs the module's main until it parks.
   * @param {WebAssembly.Instance} instance
   */
  start(instance) {
    this.#exports = /** @type {any} */ (instance.exports);
    this.#memoryGrew();
    this.#exports.run(0, argv);
  }

  /** Makes the import "javascript". The order of the answers is that of goImports in wasm/internal/tighten/answers.go. */
  dispatcher() {
    const ignore = () => {};
    /** @type {Record<string, (sp: number) => void>} */
    const answers = {
      "runtime.wasmExit": () => {
        throw new Error("the module exited");
      },
      "runtime.wasmWrite": (sp) => {
        const text = this.#bytes.subarray(this.#getInt(sp + 16)).subarray(0, this.#view.getInt32(sp + 24, true));
        this.stderr = (this.stderr + decoder.decode(text)).slice(0, stderrKept);
      },
      "runtime.resetMemoryDataView": () => this.#memoryGrew(),
      // Go takes a time of 0 for a broken clock.
      "runtime.nanotime1": (sp) => this.#setInt(sp + 8, Math.floor(performance.now() * 1e6) + 1),
      "runtime.walltime": (sp) => this.#bytes.fill(0, sp + 8, sp + 20),
      // This only seeds the hashing of maps.
      "runtime.getRandomData": (sp) => this.#getBytes(sp + 8).forEach((_, i, seed) => (seed[i] = Math.random() * 256)),
      // The only timer is the scavenger's, and wasm has no way to return memory.
      "runtime.scheduleTimeoutEvent": ignore,
      "runtime.clearTimeoutEvent": ignore,

      "syscall/js.finalizeRef": (sp) => this.#release(this.#view.getUint32(sp + 8, true)),
      "syscall/js.stringVal": (sp) => this.#setValue(sp + 24, this.#getString(sp + 8)),
      "syscall/js.valueGet": (sp) => this.#setValue(sp + 32, this.#getValue(sp + 8)[this.#getString(sp + 16)]),
      "syscall/js.valueSet": (sp) => setOwn(this.#getValue(sp + 8), this.#getString(sp + 16), this.#getValue(sp + 32)),
      "syscall/js.valueIndex": (sp) => this.#setValue(sp + 24, this.#getValue(sp + 8)[this.#getInt(sp + 16)]),
      "syscall/js.valueSetIndex": (sp) => (this.#getValue(sp + 8)[this.#getInt(sp + 16)] = this.#getValue(sp + 24)),
      "syscall/js.valueLength": (sp) => this.#setInt(sp + 16, this.#getValue(sp + 8).length),
      "syscall/js.valueCall": (sp) => {
        this.#setValue(sp + 56, this.#getValue(sp + 8)[this.#getString(sp + 16)](...this.#getValues(sp + 32)));
        this.#bytes[sp + 64] = 1;
      },
      "syscall/js.valueNew": (sp) => {
        this.#setValue(sp + 40, Reflect.construct(this.#getValue(sp + 8), this.#getValues(sp + 16)));
        this.#bytes[sp + 48] = 1;
      },
      "syscall/js.valuePrepareString": (sp) => {
        const encoded = encoder.encode(this.#getValue(sp + 8));
        this.#setValue(sp + 16, encoded);
        this.#setInt(sp + 24, encoded.length);
      },
      "syscall/js.valueLoadString": (sp) => this.#getBytes(sp + 16).set(this.#getValue(sp + 8)),
      "syscall/js.copyBytesToGo": (sp) => this.#copy(sp, this.#getBytes(sp + 8), this.#getValue(sp + 32)),
      "syscall/js.copyBytesToJS": (sp) => this.#copy(sp, this.#getValue(sp + 8), this.#getBytes(sp + 16)),
    };
    const byNumber = Object.values(answers);
    // A pointer above 2 GiB arrives as a negative number.
    return (/** @type {number} */ number, /** @type {number} */ sp) => byNumber[number](sp >>> 0);
  }

  #memoryGrew() {
    const { buffer } = this.#exports.memory;
    if (buffer.byteLength > this.maxMemoryBytes) throw new OutOfMemory();
    this.#view = new DataView(buffer);
    this.#bytes = new Uint8Array(buffer);
  }

  /**
   * @param {number} sp
   * @param {Uint8Array} to
   * @param {Uint8Array} from
   */
  #copy(sp, to, from) {
    to.set(from);
    this.#setInt(sp + 40, from.length);
    this.#bytes[sp + 48] = 1;
  }

  /** @param {number} address */
  #getInt(address) {
    return this.#view.getUint32(address, true) + this.#view.getInt32(address + 4, true) * 2 ** 32;
  }

  /**
   * @param {number} address
   * @param {number} n
   */
  #setInt(address, n) {
    this.#view.setUint32(address, n, true);
    this.#view.setUint32(address + 4, Math.floor(n / 2 ** 32), true);
  }

  /** @param {number} address of a string or slice */
  #getBytes(address) {
    const start = this.#getInt(address);
    return this.#bytes.subarray(start, start + this.#getInt(address + 8));
  }

  /** @param {number} address */
  #getString(address) {
    const start = this.#getInt(address);
    const end = start + this.#getInt(address + 8);
    let text = "";
    if (end - start <= shortString) {
      for (let at = start; at < end && this.#bytes[at] < 0x80; at++) text += String.fromCharCode(this.#bytes[at]);
    }
    return text.length === end - start ? text : decoder.decode(this.#bytes.subarray(start, end));
  }

  /** @param {number} address */
  #getValue(address) {
    const number = this.#view.getFloat64(address, true);
    if (number === 0) return undefined;
    return Number.isNaN(number) ? this.#values[this.#view.getUint32(address, true)] : number;
  }

  /** @param {number} address of a slice */
  #getValues(address) {
    const values = [];
    for (let i = 0; i < this.#getInt(address + 8); i++) values.push(this.#getValue(this.#getInt(address) + 8 * i));
    return values;
  }

  /**
   * @param {number} address
   * @param {unknown} value
   */
  #setValue(address, value) {
    if (value === undefined || (typeof value === "number" && value !== 0 && !Number.isNaN(value))) {
      this.#view.setFloat64(address, value ?? 0, true);
      return;
    }
    const kind = (value !== null && kinds[typeof value]) || 0;
    this.#view.setUint32(address, kind ? this.#retain(value) : fixedId(value), true);
    this.#view.setUint32(address + 4, nanHead | kind, true);
  }

  /** @param {unknown} value */
  #retain(value) {
    const id = this.#freeIds.pop() ?? this.#values.length;
    this.#values[id] = value;
    return id;
  }

  /** @param {number} id */
  #release(id) {
    if (id < fixedValues) return;
    this.#values[id] = null;
    this.#freeIds.push(id);
  }
}

/** @param {unknown} value NaN, 0, null or a boolean */
const fixedId = (value) => (value === 0 ? 1 : value === null ? 2 : value === true ? 3 : value === false ? 4 : 0);

/**
 * A key may be a name from the user's job, and "__proto__" must stay a name.
 * @param {Record<string, unknown>} object
 * @param {string} key
 * @param {unknown} value
 */
function setOwn(object, key, value) {
  if (key === "__proto__") Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
  else object[key] = value;
}
