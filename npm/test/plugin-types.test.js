// The declaration files of shaders, checked by tsc in a project that has installed the package.

import assert from "node:assert/strict";
import { readFileSync, statSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { rollup } from "rollup";
import ts from "typescript";
import { evaluate, sources } from "./plugin-support.js";
import { importStaged, install, pack, root, scratch, shaderPath, shell, writeFiles } from "./support.js";

const { default: gpulower, writeDeclarations } = await importStaged("plugin/rollup.js");
const { packMembers } = await importStaged("webgpu/index.js");

const lit = `
struct Light { float3 color; bool isOn; };
cbuffer Frame { float4x4 transform; Light lights[2]; Light sun; float exposure; };
StructuredBuffer<Light> More;
StructuredBuffer<float> Weights;
Texture2D Layers[2];
SamplerState Filter;
float4 VS(float4 position : POSITION) : SV_Position { return mul(transform, position); }
float4 PS(float4 at : SV_Position) : SV_Target {
  float3 color = lights[1].color + sun.color + More[0].color * Weights[0];
  return (Layers[0].Sample(Filter, at.xy) + Layers[1].Sample(Filter, at.xy)) * color.xyzx * exposure;
}`;

const oddNames = `
float function, __proto__, valueOf;
cbuffer constructor { float let; };
cbuffer Twice : register(b2) { float first; };
cbuffer Twice : register(b3) { float second; };
namespace inner { cbuffer __proto__ { float await; }; }
AppendStructuredBuffer<float> yield;
[numthreads(1, 1, 1)] void CS() { yield.Append(function + __proto__ + valueOf + let + first + second + inner::await); }`;

const clash = {
  "clash.vs.hlsl": "float scale; float4 VS(float4 position : POSITION) : SV_Position { return position * scale; }",
  "clash.ps.hlsl": "float4 tint; float4 PS() : SV_Target { return tint; }",
};

const usage = `
import { createBindGroups, createPipeline, deviceRequirements, packMembers } from "gpulower/webgpu";
import clash from "./clash.vs.hlsl";
import fill from "./fill.hlsl";
import lit, { function as depthOnly } from "./lit.hlsl";
import mesh from "./mesh.vs.dxil";
import odd from "./odd.hlsl";

declare const adapter: GPUAdapter, buffer: GPUBuffer, texture: GPUTexture, sampler: GPUSampler;
declare const render: GPURenderPassEncoder, compute: GPUComputePassEncoder;
const device = await adapter.requestDevice(deviceRequirements(lit, fill, mesh));
const [draws, fills] = [await createPipeline(device, lit), await createPipeline(device, fill)];

render.setPipeline(draws);
render.setPipeline(await createPipeline(device, depthOnly));
compute.setPipeline(fills);
render.setPipeline(fills); // error
compute.setPipeline(draws); // error
lit.pixel.wgsl.length;
depthOnly.pixel; // error

const { Frame, More, Weights } = lit.buffers;
device.queue.writeBuffer(buffer, 0, packMembers(Frame, { transform: new Float32Array(16), exposure: 1, sun: { isOn: true } }));
packMembers(Frame, [{ transform: [[1, 0], [0, 1]] }, { lights: [{ color: [1, 1, 1] as const }] }]);
packMembers(More, [{ color: [1, 1, 1] }]);
packMembers(Weights, new Float32Array(3));
packMembers(Frame, { exposure: 1, tarnsform: [] }); // error
packMembers(Frame, [{ exposure: 1, tarnsform: [] }]); // error
packMembers(Frame, { lights: [{ isOn: true, colour: [1, 1, 1] }] }); // error
packMembers(Frame, { exposure: [1, 2] }); // error
packMembers(Frame, { transform: "identity" }); // error
packMembers(Weights, { x: 1 }); // error
lit.buffers.Farme; // error

const most = { Frame: buffer, More: { buffer, size: 16 }, Weights: null, Layers: [texture, texture.createView()] };
createBindGroups(device, draws, { ...most, Filter: sampler, Unused: buffer });
createBindGroups(device, draws, { ...most, Filter: { magFilter: "linear" } });
createBindGroups(device, draws, most); // error
createBindGroups(device, draws, { ...most, Filter: buffer }); // error
createBindGroups(device, draws, { ...most, Filter: texture.createView() }); // error
createBindGroups(device, draws, { ...most, Filter: sampler, Frame: texture }); // error
createBindGroups(device, draws, { ...most, Filter: sampler, Layers: texture }); // error
createBindGroups(device, fills, { Target: texture });
createBindGroups(device, fills, { Target: buffer }); // error

createBindGroups(device, await createPipeline(device, mesh), { Camera: buffer, Light: buffer, Albedo: texture, Filter: sampler });
createBindGroups(device, await createPipeline(device, clash), { "vertex:$Globals": buffer, "pixel:$Globals": buffer });
createBindGroups(device, await createPipeline(device, clash), { $Globals: buffer }); // error
packMembers(clash.buffers["pixel:$Globals"], { tint: [1, 1, 1, 1] });
packMembers(clash.buffers["pixel:$Globals"], { scale: 1 }); // error

packMembers(odd.buffers.$Globals, { function: 1, ["__proto__"]: 2 });
packMembers(odd.buffers.$Globals, { valueOf: 3 });
packMembers(odd.buffers.b3, { second: 1 });
packMembers(odd.buffers.b3, { first: 1 }); // error
const odds = { $Globals: buffer, constructor: buffer, b2: buffer, b3: buffer, ["__proto__"]: buffer, yield: buffer };
createBindGroups(device, await createPipeline(device, odd), { ...odds, "yield.counter": buffer });
createBindGroups(device, await createPipeline(device, odd), odds); // error
`;

const configs = `
import forRollup from "gpulower/rollup";
import forVite from "gpulower/vite";
import type { RollupOptions } from "rollup";

export const rollup: RollupOptions = { plugins: [forRollup()] };
forVite({ byFile: { "a.hlsl": { exports: { depth: { vertex: "VS" } } } } });
forVite({ includeDirs: [] }); // error
`;

test("tsc takes right code without a cast, and refuses each slip", () => {
  const byFile = {
    "lit.hlsl": { exports: { default: {}, function: { vertex: "" } } },
    "clash.vs.hlsl": { exports: { default: { pixel: "./clash.ps.hlsl" } } },
    "mesh.vs.dxil": { exports: { default: { pixel: "./mesh.ps.dxil" } } },
  };
  const dxil = Object.fromEntries(["mesh.vs.dxil", "mesh.ps.dxil"].map((name) => [name, readFileSync(shaderPath(name))]));
  const code = { "usage.ts": usage, "configs.ts": configs };
  const project = writeFiles(install(pack().tarball), { ...code, ...dxil, ...clash, "lit.hlsl": lit, "odd.hlsl": oddNames, "fill.hlsl": sources.fill });
  for (const name of ["@webgpu", "rollup"]) symlinkSync(join(root, "node_modules", name), join(project, "node_modules", name));
  const call = `writeDeclarations(${JSON.stringify([...Object.keys(byFile), "odd.hlsl", "fill.hlsl"])}, ${JSON.stringify({ byFile })})`;
  shell("node", ["--input-type=module", "-e", `import { writeDeclarations } from "gpulower/vite"; await ${call};`], project);

  const settings = { strict: true, allowArbitraryExtensions: true, target: "es2022", module: "nodenext", types: ["@webgpu/types"] };
  const { options, fileNames } = ts.parseJsonConfigFileContent({ compilerOptions: settings }, ts.sys, project, {}, join(project, "tsconfig.json"));
  const program = ts.createProgram(fileNames, options);
  const ours = program.getSourceFiles().filter(({ fileName }) => fileName.startsWith(project));
  const errors = ours.flatMap((file) => [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)]);
  const refused = errors.map(({ file, start }) => file.text.split("\n")[file.getLineAndCharacterOfPosition(start).line]);
  const marked = (configs + usage).split("\n").filter((line) => line.endsWith("// error"));
  const messages = errors.filter((_, i) => !marked.includes(refused[i])).map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, "\n"));
  assert.deepEqual([[...new Set(refused)].sort(), messages], [marked.sort(), []]);
});

