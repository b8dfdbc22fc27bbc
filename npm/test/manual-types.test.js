// Checks the JavaScript of the manual with tsc --strict, in a project that has installed the package.

import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import ts from "typescript";
import { blocksOf } from "./manual.js";
import { install, pack, root, shader, shell, writeFiles } from "./support.js";

/** What the snippets leave to the reader. */
const given = `
declare const device: GPUDevice, pass: GPURenderPassEncoder, buffer: GPUBuffer, texture: GPUTexture;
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

test("the snippets need no cast", () => {
  const [config, usage, namedConfig, , standalone] = blocksOf("docs/guides/vite.md", "js");
  const programs = [
    blocksOf("docs/guides/webgpu.md", "js").join(""),
    ...blocksOf("docs/reference/webgpu.md", "js").map((code) => `${imports}\n${code}`),
    config,
    usage,
    standalone,
    withoutHelpers,
  ];
  assert.ok(programs.every((code) => code.includes("gpulower")));
  const files = Object.fromEntries(programs.map((code, i) => [`snippet${i}.ts`, code]));
  const others = { "given.d.ts": given, "vite.config.ts": namedConfig, "mesh.hlsl": shader("mesh.hlsl") };
  const project = writeFiles(install(pack().tarball), { ...files, ...others });
  symlinkSync(join(root, "node_modules/@webgpu"), join(project, "node_modules/@webgpu"));
  shell("node", ["--input-type=module", "-e", 'await (await import("gpulower/vite")).writeDeclarations(["mesh.hlsl"])'], project);

  const compilerOptions = { strict: true, allowArbitraryExtensions: true, target: "es2022", module: "nodenext", types: ["@webgpu/types"] };
  const { options, fileNames } = ts.parseJsonConfigFileContent({ compilerOptions }, ts.sys, project, {}, join(project, "tsconfig.json"));
  const host = ts.createCompilerHost(options);
  assert.equal(ts.formatDiagnostics(ts.getPreEmitDiagnostics(ts.createProgram(fileNames, options, host)), host), "");
});
