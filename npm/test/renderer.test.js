// gpulower/webgpu as a renderer uses it, checked by the values that Dawn gives.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { GPUTextureUsage, needing, openDevice, read, submit, texture, upload } from "./device.js";
import { importStaged } from "./support.js";

const { link, lower } = await importStaged();
const webgpu = await importStaged("webgpu/index.js");
const { createBindGroup, createBindGroups, createLayout, createPipeline, findResource, packMembers, setBindGroups, vertexLayouts } = webgpu;

const device = await openDevice();
const toWGSL = (stages, options) => link(stages, { emit: "wgsl", ...options });
const floats = (...values) => upload(device, new Float32Array(values));
const refuses = (call, message) => assert.rejects(async () => call(), { name: "LowerError", code: "usage", message });

const cover = "float4 cover(uint i) { return float4(float2(i & 1, i >> 1) * 4 - 1, 0, 1); }";
const coverShader = `${cover} float4 vs(uint i : SV_VertexID) : SV_Position { return cover(i); }`;
const targets = [{ format: "rgba32float" }];

/** Draws to a row of pixels, and gives their channels. */
async function drawRow(width, record) {
  const target = texture(device, "rgba32float", [width, 1]);
  await submit(device, (encoder) => {
    const pass = encoder.beginRenderPass({ colorAttachments: [{ view: target.createView(), loadOp: "clear", storeOp: "store" }] });
    record(pass);
    pass.end();
  });
  return read(device, target, 4 * width);
}

async function drawPixel(shaders, resources) {
  const pipeline = await createPipeline(device, shaders, { targets });
  return drawRow(1, (pass) => {
    pass.setPipeline(pipeline);
    setBindGroups(pass, createBindGroups(device, pipeline, resources));
    pass.draw(3);
  });
}

/** Runs one thread that has the buffer Out, and gives that. */
async function compute(declarations, body, resources, options, count = 4) {
  const source = `RWStructuredBuffer<float4> Out : register(u7); ${declarations} [numthreads(1, 1, 1)] void main() { ${body} }`;
  const pipeline = await createPipeline(device, await toWGSL(source, options));
  const Out = upload(device, new Float32Array(count));
  await submit(device, (encoder) => {
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    setBindGroups(pass, createBindGroups(device, pipeline, { Out, ...resources }));
    pass.dispatchWorkgroups(1);
    pass.end();
  });
  return read(device, Out, count);
}

function depthBuffer(value, format = "depth32float", sampleCount = 1) {
  const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.RENDER_ATTACHMENT;
  const depth = texture(device, format, [1, 1], undefined, { usage, sampleCount });
  const stencil = format.endsWith("stencil8") && { stencilLoadOp: "clear", stencilStoreOp: "store" };
  const depthStencilAttachment = { view: depth.createView(), depthClearValue: value, depthLoadOp: "clear", depthStoreOp: "store", ...stencil };
  const encoder = device.createCommandEncoder();
  encoder.beginRenderPass({ colorAttachments: [], depthStencilAttachment }).end();
  device.queue.submit([encoder.finish()]);
  return depth;
}

