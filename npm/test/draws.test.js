// Draws that a job cannot describe: with several samples, from other bases, and with createPipeline's own defaults.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { GPUBufferUsage, GPUMapMode, GPUTextureUsage, needing, openDevice } from "./device.js";
import { importStaged, root } from "./support.js";

const { lower } = await importStaged();
const { createPipeline, packMembers } = await importStaged("webgpu/index.js");

const device = await openDevice();

const load = (path, options) => lower(readFileSync(join(root, "passes/internal", path)), { emit: "wgsl", ...options });

/** Draws three vertices to a square, and gives its first row. `buffers` has the bytes of each resource by name, and gets their final ones. */
async function draw(on, shaders, { buffers = {}, samples = 1, width = 1, bases = [], blend, primitive } = {}) {
  const format = samples > 1 || blend ? "rgba8unorm" : "rgba32float";
  const pipeline = await createPipeline(on, shaders, { targets: [{ format, blend }], multisample: { count: samples }, primitive });
  const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
  const target = on.createTexture({ size: [width, width], format, sampleCount: samples, usage });
  const bound = Object.values(shaders).flatMap((shader) => shader.resources.filter((resource) => resource.layout)).map(({ name, binding }) => {
    const { STORAGE, UNIFORM, COPY_SRC, COPY_DST } = GPUBufferUsage;
    const buffer = on.createBuffer({ size: buffers[name].byteLength, usage: STORAGE | UNIFORM | COPY_SRC | COPY_DST });
    on.queue.writeBuffer(buffer, 0, buffers[name]);
    return { name, binding, resource: { buffer } };
  });
  const encoder = on.createCommandEncoder();
  const pass = encoder.beginRenderPass({ colorAttachments: [{ view: target.createView(), loadOp: "clear", storeOp: "store" }] });
  pass.setPipeline(pipeline);
  if (bound.length > 0) pass.setBindGroup(0, on.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries: bound }));
  pass.draw(3, 1, ...bases);
  pass.end();
  const readback = on.createBuffer({ size: 256 * (1 + bound.length), usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
  if (samples === 1) encoder.copyTextureToBuffer({ texture: target }, { buffer: readback }, [width, 1]);
  bound.forEach(({ resource: { buffer } }, i) => encoder.copyBufferToBuffer(buffer, 0, readback, 256 * (1 + i), buffer.size));
  on.queue.submit([encoder.finish()]);
  await readback.mapAsync(GPUMapMode.READ);
  const bytes = readback.getMappedRange().slice(0);
  bound.forEach(({ name }, i) => buffers[name].set(new buffers[name].constructor(bytes, 256 * (1 + i), buffers[name].length)));
  return [...new (blend ? Uint8Array : Float32Array)(bytes, 0, 4 * width)];
}

async function drawSamples(shaders) {
  const buffers = { Out: new Float32Array(12), Count: new Uint32Array(1) };
  await draw(device, shaders, { buffers, samples: 4 });
  assert.equal(buffers.Count[0], 4);
  return [...buffers.Out].map((value) => Math.round(value * 1000) / 1000);
}

describe("on Dawn", needing(device), () => {
  test("a shader that only declares SV_SampleIndex runs for each sample", async () => {
    await drawSamples({ pixel: await load("logical/testdata/sample-index-unused.dxil") });
  });

  test("a position with the mode sample is that of each sample", async () => {
    const positions = await drawSamples({ pixel: await load("logical/testdata/sample-position.dxil") });
    assert.deepEqual(positions.slice(0, 4).sort(), [0.125, 0.375, 0.625, 0.875]);
  });

  test("for each sample, plain inputs are those of the pixel's centre", async () => {
    const [pixel, vertex] = [await load("logical/testdata/sample-centre.dxil"), await load("logical/testdata/sample-centre.vs.dxil")];
    assert.deepEqual(await drawSamples({ pixel, vertex }), [0.5, 0.375, 0.5].flatMap((value) => Array(4).fill(value)));
  });

  test("with drawBases, the IDs count from the draw's own start", async () => {
    const pixel = await load("back/wgsl/testdata/draw-bases.dxil");
    const vertex = await load("back/wgsl/testdata/draw-bases.vs.dxil", { wgsl: { drawBases: true } });
    const DrawBases = packMembers(vertex.resources[0], { firstVertex: 3, firstInstance: 7 });
    assert.deepEqual(await draw(device, { pixel, vertex }, { buffers: { DrawBases }, bases: [3, 7] }), [1, 1, 4, 8]);
  });

  test("clockwise is the front, unless the caller says otherwise", async () => {
    const pixel = await load("back/wgsl/testdata/front-face.dxil");
    assert.equal((await draw(device, { pixel }))[0], 2);
    assert.equal((await draw(device, { pixel }, { primitive: { cullMode: "back" } }))[0], 2);
    assert.equal((await draw(device, { pixel }, { primitive: { frontFace: "ccw" } }))[0], 1);
  });

  test("with dualSource, the second output weighs the first", async () => {
    const pixel = await load("logical/testdata/dual-source.dxil", { dualSource: true });
    const weighted = { srcFactor: "src1", dstFactor: "zero" };
    assert.deepEqual(await draw(device, { pixel }, { blend: { color: weighted, alpha: weighted } }), [32, 32, 32, 64]);
  });

  test("an atomic that retries ends in a discarded pixel where Dawn emulates discard", async () => {
    const emulating = await openDevice(undefined, ["disable-dawn-features=vulkan_use_demote_to_helper_invocation_extension"]);
    const buffers = { Out: Int32Array.of(-100, 3) };
    const pixel = await load("back/wgsl/testdata/helper-lanes.dxil", { accept: ["helperLanes"] });
    const vertex = await load("back/wgsl/testdata/helper-lanes.vs.dxil");
    const pixels = await draw(emulating, { pixel, vertex }, { buffers, width: 2 });
    emulating.destroy();
    assert.deepEqual([...pixels, ...buffers.Out], [0, 0, 0, 0, 1, 0, 1, 3, -6, 4]);
  });
});

test("naga takes the WGSL of the cases, where it has the extensions that they enable", async () => {
  const { parseWgsl, validate } = await import("naga-wasm");
  const names = ["zero-divisor", "groupshared-full", "groupshared-vote-in-floats", "array-samples", "varyings", "loaded-index", "cbuffer-bounds"];
  const files = readdirSync(join(root, "passes/internal/back/wgsl/testdata")).filter((file) => names.includes(file.split(".")[0]) && /dxil$|ll$/.test(file));
  assert.ok(files.length > names.length);
  for (const file of files) validate(parseWgsl((await load(`back/wgsl/testdata/${file}`)).wgsl));
});