test("odd names are plain keys at run time too", async () => {
  const project = writeFiles(scratch(), { "odd.hlsl": oddNames });
  const bundle = await rollup({ input: join(project, "odd.hlsl"), plugins: [gpulower()] });
  const { buffers } = (await evaluate((await bundle.generate({})).output[0].code)).default;
  for (const name of ["$Globals", "__proto__", "constructor", "b2", "b3", "yield"]) assert.ok(Object.hasOwn(buffers, name), name);
  const bytes = packMembers(buffers.$Globals, { function: 1, ["__proto__"]: 2, valueOf: 3 });
  assert.deepEqual([...new Float32Array(bytes.buffer)], [1, 2, 3, 0]);
});

test("a declaration is written only when its text changes", async () => {
  const project = writeFiles(scratch(), { "lit.hlsl": lit });
  const path = join(project, "lit.d.hlsl.ts");
  await writeDeclarations(["lit.hlsl"], {}, project);
  utimesSync(path, 1, 1);
  await writeDeclarations(["lit.hlsl"], {}, writeFiles(project, { "lit.hlsl": lit.replace("* exposure", "/ exposure") }));
  assert.equal(statSync(path).mtimeMs, 1000);
  await writeDeclarations(["lit.hlsl"], {}, writeFiles(project, { "lit.hlsl": lit.replaceAll("exposure", "gain") }));
  assert.match(readFileSync(path, "utf8"), /gain\?: number/);
});
