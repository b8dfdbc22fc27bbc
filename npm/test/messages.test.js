// WebGPU's own messages, at the lines of the HLSL.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { needing, openDevice } from "./device.js";
import { importStaged, root } from "./support.js";

const { link, lower } = await importStaged();
const { compilationMessages, createPipeline } = await importStaged("webgpu/index.js");
const device = await openDevice();

const files = { "light.hlsli": "float falloff(float distance) {\r\n\treturn 1 + rsqrt(distance);\r\n}" };
const source = `#include "light.hlsli"
float4 vs(float4 position : POSITION) : SV_Position { return position; }
float4 ps(float4 at : SV_Position) : SV_Target {
  return /* é */ cos(falloff(at.x));
}`;
const compile = (sourceMap) => link(source, { emit: "wgsl", filename: "lit.hlsl", hlsl: { files }, sourceMap });

/** Our WGSL is valid, so a name is spoiled in its place to stand for what a browser lacks. */
const spoiling = (shader, name) => ({ ...shader, wgsl: shader.wgsl.replace(name, name.toUpperCase()) });

describe("on Dawn", needing(device), () => {
  test("createPipeline fails at the line of an include, and notes the WGSL", async () => {
    const { vertex, pixel } = await compile(true);
    const error = await createPipeline(device, { vertex, pixel: spoiling(pixel, "inverseSqrt") }).catch((error) => error);
    assert.equal(error.code, "input");
    assert.match(error.message, /^light\.hlsli:2:13: error: WebGPU refused this: .*INVERSESQRT/);
    assert.match(error.rendered, /\n\treturn 1 \+ rsqrt\(distance\);\n\t {11}\^\nps\.wgsl:\d+:\d+: note: .*\n.*INVERSESQRT/);
  });

  test("a column counts bytes, as in every diagnostic", async () => {
    const pixel = spoiling((await compile(true)).pixel, "cos(");
    const [{ file, line, column }] = await compilationMessages(pixel, moduleOf(pixel));
    assert.deepEqual([file, line, column], ["lit.hlsl", 4, Buffer.byteLength("  return /* é */ ") + 1]);
  });

  test("the lines of a container come from its debug part", async () => {
    const container = readFileSync(join(root, "passes/testdata/origin/variable.dxil"));
    const shader = spoiling(await lower(container, { emit: "wgsl", sourceMap: true }), "<workgroup>");
    const [message] = await compilationMessages(shader, moduleOf(shader));
    assert.equal(message.file, "errors.hlsl");
    assert.match(message.source, /^groupshared/);
  });

  test("without a map the place is in the WGSL", async () => {
    const { vertex, pixel } = await compile(false);
    await assert.rejects(createPipeline(device, { vertex, pixel: spoiling(pixel, "cos(") }), { message: /^ps\.wgsl:\d+:\d+: error: / });
  });
});

function moduleOf({ wgsl }) {
  device.pushErrorScope("validation");
  const module = device.createShaderModule({ code: wgsl });
  device.popErrorScope();
  return module;
}
