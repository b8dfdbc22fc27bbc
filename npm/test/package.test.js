import assert from "node:assert/strict";
import { cpSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { findProgram, install, native, pack, root, scratch, shaderPath, shell, stage } from "./support.js";

const expected = String(native(shaderPath("tint.dx.ll")));
const { tarball, files } = pack();

// A PATH with what npm needs, and no Go.
const withoutGo = { ...process.env, PATH: scratch() };
for (const name of ["node", "npm", "git", "sh", "basename", "sed", "uname"]) symlinkSync(findProgram(name), join(withoutGo.PATH, name));

const project = install(tarball, withoutGo);
const node = (...args) => shell("node", args, project, withoutGo);
const command = (directory) => shell(join(directory, "node_modules/.bin/gpulower"), [shaderPath("tint.dx.ll")], directory, withoutGo);

function typeCheck(file) {
  const flags = "--noEmit --strict --allowJs --checkJs --module nodenext --types node --typeRoots".split(" ");
  node(join(root, "node_modules/typescript/bin/tsc"), ...flags, join(root, "node_modules/@types"), file);
}

test("the tarball holds only the package, which depends on nothing", () => {
  const types = ["gpulower", "plugin", "shader", "webgpu"].map((name) => `npm/${name}.d.ts`);
  const others = files.filter((file) => !/^(npm\/src\/|docs\/|README|NOTICE)/.test(file));
  assert.deepEqual(others.sort(), ["CHANGELOG.md", "LICENSE", ...types, "package.json", "wasm/gpulower.wasm"]);
  assert.deepEqual(Object.keys(JSON.parse(readFileSync(join(project, "package-lock.json"))).packages), ["", "node_modules/gpulower"]);
});

test("import, require and the command work from the tarball", () => {
  const source = JSON.stringify(readFileSync(shaderPath("tint.dx.ll"), "utf8"));
  const print = `.lower(${source})).then(({ ir }) => process.stdout.write(ir))`;
  assert.equal(node("--input-type=module", "-e", `import("gpulower").then((gpulower) => gpulower${print}`), expected);
  assert.equal(node("--input-type=module", "-e", `(await import("gpulower")).createWorkerLowerer().then((worker) => worker${print}`), expected);
  assert.equal(node("--input-type=commonjs", "-e", `require("gpulower").createLowerer({ wasm: require.resolve("gpulower/gpulower.wasm") }).then((it) => it${print}`), expected);
  assert.equal(command(project), expected);
});

test("the Node example builds both binaries, and type-checks against the tarball", () => {
  cpSync(join(root, "examples/node/build.js"), join(project, "build.js"));
  node("build.js", join(root, "examples/shaders"), "out");
  assert.deepEqual(readFileSync(join(project, "out/tint.dx.dxil")), native("-emit=dxil", shaderPath("tint.dx.ll")));
  assert.deepEqual(readFileSync(join(project, "out/tint.vk.spv")), native("-emit=spirv", shaderPath("tint.vk.ll")));
  typeCheck("build.js");
});

test("the Node example compiles HLSL, and type-checks against the tarball", () => {
  cpSync(join(root, "examples/node/compile.js"), join(project, "compile.js"));
  assert.equal(node("compile.js", shaderPath("mesh.hlsl"), "pixel"), String(native("-emit=wgsl", "-Epixel", shaderPath("mesh.hlsl"))));
  typeCheck("compile.js");
});

test("a git URL installs without Go", () => {
  const repository = scratch();
  const git = (...args) => shell("git", ["-c", "user.name=test", "-c", "user.email=test@example.invalid", ...args], repository);
  git("init", "-q");
  git("--work-tree", stage, "add", "--all");
  git("commit", "-qm", "Stage");
  assert.equal(command(install(`git+${pathToFileURL(repository)}`, { ...withoutGo, npm_config_allow_git: "all" })), expected);
});

test("a Go program outside the checkout imports host", () => {
  const path = "github.com/gpulower/gpulower";
  const module = scratch();
  const ours = readFileSync(join(stage, "go.mod"), "utf8");
  writeFileSync(join(module, "go.mod"), `${ours.replace(path, "example.invalid/outside")}\nrequire ${path} v0.0.0\nreplace ${path} => ${stage}\n`);
  cpSync(join(stage, "go.sum"), join(module, "go.sum"));
  cpSync(join(root, "npm/test/fixtures/outside.go.txt"), join(module, "main.go"));
  assert.equal(shell("go", ["run", "-trimpath", ".", shaderPath("tint.dx.ll")], module), expected);
});
