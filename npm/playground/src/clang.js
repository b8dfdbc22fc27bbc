// How to call clang, for the page's worker and for the build alike.

/** @import { Command } from "@yowasp/clang" */
/** @import { Diagnostic } from "gpulower" */
/** @import { State } from "./state.js" */

/**
 * @typedef {{ flags: string[], source: string }} Request
 * @typedef {{ ir?: string, log: string }} Compiled without `ir` if clang failed
 */

const sourceFile = "shader";

/**
 * Where no function is called main, this takes the first with numthreads, or else the last with a semantic.
 * @param {string} source
 * @param {string} entry the setting
 */
export function findEntry(source, entry) {
  const code = source.replace(/\/\/.*/g, "");
  if ((entry && entry !== "main") || /\bmain\s*\(/.test(code)) return entry || "main";
  const compute = /\[\s*numthreads\b[^{;]{0,400}?\bvoid\s+(\w+)/i.exec(code);
  const others = [...code.matchAll(/\b(\w+)\s*\([^(){};]{0,2000}(?::[^(){};]{0,2000}\)|\)\s*:\s*\w+)\s*\{/g)];
  return compute?.[1] ?? others.at(-1)?.[1] ?? "main";
}

const lacking = /'((?:RW)?Texture\w+|Sampler\w*State|ConstantBuffer|mul|transpose|Interlocked\w+|Quad\w+|Wave\w+|Load[234]?|Store[234]?)'/;

/**
 * Explains the errors that are no fault of the shader.
 * @param {Compiled} compiled
 * @param {State} state
 * @returns {Diagnostic[]}
 */
export function adviceFor({ ir, log }, { language }) {
  if (language !== "hlsl") return [];
  if (ir !== undefined && !ir.includes('"hlsl.shader"')) {
    return [{ severity: "error", message: "the source has no function with the entry point's name; set that under More" }];
  }
  const name = lacking.exec(log.match(/error: (use of undeclared|unknown type|no template|no member).*/g)?.join() ?? "")?.[1];
  const message = `${name} is good HLSL, but this page's clang lacks it. Drop in a .dxil from DXC, or IR from clang 23.`;
  return name ? [{ severity: "note", message }] : [];
}

/**
 * @param {State} state
 * @returns {Request}
 */
export function requestFor({ language, source, target, model, stage, optimize, entry, flags }) {
  const system = target === "vulkan" ? "spirv1.6-unknown-vulkan1.3" : `dxil-unknown-shadermodel${model}`;
  const forLanguage =
    language === "opencl"
      ? ["-x", "cl", "-triple", "spirv64-unknown-unknown", "-cl-std=CL2.0", "-fdeclare-opencl-builtins"]
      : ["-x", "hlsl", "-triple", `${system}-${stage}`, "-hlsl-entry", findEntry(source, entry)];
  return { flags: [...forLanguage, optimize, ...(flags.match(/\S+/g) ?? [])], source };
}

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
