import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { runInNewContext } from "node:vm";
import { importStaged, native, nestedType, root, shader, shaderPath, wasmPath } from "./support.js";

const globalsBefore = Reflect.ownKeys(globalThis);
const { createLowerer, listPasses, listPipelines, lower, LowerError, run, version } = await importStaged();

const dx = shader("tint.dx.ll");
const vk = shader("tint.vk.ll");
const job = shader("tint.job.json");
const verify = { passes: ["verify"] };
const lowerer = await createLowerer();
const expected = lowerer.lower(dx);

test("sets no globals", () => {
  assert.deepEqual(Reflect.ownKeys(globalThis).filter((key) => typeof key === "string" && !globalsBefore.includes(key)), []);
});

test("has one version everywhere", () => {
  assert.equal(JSON.parse(readFileSync(join(root, "package.json"))).version, version);
  assert.equal(String(native("-version")), `gpulower ${version}\n`);
});

test("gives the native command's result object", async () => {
  assert.deepEqual(await lower(dx), JSON.parse(native("-emit=json", shaderPath("tint.dx.ll"))));
  assert.deepEqual(expected.resources.map(({ name }) => name).sort(), ["Colors", "Settings"]);
});

test("runs a job given as text, bytes or an object", async () => {
  const { expect } = JSON.parse(job);
  const result = await run(dx, job);
  assert.deepEqual(result.buffers.Colors, expect[0].data);
  assert.deepEqual(result, JSON.parse(native("run", shaderPath("tint.dx.ll"), shaderPath("tint.job.json"))));
  assert.deepEqual(lowerer.run(dx, Buffer.from(job)), result);
  assert.deepEqual(lowerer.run(lowerer.lower(dx, { emit: "dxil" }).binary, JSON.parse(job)).buffers, result.buffers);
});

test("a buffer may be named __proto__", () => {
  assert.ok(Object.hasOwn(lowerer.run(dx, job.replaceAll("Colors", "__proto__")).buffers, "__proto__"));
});

test("lists passes and pipelines", async () => {
  const names = (await listPasses()).map(({ name }) => name);
  const { passes } = (await listPipelines()).find(({ name }) => name === "directx");
  assert.ok(names.includes("dxil-cbuffer-access"));
  assert.equal(lowerer.lower(dx, { passes }).ir, expected.ir);
  assert.deepEqual(lowerer.lower(dx, { trace: true }).trace.map(({ pass }) => pass), ["input", ...passes.map((p) => p.split("<")[0])]);
});

test("takes every kind of buffer, and text as editors save it", () => {
  const bytes = new TextEncoder().encode(`..${dx}..`);
  const foreign = runInNewContext("new Uint8Array(size)", { size: dx.length });
  foreign.set(bytes.subarray(2, -2));
  const inputs = [bytes.subarray(2, -2), new DataView(bytes.buffer, 2, dx.length), foreign.buffer, `\ufeff${dx.trim().replaceAll("\n", "\r\n")}`];
  for (const input of inputs) assert.deepEqual(lowerer.lower(input), expected);
});

test("bad input throws with its place, and the next call works", () => {
  for (const input of [dx.slice(0, dx.length / 2), dx.replace("fmul", "mul"), new Uint8Array([0, 255, 254])]) {
    assert.throws(
      () => lowerer.lower(input, { filename: "é.ll" }),
      (error) => {
        const { file, line, column } = error.diagnostics.at(-1);
        assert.ok(error instanceof LowerError && error.code === "input" && line > 0 && column > 0, error);
        assert.ok(error.message.startsWith(`é.ll:${line}:${column}: error: `) && file === "é.ll", error.message);
        assert.match(error.rendered, /\n\s*\^$/);
        return true;
      },
    );
    assert.deepEqual(lowerer.lower(dx), expected);
  }
});

test("bad options are refused by name", async () => {
  for (const [options, message] of [
    [{ pases: [] }, /unknown option "pases"; the choices are passes, emit/],
    [{ limits: { step: 1 } }, /unknown option "limits.step"/],
    [{ limits: { steps: 1.5 } }, /"limits.steps" must be an integer/],
    [{ passes: "verify" }, /"passes" must be an array/],
    [{ passes: [1] }, /"passes\[0]" must be a string/],
    [{ passes: ["verfy"] }, /did you mean "verify"/],
    [{ bindings: { shift: { t: null } } }, /"bindings.shift.t" must be an integer/],
    [{ bindings: { shift: { t: undefined } } }, /"bindings.shift.t" must be an integer/],
    [{ bindings: { map: { s0: null } } }, /"bindings.map.s0" must be an object/],
    [{ bindings: { map: { s0: { set: null, binding: 1 } } } }, /"bindings.map.s0.set" must be an integer/],
    [{ bindings: { map: { s0: { set: 1 } } } }, /"bindings.map.s0.binding" must be an integer/],
    [{ storageFormats: { u0: null } }, /"storageFormats.u0" must be a string/],
    [{ emit: "elf" }, /emit must be/],
    ["dxil", /the options must be an object/],
  ]) {
    assert.throws(() => lowerer.lower(dx, options), { code: "usage", message });
  }
  assert.throws(() => lowerer.lower(7), { code: "usage", message: /the input must be/ });
  assert.throws(() => lowerer.run(dx), { code: "usage", message: /the job must be/ });
  await assert.rejects(createLowerer({ wasmURL: "x" }), /unknown option "wasmURL"/);
  assert.deepEqual(lowerer.lower(dx, { emit: undefined, limits: null }), expected);
});

