// The JavaScript of the manual, judged by tsc --strict in a project that has installed the package.

import assert from "node:assert/strict";
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import ts from "typescript";
import { install, pack, root, shader, shell, writeFiles } from "./support.js";

/** What the snippets leave to the reader. */
const given = `
declare const device: GPUDevice, pass: GPURenderPassEncoder, buffer: GPUBuffer, texture: GPUTexture, target: GPUTexture;
declare const targets: GPUColorTargetState[], resources: import("gpulower/webgpu").Resources;
declare const shaders: import("gpulower").WGSLLinked, sky: typeof shaders, mesh: typeof shaders;
`;
const imports = 'import { createBindGroups, createLayout, createPipeline, findResource, packMembers, setBindGroups } from "gpulower/webgpu";';

const withoutHelpers = `
import { lower } from "gpulower";
import { createPipeline } from "gpulower/webgpu";
declare const adapter: GPUAdapter, computePass: GPUComputePassEncoder;
const [vertex, pixel, compute] = await Promise.all(["", "", ""].map((source) => lower(source, { emit: "wgsl" })));
await adapter.requestDevice({ requiredFeatures: compute.features, requiredLimits: compute.limits });
computePass.setPipeline(await createPipeline(device, compute));
pass.setPipeline(await createPipeline(device, { vertex, pixel }));
device.createBindGroupLayout({ entries: pixel.resources.map(({ binding, layout }) => ({ binding, visibility: 2, ...layout })) });
`;

const blocksOf = (page) => [...readFileSync(join(root, page), "utf8").matchAll(/^```js\n(.*?)^```/gms)].map(([, code]) => code);

test("the snippets need no cast", () => {
  const [config, usage, byFile, standalone] = blocksOf("docs/guides/vite.md");
  const programs = [
    blocksOf("README.md").join(""),
    blocksOf("docs/guides/webgpu.md").join(""),
    ...blocksOf("docs/reference/webgpu.md").map((code) => `${imports}\n${code}`),
    config + byFile,
    usage,
    standalone,
    withoutHelpers,
  ];
  assert.ok(programs.every((code) => code.includes("gpulower")));
  const files = Object.fromEntries(programs.map((code, i) => [`snippet${i}.ts`, code]));
  const project = writeFiles(install(pack().tarball), { ...files, "given.d.ts": given, "mesh.hlsl": shader("mesh.hlsl") });
  symlinkSync(join(root, "node_modules/@webgpu"), join(project, "node_modules/@webgpu"));
  shell("node", ["--input-type=module", "-e", 'await (await import("gpulower/vite")).writeDeclarations(["mesh.hlsl"])'], project);

  const compilerOptions = { strict: true, allowArbitraryExtensions: true, target: "es2022", module: "nodenext", types: ["@webgpu/types"] };
  const { options, fileNames } = ts.parseJsonConfigFileContent({ compilerOptions }, ts.sys, project, {}, join(project, "tsconfig.json"));
  const host = ts.createCompilerHost(options);
  assert.equal(ts.formatDiagnostics(ts.getPreEmitDiagnostics(ts.createProgram(fileNames, options, host)), host), "");
});