describe("linked stages", needing(device), () => {
  const vertex = (block) => `${cover} cbuffer ${block} : register(b0) { float2 near; };
    float4 vs(uint i : SV_VertexID, out float unread : UNREAD, out float2 v : V) : SV_Position { v = near; unread = 9; return cover(i); }`;
  const pixel = (block) => `cbuffer ${block} : register(b0) { float2 far; }; float4 ps(float2 v : V) : SV_Target { return float4(v, far); }`;

  test("each has its own cbuffer at b0", async () => {
    const linked = await toWGSL({ vertex: vertex("Object"), pixel: pixel("Material") });
    assert.deepEqual(await drawPixel(linked, { Object: floats(1, 2, 0, 0), Material: floats(3, 4, 0, 0) }), [1, 2, 3, 4]);
  });

  test("two cbuffers of one name go by their stages", async () => {
    const linked = await toWGSL([vertex("C"), pixel("C")]);
    const [forVertex, forPixel] = [{ near: [1, 2] }, { far: [3, 4] }];
    const resources = {
      "vertex:C": upload(device, packMembers(findResource(linked, "vertex:C"), forVertex)),
      "pixel:b0": upload(device, packMembers(findResource(linked, "pixel:C"), forPixel)),
    };
    assert.deepEqual(await drawPixel(linked, resources), [1, 2, 3, 4]);
  });

  test("stages that were lowered apart and do not fit are refused", async () => {
    const apart = async (a, b, options) => ({
      vertex: await lower(vertex(a).replace("out float unread : UNREAD, ", "").replace("unread = 9;", ""), { emit: "wgsl", ...options }),
      pixel: await lower(pixel(b).replace("ps(", "ps(float4 p : SV_Position, "), { emit: "wgsl", ...options }),
    });
    await refuses(async () => createPipeline(device, await apart("A", "B")), /one stage has A and the other B .* link\(\)/);
    await refuses(async () => createPipeline(device, await apart("C", "C")), /give C at group 0, binding 0 different members/);
    const shared = await apart("A", "B", { rootSignature: "CBV(b0)" });
    assert.deepEqual(await drawPixel(shared, { B: floats(5, 6, 0, 0) }), [5, 6, 5, 6]);
    await refuses(() => drawPixel(shared, { A: floats(0, 0, 0, 0), B: floats(0, 0, 0, 0) }), /A and B have one binding/);
  });

  test("a depth buffer that only the vertex shader compares is one in both", async () => {
    const linked = await toWGSL(`${cover} Texture2D<float> Depth; SamplerComparisonState Less; SamplerState Point;
      float4 vs(uint i : SV_VertexID, out float lit : LIT) : SV_Position { lit = Depth.SampleCmpLevelZero(Less, 0.5, 0.125); return cover(i); }
      float4 ps(float lit : LIT) : SV_Target { return float4(lit, Depth.Sample(Point, 0.5), 0, 0); }`);
    assert.deepEqual(await drawPixel(linked, { Depth: depthBuffer(0.25), Less: { compare: "less" }, Point: {} }), [1, 0.25, 0, 0]);
  });
});

