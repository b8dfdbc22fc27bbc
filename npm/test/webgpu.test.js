// The checks use Dawn, on whichever Vulkan driver the machine has, and naga.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { needing, openDevice } from "./device.js";
import { importStaged, native, root, shader, shaderPath } from "./support.js";

const { lower, run: execute } = await importStaged();
const { createBindGroupLayouts, createPipeline, packMembers, run } = await importStaged("webgpu/index.js");

const device = await openDevice();

const floats = (hex) => [...new Float32Array(Uint8Array.from(Buffer.from(hex, "hex")).buffer)];
const counting = (length, first = 1) => Array.from({ length }, (_, i) => first + i);
const meshShaders = async () => {
  const pixel = await lower(readFileSync(shaderPath("mesh.ps.dxil")), { emit: "wgsl" });
  return { pixel, vertex: await lower(readFileSync(shaderPath("mesh.vs.dxil")), { emit: "wgsl", nextStage: pixel.entries[0] }) };
};

const shapes = readFileSync(join(root, "passes/testdata/dxil/shapes.dxil"));
const texture = (name, kind, register, size, data, more) => ({ name, kind, dx: { register }, format: "Float32", channels: 1, size, data, ...more });
const shapesJob = {
  resources: [
    texture("Line", "Texture1D", 0, [2], [1, 3, 9], { mips: 2 }),
    texture("Lines", "Texture1DArray", 1, [2, 2], counting(4)),
    texture("Layers", "Texture2DArray", 2, [2, 2, 3], counting(12)),
    texture("Volume", "Texture3D", 3, [2, 2, 2], counting(8)),
    texture("Cube", "TextureCube", 4, [1, 1], counting(6)),
    texture("Cubes", "TextureCubeArray", 5, [1, 1, 2], counting(12)),
    texture("Signed", "Texture2D", 6, [2, 1], [4, -5], { format: "Int32" }),
    texture("Stored", "RWTexture3D", 1, [2, 1, 2], [0, 0, 0, 0], { format: "UInt32" }),
    { name: "Linear", kind: "SamplerState", dx: { register: 0 }, sampler: { minFilter: "linear", magFilter: "linear", address: "clamp" } },
    { name: "Out", kind: "RWStructuredBuffer", dx: { register: 0 }, format: "Float32", count: 10 },
  ],
};

function checkShapes({ buffers }) {
  // The faces of a cube go +x, -x, +y, -y, +z, -z.
  assert.deepEqual(floats(buffers.Out[0]), [2, 9, 3, 6, 6.5, 3, 4, 11, -5, 223]);
  assert.equal(buffers.Stored[0], `${"00000000".repeat(3)}07000000`);
}

test("the executor reads and writes textures of each shape", async () => checkShapes(await execute(shapes, shapesJob)));

test("Go and JS write the same WGSL, which naga accepts", async () => {
  const { parseWgsl, validate } = await import("naga-wasm");
  for (const name of ["tint.dx.ll", "tint.vk.ll", "mesh.ps.dxil", "mesh.vs.dxil"]) {
    const { wgsl } = await lower(readFileSync(shaderPath(name)), { emit: "wgsl" });
    assert.equal(String(native("-emit=wgsl", shaderPath(name))), wgsl);
    validate(parseWgsl(wgsl));
  }
});

test("members are packed where HLSL puts them", () => {
  const members = [
    { name: "m", type: "[9 x float]", offset: 0, size: 24, matrix: { rows: 2, columns: 2, rowMajor: false, stride: 16 } },
    { name: "n", type: "i32", offset: 24, size: 4 },
    { name: "lights", type: "[2 x %L]", offset: 32, size: 24, dimensions: [2], stride: 16, members: [{ name: "at", type: "<2 x float>", offset: 0, size: 8 }] },
  ];
  const block = { name: "C", size: 56, members };
  const bytes = packMembers(block, { m: [[1, 2], [3, 4]], lights: [{ at: [5, 6] }, { at: new Float32Array([7, 8]) }] });
  assert.deepEqual([...new Float32Array(bytes.buffer)], [1, 2, 0, 0, 3, 4, 0, 0, 5, 6, 0, 0, 7, 8, 0, 0]);
  assert.equal(new Int32Array(packMembers(block, { n: -2 }, bytes).buffer)[6], -2);
  assert.throws(() => packMembers(block, { x: 1 }), /C has no member "x"; it has m, n, lights/);
  assert.throws(() => packMembers(block, { m: counting(5) }), /C.m holds 4 values, but got 5/);
  assert.throws(() => packMembers(block, { n: 0.5 }), /cannot hold 0.5/);
});

