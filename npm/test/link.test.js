import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { importStaged, native, shader, shaderPath } from "./support.js";

const { createLowerer, createWorkerLowerer, link } = await importStaged();
const [lowerer, worker] = [await createLowerer(), await createWorkerLowerer()];
after(() => worker.dispose());

const source = shader("mesh.hlsl");
const [vertex, pixel] = ["mesh.vs.dxil", "mesh.ps.dxil"].map((name) => readFileSync(shaderPath(name)));

test("every API links as the command does", async () => {
  for (const emit of ["wgsl", "spirv"]) {
    const expected = JSON.parse(native("link", shaderPath("mesh.vs.dxil"), shaderPath("mesh.ps.dxil"), `-emit=${emit}`));
    for (const stage of [expected.vertex, expected.pixel].filter(({ binary }) => binary)) {
      stage.binary = new Uint8Array(Buffer.from(stage.binary, "base64"));
    }
    for (const each of [link, lowerer.link, worker.link]) assert.deepEqual(await each({ vertex, pixel }, { emit }), expected);
  }
});

test("the stages come by name, as a list, or in one source", async () => {
  const expected = await link(source, { emit: "wgsl" });
  assert.deepEqual([expected.vertex.entries[0].name, expected.pixel.entries[0].name], ["vertex", "pixel"]);
  for (const stages of [
    { vertex: source, pixel: new TextEncoder().encode(source), compute: undefined },
    [{ input: source, entry: "pixel" }, { input: source, stage: "vertex" }],
    { input: source },
  ]) {
    for (const each of [link, worker.link]) assert.deepEqual(await each(stages, { emit: "wgsl" }), expected);
  }
});

test("each stage waits for its own includes", async () => {
  const files = { "a/stage.hlsli": "float4 vs() : SV_Position { return 1; }", "b/stage.hlsli": "float4 ps() : SV_Target { return COLOUR; }" };
  const input = '#include "stage.hlsli"';
  const stages = { vertex: { input, filename: "a/v.hlsl" }, pixel: { input, filename: "b/p.hlsl", defines: { COLOUR: "0.625" } } };
  for (const each of [link, worker.link]) {
    const linked = await each(stages, { emit: "wgsl", hlsl: { include: async (path) => files[path] } });
    assert.deepEqual(linked.includes, Object.keys(files));
    assert.match(linked.pixel.wgsl, /0\.625/);
  }
});

test("a mistake in the stages is named", async () => {
  for (const [stages, message] of [
    [{ vertex: source, fragment: source }, /no stage "fragment"/],
    [{ vertex: { input: source, entri: "vertex" } }, /unknown option "vertex.entri"/],
    [{ vertex: 1 }, /a stage must be a string, bytes, or an object with an input/],
    [undefined, /a stage must be/],
    [{}, /got 0 shaders/],
  ]) {
    for (const each of [link, worker.link]) await assert.rejects(each(stages, { emit: "wgsl" }), { code: "usage", message });
  }
  await assert.rejects(link({ vertex: pixel }, { emit: "wgsl" }), { code: "input", message: /given as the vertex shader/ });
  await assert.rejects(link(source), { code: "usage", message: /spirv or wgsl/ });
});