describe("bind groups", needing(device), () => {
  const ramp = () => texture(device, "rgba8unorm", [2, 1], new Uint8Array([0, 0, 0, 0, 255, 255, 255, 255]));

  test("static samplers are made, and can be replaced", async () => {
    const rootSignature = `UAV(u7), DescriptorTable(SRV(t0)), StaticSampler(s0, filter = FILTER_MIN_MAG_MIP_POINT),
      StaticSampler(s1, filter = FILTER_MIN_MAG_MIP_LINEAR, addressU = TEXTURE_ADDRESS_CLAMP)`;
    const body = "Out[0] = float4(T.SampleLevel(Wrap, 1.25, 0).x, T.SampleLevel(Clamp, 1.25, 0).x, round(10 * T.SampleLevel(Clamp, 0.5, 0).x), 0);";
    const declarations = "Texture2D T; SamplerState Wrap : register(s0); SamplerState Clamp : register(s1);";
    for (const fromRootSignature of [false, true]) {
      const options = { rootSignature, bindings: { fromRootSignature } };
      assert.deepEqual(await compute(declarations, body, { T: ramp() }, options), [0, 1, 5, 0]);
      assert.deepEqual(await compute(declarations, body, { T: ramp(), Clamp: device.createSampler() }, options), [0, 1, 10, 0]);
    }
  });

  test("a texture gets the view that the shader declares, and null reads as zeros", async () => {
    const layers = texture(device, "r32uint", [1, 1, 6], new Uint32Array([1, 2, 3, 4, 5, 6]));
    const faces = texture(device, "r8unorm", [1, 1, 6], new Uint8Array([0, 0, 255, 0, 0, 0]));
    const declarations = "Texture2DArray<uint> Layers; TextureCube Sky; SamplerState S; Texture3D None; cbuffer C { float c; }; Texture2D D;";
    const body = "Out[0] = float4(Layers[uint3(0, 0, 4)], Sky.SampleLevel(S, float3(0, 1, 0), 0).x, None[uint3(0, 0, 0)].x + c, D[int2(0, 0)].x);";
    const resources = { Layers: layers, Sky: faces, S: null, None: null, C: null, D: depthBuffer(1, "depth24plus-stencil8"), Unused: floats(1) };
    assert.deepEqual(await compute(declarations, body, resources), [5, 1, 0, 1]);
  });

  test("counters, typed buffers and the copies of storage textures have names", async () => {
    const usage = GPUTextureUsage.STORAGE_BINDING | GPUTextureUsage.COPY_SRC;
    const Image = texture(device, "rgba32float", [1, 1], undefined, { usage });
    const resources = {
      "Out.counter": upload(device, new Uint32Array([41])),
      Colours: upload(device, new Uint8Array([0, 255, 0, 0])),
      Image,
      "Image.copy": texture(device, "rgba32float", [1, 1], new Float32Array([1, 2, 3, 4])),
    };
    const options = { storageFormats: { Colours: "rgba8unorm" }, wgsl: { splitStorageTextures: true } };
    const body = "Out[0] = float4(Out.IncrementCounter(), Colours[0].xy, 0); Image[int2(0, 0)] *= 2;";
    assert.deepEqual(await compute("Buffer<float4> Colours; RWTexture2D<float4> Image;", body, resources, options), [41, 0, 1, 0]);
    assert.deepEqual(await read(device, Image, 4), [2, 4, 6, 8]);
  });

  test("a list fills the elements of a buffer", async () => {
    const declarations = "struct Light { float3 at; uint on; float power; }; StructuredBuffer<Light> Lights; StructuredBuffer<float3> Points;";
    const body = "uint n, stride; Lights.GetDimensions(n, stride); Out[0] = float4(n, Lights[1].at.z, Lights[2].power, Points[1].x);";
    const shaders = await toWGSL(`RWStructuredBuffer<float4> Out; ${declarations} [numthreads(1, 1, 1)] void main() { ${body} }`);
    const pack = (name, values) => upload(device, packMembers(findResource(shaders, name), values));
    const Lights = pack("Lights", [{}, { at: [1, 2, 7], on: true }, { power: 0.5 }]);
    for (const points of [[[1, 2, 3], [4, 5, 6]], new Float32Array([1, 2, 3, 4, 5, 6])]) {
      assert.deepEqual(await compute(declarations, body, { Lights, Points: pack("Points", points) }), [3, 7, 0.5, 4]);
    }
    await refuses(() => pack("Lights", [{}, { of: 1 }]), /Lights\[1\] has no member "of"/);
    await refuses(() => pack("Points", [[1, 2], [3, 4, 5, 6]]), /lists of one length/);
    await refuses(() => pack("Points", [1, 2, 3, 4]), /holds 3 values, but got 4/);
    await refuses(() => pack("Light", {}), /no resource "Light"; it has .*Lights/);
  });

  test("a missing or wrong resource is named", async () => {
    const run = (resources) => compute("Texture2D T[2]; cbuffer C { uint c; };", "Out[0] = T[c].Load(0);", resources);
    const C = floats(0, 0, 0, 0);
    await refuses(() => run({ T: [], c: C }), /nothing is given for the ConstantBuffer C; the names given are Out, T, c/);
    await refuses(() => run({ T: ramp(), C }), /T is an array, and takes a list/);
    await refuses(() => run({ T: [C], C }), /T is a Texture2D, and takes a texture or a view/);
    await refuses(() => run({ T: [], C: ramp() }), /C is a ConstantBuffer, and takes a buffer/);
    await refuses(() => run({ T: [], C: new Float32Array(4) }), /takes a buffer/);
  });

  test("a layout has the least size of each buffer", async () => {
    const declarations = "cbuffer C { float4 a; float b; };";
    await assert.rejects(compute(declarations, "Out[0] = b;", { C: { buffer: floats(...Array(8).fill(0)), size: 16 } }), /minimum binding size \(32\)/);
  });
});

