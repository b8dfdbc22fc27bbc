// One layout for pipelines that have different things at one binding, checked by the values that Dawn gives.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { needing, openDevice, read, submit, texture, upload } from "./device.js";
import { importStaged } from "./support.js";

const { link } = await importStaged();
const { createBindGroups, createLayout, createPipeline, deviceRequirements, setBindGroups } = await importStaged("webgpu/index.js");

const device = await openDevice();
const floats = (...values) => upload(device, new Float32Array([...values, 0, 0, 0, 0]));
const row = (format, texels) => texture(device, format, [2, 1], texels);

const draw = (declarations, pixel, options, vertex = "0") =>
  link(
    `${declarations}
    float4 vs(uint i : SV_VertexID, out float v : V) : SV_Position { v = ${vertex}; return float4(float2(i & 1, i >> 1) * 4 - 1, 0, 1); }
    float4 ps(float v : V) : SV_Target { ${pixel} }`,
    { emit: "wgsl", ...options },
  );
const rooted = (rootSignature, wgsl) => ({ rootSignature, bindings: { fromRootSignature: true }, wgsl });

/** Draws a pixel with each pipeline, all with the same bind groups, and gives the red of each. */
async function reds(pipelines, resources) {
  const shaders = await Promise.all(pipelines);
  const layout = createLayout(device, shaders);
  const groups = createBindGroups(device, layout, resources);
  const values = [];
  for (const each of shaders) {
    const pipeline = await createPipeline(device, each, { layout, targets: [{ format: "rgba32float" }] });
    const target = texture(device, "rgba32float", [1, 1]);
    await submit(device, (encoder) => {
      const pass = encoder.beginRenderPass({ colorAttachments: [{ view: target.createView(), loadOp: "clear", storeOp: "store" }] });
      pass.setPipeline(pipeline);
      setBindGroups(pass, groups);
      pass.draw(3);
      pass.end();
    });
    values.push((await read(device, target, 4))[0]);
  }
  return values;
}

describe("a shared layout", needing(device), () => {
  const blackAndRed = () => row("rgba8unorm", new Uint8Array([0, 0, 0, 0, 255, 0, 0, 0]));
  const textures = "Texture2D X : register(t0), Z : register(t1); SamplerState Wrap : register(s0), Clamp : register(s1);";
  const table = "DescriptorTable(SRV(t0, numDescriptors = 2))";
  const sampler = (register, mode) => `StaticSampler(${register}, filter = FILTER_MIN_MAG_MIP_LINEAR, addressU = TEXTURE_ADDRESS_${mode})`;

  test("keeps the second bindings of two samplers apart", async () => {
    const options = rooted(`${table}, ${sampler("s0", "WRAP")}, ${sampler("s1", "CLAMP")}`, { sampleTypes: { Z: "unfilterable-float" } });
    const pipelines = ["Wrap", "Clamp"].map((name) => draw(textures, `return X.Sample(${name}, 1.25).x + Z.Gather(${name}, 1.3).x;`, options));
    assert.deepEqual(await reds(pipelines, { X: blackAndRed(), Z: row("r32float", new Float32Array([10, 20])) }), [10, 21]);
  });

  test("gives each pipeline its own static sampler", async () => {
    const pipelines = ["WRAP", "CLAMP"].map((mode) => draw(textures, "return X.Sample(Wrap, 1.25);", rooted(`${table}, ${sampler("s0", mode)}`)));
    assert.deepEqual(await reds(pipelines, { X: blackAndRed() }), [0, 1]);
  });

  test("serves one pipeline that reads a UAV and one that writes it", async () => {
    const buffer = "RWStructuredBuffer<float> W : register(u1);";
    const [reading, writing] = ["return W[1] > 0 ? ddx(v) + W[1] : -1;", "W[1] = 5; return W[0];"].map((body) => draw(buffer, body));
    assert.deepEqual(await reds([reading, writing, reading], { W: floats(3) }), [-1, 3, 5]);
  });

  test("keeps the moved resources of two vertex shaders apart", async () => {
    const blocks = (n) => `cbuffer V${n} : register(b${n}) { float a; }; cbuffer P${n} : register(b${n}) { float b; };`;
    const pipelines = [1, 2].map((n) => draw(blocks(n), "return v + b;", {}, "a"));
    assert.deepEqual(await reds(pipelines, { V1: floats(1), P1: floats(10), V2: floats(2), P2: floats(20) }), [11, 22]);
  });

  test("has a binding for each type at one register", async () => {
    const pipelines = [
      draw("Texture2D Picture : register(t0);", "return Picture[uint2(1, 0)];"),
      draw("StructuredBuffer<float> List : register(t0);", "return List[0];"),
    ];
    assert.deepEqual(await reds(pipelines, { Picture: blackAndRed(), List: floats(7) }), [1, 7]);
  });

  test("may need more of a device than its pipelines", async () => {
    const reading = (first) => {
      const names = [0, 1, 2, 3, 4].map((i) => `B${first + i}`);
      const declarations = names.map((name) => `StructuredBuffer<float> ${name} : register(t${name.slice(1)});`);
      return draw(declarations.join(""), `return ${names.map((name) => `${name}[0]`).join(" + ")};`);
    };
    const shaders = await Promise.all([reading(0), reading(4)]);
    assert.deepEqual(deviceRequirements(...shaders).requiredLimits, {});
    assert.deepEqual(deviceRequirements(shaders).requiredLimits, { maxStorageBuffersPerShaderStage: 9 });
    assert.throws(() => createLayout(device, shaders), { message: /the layout needs a maxStorageBuffersPerShaderStage of 9/ });
    const larger = await openDevice(() => deviceRequirements(shaders));
    await createPipeline(larger, shaders[0], { layout: createLayout(larger, shaders) });
  });
});
