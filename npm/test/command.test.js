import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, lstatSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { nativeCommand, nativeEnv, root, scratch, shader, stage } from "./support.js";

const npmCommand = [process.execPath, join(stage, "npm/src/cli.js")];

/** Runs a command in a fresh directory, and returns all that it did. */
function observe([command, ...first], line, input = "") {
  const cwd = scratch();
  cpSync(join(root, "examples/shaders"), cwd, { recursive: true });
  writeFileSync(join(cwd, "bad.ll"), "define void @f() {\n  ret i32 0\n}\n");
  writeFileSync(join(cwd, "old"), "old", { mode: 0o600 });
  mkdirSync(join(cwd, "src/tint.hlsl"), { recursive: true });
  writeFileSync(join(cwd, "src/wrapper.hlsl"), '#include "tint.hlsl"\n');
  symlinkSync("old", join(cwd, "link"));
  const { status, stdout, stderr } = spawnSync(command, [...first, ...line.split(" ")], { cwd, input, env: nativeEnv, encoding: "latin1", maxBuffer: 1 << 24 });
  const files = {};
  for (const name of readdirSync(cwd, { recursive: true })) {
    const stat = lstatSync(join(cwd, name));
    if (stat.isFile()) files[name] = { text: readFileSync(join(cwd, name), "latin1"), mode: stat.mode & 0o777 };
  }
  return { status, stdout, stderr, files };
}

const manyGlobals = Array.from({ length: 10_000 }, (_, i) => `@g${i} = global i32 ${i}\n`).join("");

for (const [line, status, check, input] of [
  ["--emit dxil", 0, ({ stdout }) => assert.match(stdout, /^DXBC/), shader("tint.dx.ll")],
  ["-S - -passes=verify -o -", 0, ({ stdout }) => assert.ok(stdout.endsWith(manyGlobals)), manyGlobals],
  ["tint.vk.ll -emit=spirv -o link", 0, ({ files }) => assert.ok(files.old.text.startsWith("\x03\x02\x23\x07") && files.old.mode === 0o600)],
  ["tint.dx.ll -o /dev/null", 0, ({ stdout }) => assert.equal(stdout, "")],
  ["tint.dx.ll -check tint.job.json -verify-each", 0, ({ stdout }) => assert.match(stdout, /cbufferLoadLegacy/)],
  ["run tint.vk.ll tint.job.json", 0, ({ stdout }) => assert.ok(JSON.parse(stdout).buffers.Colors)],
  ["mesh.hlsl /T ps_6_0 -Epixel -O3 -Fo out", 0, ({ files }) => assert.match(files.out.text, /^DXBC/)],
  ["src/wrapper.hlsl -I old -I . -reflect=out", 0, ({ files }) => assert.deepEqual(JSON.parse(files.out.text).includes, ["tint.hlsl"])],
  ["run src/wrapper.hlsl tint.job.json -I. -engine=wasm", 0, ({ stdout }) => assert.ok(JSON.parse(stdout).buffers.Colors)],
  ["src/wrapper.hlsl", 1, ({ stderr }) => assert.match(stderr, /cannot find the file "tint.hlsl"/)],
  ["-list-passes", 0, ({ stdout }) => assert.match(stdout, /dxil-cbuffer-access/)],
  ["tint.dx.ll bad.ll tint.vk.ll -emit=json -outdir=a/b", 1, ({ files }) => assert.ok(files["a/b/tint.vk.json"] && !files["a/b/bad.json"])],
  ["bad.ll -o old", 1, ({ stderr, files }) => assert.match(files.old.text + stderr, /^oldbad\.ll:2:\d+: error: .*\n {2}ret i32 0\n +\^\n$/)],
  ["gone.ll", 1, ({ stderr }) => assert.equal(stderr, "gpulower: error: cannot read gone.ll: no such file or directory\n")],
  ["tint.dx.ll -o gone/x", 1, ({ stderr }) => assert.match(stderr, /cannot write gone\/x/)],
  ["-pases=x", 2, ({ stderr }) => assert.match(stderr, /did you mean "-passes"/)],
]) {
  test(`gpulower ${line}`, () => {
    const outcome = observe(npmCommand, line, input);
    assert.equal(outcome.status, status, outcome.stderr);
    check(outcome);
    assert.deepEqual(observe([nativeCommand], line, input), outcome);
  });
}

test("the npm command has no native engine", () => {
  assert.equal(observe(npmCommand, "tint.dx.ll -engine=wasm").status, 0);
  assert.equal(observe(npmCommand, "tint.dx.ll -engine=native").status, 2);
});