describe("options for bindings", needing(device), () => {
  const halves = () => texture(device, "r32float", [2, 1], new Float32Array([0.25, 0.75]));
  const sample = ["Texture2D<float> T; SamplerState S;", "Out[0] = T.SampleLevel(S, float2(0.75, 0.5), 0);"];

  test("a depth buffer can be bound where nothing compares it", async () => {
    for (const wgsl of [{ sampleTypes: { T: "depth" } }, { sampleTypes: { t0: "unfilterable-float" } }, { nonFilteringSamplers: ["S"] }]) {
      assert.equal((await compute(...sample, { T: depthBuffer(0.5), S: {} }, { wgsl }))[0], 0.5);
    }
    await assert.rejects(compute(...sample, { T: depthBuffer(0.5), S: {} }), /sample type/);
    const several = ["Texture2DMS<float> T;", "Out[0] = T.Load(0, 3);", { T: depthBuffer(0.5, "depth32float", 4) }];
    assert.equal((await compute(...several, { wgsl: { sampleTypes: { T: "depth" } } }))[0], 0.5);
  });

  test("a sampler that does not filter takes none that does", async () => {
    const options = { wgsl: { nonFilteringSamplers: ["s0"] } };
    assert.equal((await compute(...sample, { T: halves(), S: {} }, options))[0], 0.75);
    await refuses(() => compute(...sample, { T: halves(), S: { magFilter: "linear" } }, options), /S filters/);
  });

  test("a sample type that cannot be is refused", async () => {
    for (const [declaration, use, sampleType, message] of [
      ["Texture2D<uint> T;", "T.Load(0)", "float", /holds integers/],
      ["Texture3D T;", "T.Load(0)", "depth", /three dimensions/],
      ["Texture2DMS<float> T;", "T.Load(0, 0)", "float", /several samples/],
      ["Texture2D T; SamplerComparisonState S;", "T.SampleCmpLevelZero(S, 0, 0)", "float", /is compared/],
    ]) {
      await assert.rejects(compute(declaration, `Out[0] = ${use};`, {}, { wgsl: { sampleTypes: { T: sampleType } } }), { code: "input", message });
    }
  });

  test("a length bounds an array", async () => {
    const cell = (value) => texture(device, "r32float", [1, 1], new Float32Array([value]));
    const resources = { T: [cell(10), cell(11), cell(12)], C: upload(device, new Uint32Array([2, 1, 3, 0])) };
    const body = "Out[0] = float4(T[at.x].Load(0), T[at.y].Load(0), T[at.z].Load(0), T[0].Load(0));";
    for (const length of ["", "4096"]) {
      const declarations = `Texture2D<float> T[${length}] : register(t0); cbuffer C { uint4 at; };`;
      assert.deepEqual(await compute(declarations, body, resources, { wgsl: { arrayLengths: { T: 4 } } }), [12, 11, 0, 10]);
      await assert.rejects(compute(declarations, body, resources), /wgsl.arrayLengths/);
      await assert.rejects(compute(declarations, "Out[0] = T[4].Load(0);", {}, { wgsl: { arrayLengths: { t0: 4 } } }), /uses element 4 of T/);
    }
  });
});

describe("layouts", needing(device), () => {
  const frame = "cbuffer Frame : register(b0) { float scale; }; cbuffer Draw : register(b1) { float4 colour; };";
  const scaled = `${frame} ${coverShader} float4 ps() : SV_Target { return scale * colour; }`;
  const textured = `${frame} Texture2D T : register(t0, space1); ${coverShader} float4 ps() : SV_Target { return T.Load(0) + colour; }`;

  test("pipelines share bind groups, and draws differ by a dynamic offset", async () => {
    const shaders = [await toWGSL(scaled), await toWGSL(textured)];
    const layout = createLayout(device, shaders, { dynamicOffsets: ["Draw", "Frame"] });
    const pipelines = await Promise.all(shaders.map((each) => createPipeline(device, each, { layout, targets })));
    const pack = (name, values) => upload(device, packMembers(findResource(shaders[0], name), values));
    const resources = { Frame: pack("Frame", [{ scale: 1 }, { scale: 10 }]), Draw: pack("Draw", [1, 2, 3].map((n) => ({ colour: [n, 0, 0, 0] }))) };
    const groups = createBindGroups(device, layout, { ...resources, T: texture(device, "r32float", [1, 1], new Float32Array([100])) });
    const row = await drawRow(3, (pass) => {
      setBindGroups(pass, groups);
      for (const [x, pipeline] of [pipelines[0], pipelines[1], pipelines[0]].entries()) {
        pass.setPipeline(pipeline);
        setBindGroups(pass, groups[0], { Draw: 256 * x, Frame: x === 2 ? 256 : 0 });
        pass.setScissorRect(x, 0, 1, 1);
        pass.draw(3);
      }
    });
    assert.deepEqual([row[0], row[4], row[8]], [1, 102, 30]);

    // A pipeline needs only the resources that it uses itself.
    await submit(device, () => createBindGroups(device, pipelines[0], resources));
    await refuses(() => createBindGroup(device, pipelines[1], 1, resources), /nothing is given for the Texture2D T/);
    await refuses(() => drawRow(1, (pass) => setBindGroups(pass, groups, { draw: 0 })), /draw has no dynamic offset/);
  });

  test("what one layout cannot serve is refused", async () => {
    const [first, second] = [await toWGSL(scaled), await toWGSL(textured)];
    await refuses(() => createPipeline(device, second, { layout: createLayout(device, [first]) }), /does not serve T/);
    await refuses(() => createPipeline(device, first, { dynamicOffsets: ["Drew"] }), /names "Drew", but the buffers in use are Frame, Draw/);
  });

  test("an engine's shaders share the layout of their root signature", async () => {
    const rootSignature = "RootConstants(num32BitConstants = 1, b999), DescriptorTable(SRV(t0, space = 212))";
    const shader = (declaration, value) => `cbuffer Push : register(b999) { float add; }; ${declaration} : register(t0, space212);
      ${coverShader} float4 ps() : SV_Target { return ${value} + add; }`;
    const sources = [shader("Texture2D<float> Image", "Image.Load(0)"), shader("StructuredBuffer<float> List", "List[0]")];
    const shaders = await Promise.all(sources.map((source) => toWGSL(source, { rootSignature, bindings: { fromRootSignature: true } })));
    const layout = createLayout(device, shaders);
    const pipelines = await Promise.all(shaders.map((each) => createPipeline(device, each, { layout, targets })));
    const Image = texture(device, "r32float", [1, 1], new Float32Array([10]));
    const row = await drawRow(2, (pass) => {
      setBindGroups(pass, createBindGroups(device, layout, { b999: floats(1, 0, 0, 0), Image, List: floats(20) }));
      for (const [x, pipeline] of pipelines.entries()) {
        pass.setPipeline(pipeline);
        pass.setScissorRect(x, 0, 1, 1);
        pass.draw(3);
      }
    });
    assert.deepEqual([row[0], row[4]], [11, 21]);
  });
});

