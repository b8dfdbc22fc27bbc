import { execFileSync } from "node:child_process";
import { accessSync, constants, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const stage = join(root, ".cache/stage");
export const nativeCommand = join(stage, "gpulower");
export const wasmPath = join(stage, "wasm/gpulower.wasm");

/** Keeps wazero's cache out of the user's own, and Go's where it is. */
export const nativeEnv = { ...process.env, XDG_CACHE_HOME: join(stage, ".cache") };

export const importStaged = (file = "index.js") => import(pathToFileURL(join(stage, "npm/src", file)));
export const shaderPath = (name) => join(root, "examples/shaders", name);
export const shader = (name) => readFileSync(shaderPath(name), "utf8");
export const endless = readFileSync(join(root, "host/testdata/endless.ll"), "utf8");
export const nestedType = (depth) => `@g = external global ${"[1 x ".repeat(depth)}i32${"]".repeat(depth)}`;

export const shell = (command, args, cwd, env) => execFileSync(command, args, { cwd, env, encoding: "utf8", stdio: "pipe" });
export const native = (...args) => execFileSync(nativeCommand, args, { env: nativeEnv });

const scratchRoot = mkdtempSync(join(tmpdir(), "gpulower-"));
process.on("exit", () => rmSync(scratchRoot, { recursive: true, force: true }));

/** Makes a directory outside the checkout, which lasts as long as the process. */
export const scratch = () => mkdtempSync(join(scratchRoot, "t"));

/** Writes files by their paths, with the folders that they need, and gives the folder. */
export function writeFiles(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

export function findProgram(...names) {
  const paths = names.flatMap((name) => process.env.PATH.split(delimiter).map((directory) => join(directory, name)));
  return paths.find((path) => {
    try {
      accessSync(path, constants.X_OK);
      return true;
    } catch {
      return false;
    }
  });
}

export function pack() {
  const directory = scratch();
  const [{ filename, files }] = JSON.parse(shell("npm", ["pack", "--json", "--pack-destination", directory], stage));
  return { tarball: join(directory, filename), files: files.map(({ path }) => path) };
}

/** Makes a project that has installed gpulower from source, offline. */
export function install(source, env) {
  const project = scratch();
  writeFileSync(join(project, "package.json"), '{ "private": true, "type": "module" }');
  shell("npm", ["install", "--offline", "--no-audit", "--no-fund", source], project, env);
  return project;
}
