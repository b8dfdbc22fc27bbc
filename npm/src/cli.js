#!/usr/bin/env node
// The gpulower command. It is Go's own (internal/api/command), run inside the
// module. This file is its operating system: see jsapi/command.go.

import { LowerError, messageOf } from "./error.js";
import { Instance, instantiate } from "./instance.js";
import { load } from "./load.js";
import { builtin } from "./platform.js";

// An import would load every lazy part of these modules.
const fs = builtin("node:fs");
const path = builtin("node:path");

/**
 * Makes a file method return the reason for its failure, in the words of Go's.
 * @template {unknown[]} Args
 * @param {(...args: Args) => unknown} method
 */
function attempt(method) {
  return (/** @type {Args} */ ...args) => {
    try {
      return method(...args);
    } catch (error) {
      const { errno = 0 } = /** @type {NodeJS.ErrnoException} */ (error);
      return builtin("node:util").getSystemErrorMap().get(errno)?.[1] ?? messageOf(error);
    }
  };
}

/**
 * Waits out a standard stream that the parent process left non-blocking.
 * @param {() => number} transfer
 */
function whenReady(transfer) {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if (/** @type {NodeJS.ErrnoException} */ (error).code !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

function readStdin() {
  const chunks = [];
  for (;;) {
    const chunk = Buffer.allocUnsafe(1 << 16);
    const size = whenReady(() => fs.readSync(0, chunk));
    if (size === 0) return Buffer.concat(chunks);
    chunks.push(chunk.subarray(0, size));
  }
}

/**
 * @param {number} descriptor
 * @param {Uint8Array} data
 */
function writeAll(descriptor, data) {
  for (let done = 0; done < data.length; ) done += whenReady(() => fs.writeSync(descriptor, data, done));
}

/** @param {string} file */
function followLinks(file) {
  try {
    return fs.realpathSync.native(file);
  } catch {
    return file;
  }
}

/**
 * @param {string} file
 * @param {Uint8Array} data
 */
function replaceFile(file, data) {
  const target = followLinks(file);
  const old = fs.lstatSync(target, { throwIfNoEntry: false });
  // A device or pipe cannot be replaced.
  if (old && !old.isFile()) return fs.writeFileSync(file, data);
  const draft = `${target}.${process.pid}.tmp`;
  try {
    fs.writeFileSync(draft, data);
    if (old) fs.chmodSync(draft, old.mode);
    fs.renameSync(draft, target);
  } catch (error) {
    fs.rmSync(draft, { force: true });
    throw error;
  }
}

/**
 * Gives a FileKind of package command.
 * @param {string} file
 */
function kind(file) {
  try {
    return fs.statSync(file).isFile() ? "regular" : "other";
  } catch {
    return "missing";
  }
}

const system = {
  kind,
  readFile: attempt((/** @type {string} */ file) => (file === "-" ? readStdin() : fs.readFileSync(file))),
  writeFile: attempt((/** @type {string} */ file, /** @type {Uint8Array} */ data) => (file === "-" ? writeAll(1, data) : replaceFile(file, data))),
  makeDirectory: attempt((/** @type {string} */ directory) => void fs.mkdirSync(directory, { recursive: true })),
  listFiles: attempt((/** @type {string} */ directory) =>
    fs.existsSync(directory) && fs.statSync(directory).isDirectory()
      ? fs
          .readdirSync(directory, { recursive: true, encoding: "utf8" })
          .filter((name) => !fs.statSync(path.join(directory, name)).isDirectory())
          .map((name) => name.replaceAll(path.sep, "/"))
      : undefined,
  ),
  absolute: (/** @type {string} */ file) => path.resolve(file).replaceAll(path.sep, "/"),
  log: attempt((/** @type {string} */ text) => writeAll(2, Buffer.from(text))),
  isTerminal: (/** @type {number} */ descriptor) => builtin("node:tty").isatty(descriptor),
};

try {
  const instance = new Instance(await instantiate(await load({})));
  process.exitCode = instance.call("command", process.argv.slice(2), system);
} catch (error) {
  system.log(`gpulower: ${error instanceof LowerError ? "" : "error: "}${messageOf(error)}\n`);
  process.exitCode = 1;
}