test("limits can be set", () => {
  assert.throws(() => lowerer.lower(dx, { limits: { inputBytes: 10 } }), { code: "limit", message: /inputBytes/ });
  assert.throws(() => lowerer.run(dx, job, { limits: { steps: 3 } }), { code: "limit", message: /steps/ });
  assert.throws(() => lowerer.lower(nestedType(990), verify), { code: "limit", message: /nesting/ });
  assert.match(lowerer.lower(nestedType(990), { ...verify, limits: { nesting: 1000 } }).ir, /@g/);
});

test("a long chain of calls meets the highest limit on nesting before the end of the stack", () => {
  const calls = Array.from({ length: 2000 }, (_, i) => `uint f${i + 1}() { return f${i}() + 1; }`);
  const source = `uint f0() { return 1; }\n${calls.join("\n")}\nuint main() : SV_Target { return f2000(); }`;
  assert.throws(() => lowerer.lower(source, { limits: { nesting: 1000 } }), { code: "limit", message: /\(nesting\) is 1000/ });
});

test("running out of memory harms no later call", async () => {
  const small = await createLowerer({ maxMemoryBytes: 48 << 20 });
  const huge = `define void @f(ptr %p) {\n${"load i8, ptr %p\n".repeat(600_000)}ret void\n}`;
  assert.throws(() => small.lower(huge, verify), { code: "limit", message: /maxMemoryBytes/ });
  assert.deepEqual(small.lower(dx), expected);
});

test("running out of stack harms no later call", () => {
  const deep = nestedType(990);
  // Goes to the end of the stack, and tries at intervals on the way back until the module itself overflows.
  let failure;
  (function descend(depth) {
    try {
      descend(depth + 1);
    } catch {
      return;
    }
    if (failure || depth % 200 !== 0) return;
    try {
      lowerer.lower(deep, { ...verify, limits: { nesting: 1000 } });
    } catch (error) {
      if (error instanceof LowerError) failure = error;
    }
  })(0);
  assert.match(failure.message, /ran out of stack/);
  assert.equal(failure.code, "limit");
  assert.deepEqual(lowerer.lower(dx), expected);
});

test("10,000 good and bad calls give the right bytes in flat memory", async () => {
  const own = await createLowerer();
  const spirv = native("-emit=spirv", shaderPath("tint.vk.ll"));
  const dxil = native("-emit=dxil", shaderPath("tint.dx.ll"));
  const calls = [
    () => assert.equal(own.lower(dx).ir, expected.ir),
    () => assert.ok(spirv.equals(own.lower(vk, { emit: "spirv" }).binary)),
    (i) => assert.throws(() => own.lower(`${dx.slice(0, i % dx.length)}\n)`), { code: "input" }),
    () => assert.ok(dxil.equals(own.lower(dx, { emit: "dxil" }).binary)),
    () => assert.throws(() => own.lower(dx, { passes: ["nope"] }), { code: "usage" }),
  ];
  const memory = [];
  for (let i = 0; i < 10_000; i++) {
    calls[i % calls.length](i);
    if (i % 5000 === 4999) memory.push(own.memoryBytes());
  }
  assert.ok(memory[1] <= memory[0] * 1.3 && memory[1] < 56 << 20, `the module grew from ${memory.join(" to ")} bytes`);
});

test("the module can be a path, a URL, bytes or compiled", async () => {
  const bytes = readFileSync(wasmPath);
  for (const wasm of [wasmPath, pathToFileURL(wasmPath), bytes, await WebAssembly.compile(bytes)]) {
    const own = await createLowerer({ wasm });
    assert.deepEqual(own.lower(dx), expected);
    own.dispose();
    assert.throws(() => own.lower(dx), /disposed/);
  }
  await assert.rejects(createLowerer({ wasm: join(root, "gone.wasm") }), /cannot load gpulower.wasm from .*gone.wasm/);
});

test("another binary is refused by name", async () => {
  const patched = (from, to) => Buffer.from(readFileSync(wasmPath, "latin1").replaceAll(from, to), "latin1");
  await assert.rejects(createLowerer({ wasm: patched(version, "9.9.9") }), new RegExp(`gpulower ${version}: it is version 9.9.9`));
  await assert.rejects(createLowerer({ wasm: patched("javascript", "typescript") }), /unknown import gpulower.typescript/);
  await assert.rejects(createLowerer({ wasm: Buffer.from("\0asm\x01\0\0\0") }), /this is not the gpulower.wasm/);
});