describe("on Dawn", needing(device), () => {
  test("a job gives the executor's bytes, from the IR of either target", async () => {
    for (const name of ["tint.dx.ll", "tint.vk.ll"]) {
      const job = shader("tint.job.json");
      assert.deepEqual((await run(device, await lower(shader(name), { emit: "wgsl" }), job)).buffers, (await execute(shader(name), job)).buffers);
    }
  });

  test("a job gives members by name, as to the executor", async () => {
    const [source, job] = ["move.hlsl", "move.json"].map((name) => readFileSync(join(root, "passes/testdata/members", name), "utf8"));
    const { buffers, mismatches } = await execute(source, job);
    assert.equal(mismatches, undefined);
    assert.deepEqual((await run(device, await lower(source, { emit: "wgsl" }), job)).buffers, buffers);
  });

  test("textures of each shape give their values", async () => checkShapes(await run(device, await lower(shapes, { emit: "wgsl" }), shapesJob)));

  test("a textured, lit triangle has the right pixels", async () => {
    const shaders = await meshShaders();
    const block = (stage, name, values) => ({ name, data: [packMembers(stage.resources.find((resource) => resource.name === name), values)] });
    const attribute = (channels, offset) => ({ format: "Float32", channels, offset });
    const { buffers } = await run(device, shaders, {
      resources: [
        block(shaders.vertex, "Camera", { transform: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0.5, 1] }),
        block(shaders.pixel, "Light", { towardLight: [0, 0.75, -0.5], ambient: 0.5 }),
        { name: "Albedo", kind: "Texture2D", format: "Float32", channels: 4, size: [2, 2], data: counting(16, 0) },
        { name: "Filter", kind: "SamplerState", sampler: { minFilter: "nearest", magFilter: "nearest" } },
      ],
      draw: {
        vertices: 3,
        stride: 32,
        data: [[-1, 1, 0, 0], [3, 1, 2, 0], [-1, -3, 0, 2]].flatMap(([x, y, u, v]) => [x, y, 0, 0, 0, -2, u, v]),
        attributes: [attribute(3, 0), attribute(3, 12), attribute(2, 24)],
        target: { name: "Target", format: "Float32", channels: 4, size: [2, 2] },
      },
    });
    // Half of the light is ambient, and the normal takes half of the rest.
    const expected = counting(16, 0).map((value, i) => (i % 4 === 3 ? 1 : 0.75 * value));
    floats(buffers.Target[0]).forEach((value, i) => assert.ok(Math.abs(value - expected[i]) < 1e-3, `${i}: ${value}`));
    assert.equal(createBindGroupLayouts(device, shaders).length, 1);
  });

  test("atomics that retry give their values, and no warning", async () => {
    const buffer = 'target("dx.RawBuffer", i32, 1, 0)';
    const atomics = await lower(`target triple = "dxil-pc-shadermodel6.5-compute"
      @found = addrspace(3) global i32 undef
      define void @main() "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" {
        store i32 5, ptr addrspace(3) @found
        %pair = cmpxchg ptr addrspace(3) @found, i32 5, i32 -7 monotonic monotonic
        %five = extractvalue { i32, i1 } %pair, 0
        %minusSeven = atomicrmw max ptr addrspace(3) @found, i32 2 monotonic
        %two = atomicrmw min ptr addrspace(3) @found, i32 -1 monotonic
        %product = mul i32 %five, %minusSeven
        %sum = add i32 %product, %two
        %h = call ${buffer} @llvm.dx.resource.handlefrombinding.i32(i32 0, i32 0, i32 1, i32 0, ptr null)
        %p = call ptr @llvm.dx.resource.getpointer.p0(${buffer} %h, i32 0)
        store i32 %sum, ptr %p
        ret void
      }`, { emit: "wgsl" });
    const { parseWgsl, validate } = await import("naga-wasm");
    validate(parseWgsl(atomics.wgsl));
    assert.deepEqual((await device.createShaderModule({ code: atomics.wgsl }).getCompilationInfo()).messages.map(({ message }) => message), []);
    const { buffers } = await run(device, atomics, { resources: [{ name: "Out", kind: "RWStructuredBuffer", dx: { register: 0 }, format: "Int32", count: 1 }] });
    assert.equal(Buffer.from(buffers.Out[0], "hex").readInt32LE(), 5 * -7 + 2);
  });

  test("what WebGPU refuses is a LowerError, and the device stays usable", async () => {
    const { pixel } = await meshShaders();
    await assert.rejects(createPipeline(device, pixel, { targets: [{ format: "r32uint" }] }), { name: "LowerError", message: /WebGPU refused the pipeline/ });
    await assert.rejects(run(device, pixel, {}), { code: "usage" });
    assert.ok(await createPipeline(device, pixel));
  });
});