describe("vertices", needing(device), () => {
  const source = `float4 vs(float4 colour : COLOR, float2x2 turn : TURN, float2 at : POSITION, out float4 v : V) : SV_Position {
      v = float4(colour.gb, turn._m01, turn._m10);
      return float4(at, 0.5, 1);
    }
    float4 shadow(float2 at : POSITION, float2 turn : TURN1) : SV_Position { return float4(at, turn.x / 8, 1); }
    float4 ps(float4 v : V) : SV_Target { return v; }`;
  const buffers = [
    { attributes: [{ semantic: "position0", format: "float32x2" }, { semantic: "NORMAL", format: "snorm8x2" }, { semantic: "COLOR", format: "unorm8x4" }] },
    { stepMode: "instance", attributes: [{ semantic: "TURN1", format: "float32x2", offset: 8 }, { semantic: "TURN", format: "float32x2", offset: 0 }] },
  ];

  function setVertices(pass) {
    const vertices = new Float32Array([-1, -1, 0, 0, 3, -1, 0, 0, -1, 3, 0, 0]);
    for (const i of [0, 1, 2]) new Uint8Array(vertices.buffer)[16 * i + 13] = 255;
    pass.setVertexBuffer(0, upload(device, vertices));
    pass.setVertexBuffer(1, floats(1, 2, 3, 4, 0, 0, 6, 0));
  }

  test("attributes go by their semantics", async () => {
    const shaders = await toWGSL({ vertex: { input: source, entry: "vs" }, pixel: source });
    const pipeline = await createPipeline(device, shaders, { buffers, targets });
    const pixel = await drawRow(1, (pass) => {
      pass.setPipeline(pipeline);
      setVertices(pass);
      pass.draw(3);
    });
    // The matrix is column-major, so each of its semantics is a column.
    assert.deepEqual(pixel, [1, 0, 3, 2]);
    await refuses(() => vertexLayouts(shaders, buffers.slice(0, 1)), /reads TURN0 at location 1, which no buffer has/);
  });

  test("a vertex shader draws depth alone, from the same buffers", async () => {
    const linked = await toWGSL({ input: source, entry: "shadow" });
    for (const pipeline of [await createPipeline(device, linked, { buffers }), await createPipeline(device, linked.vertex, { buffers, targets: [] })]) {
      const depth = texture(device, "depth32float", [1, 1], undefined, { usage: GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC });
      await submit(device, (encoder) => {
        const depthStencilAttachment = { view: depth.createView(), depthClearValue: 1, depthLoadOp: "clear", depthStoreOp: "store" };
        const pass = encoder.beginRenderPass({ colorAttachments: [], depthStencilAttachment });
        pass.setPipeline(pipeline);
        setVertices(pass);
        pass.draw(3, 2);
        pass.end();
      });
      // The second instance lies behind the first.
      assert.deepEqual(await read(device, depth, 1), [3 / 8]);
    }
  });
});
