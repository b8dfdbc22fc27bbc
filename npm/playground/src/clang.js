// How to call clang for OpenCL C, for the page's worker and for the build alike.

/** @import { Command } from "@yowasp/clang" */
/** @import { Diagnostic } from "gpulower" */
/** @import { State } from "./state.js" */

/**
 * @typedef {{ flags: string[], source: string }} Request
 * @typedef {{ ir?: string, log: string }} Compiled without `ir` if clang failed
 */

const sourceFile = "shader";
const forOpenCL = ["-x", "cl", "-triple", "spirv64-unknown-unknown", "-cl-std=CL2.0", "-fdeclare-opencl-builtins"];

/**
 * @param {State} state
 * @returns {Request}
 */
export const requestFor = ({ source, optimize, flags }) => ({ flags: [...forOpenCL, optimize, ...(flags.match(/\S+/g) ?? [])], source });

/**
 * @param {Command} runLLVM
 * @param {Request} request
 * @returns {Promise<Compiled>}
 */
export async function compile(runLLVM, { flags, source }) {
  const decoder = new TextDecoder();
  let log = "";
  const print = (/** @type {Uint8Array | null} */ bytes) => void (log += bytes ? decoder.decode(bytes, { stream: true }) : "");
  const args = ["clang", "-cc1", ...flags, "-finclude-default-header", "-internal-isystem", "/usr/include", "-ferror-limit", "20", "-emit-llvm", "-o", "out", sourceFile];
  try {
    const files = await runLLVM(args, { [sourceFile]: source }, { stdout: print, stderr: print, decodeASCII: false, fetchProgress() {} });
    const out = files?.out;
    return out instanceof Uint8Array ? { ir: new TextDecoder().decode(out), log } : { log: `${log}error: with these flags clang writes no IR\n` };
  } catch (error) {
    return { log: log.includes("error: ") ? log : `${log}error: clang crashed: ${error}\n` };
  }
}

/**
 * @param {string} log
 * @param {string} filename what the page calls the source
 * @returns {Diagnostic[]}
 */
export function parseLog(log, filename) {
  return Array.from(log.matchAll(/^(?:(\S+):(\d+):(\d+): )?(?:fatal )?(error|warning|note): (.*)$/gm), ([, file, line, column, severity, message]) => ({
    severity: /** @type {Diagnostic["severity"]} */ (severity),
    message,
    ...(file && { file: file === sourceFile ? filename : file, line: Number(line), column: Number(column) }),
  }));
}
