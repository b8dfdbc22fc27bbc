// Dawn checks the limits that a result lists: a device with just those takes the shader, and the default one does not.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { needing, openDevice } from "./device.js";
import { importStaged } from "./support.js";

const { link } = await importStaged();
const { createPipeline, deviceRequirements } = await importStaged("webgpu/index.js");

const plainDevice = await openDevice(() => ({}));

const kernel = (declarations, value, threads = "1, 1, 1") =>
  `RWStructuredBuffer<float> Out : register(u20); ${declarations} [numthreads(${threads})] void main(uint i : SV_GroupID) { Out[0] = ${value}; }`;
const varyings = (count, more = "") => `struct V { float4 p : SV_Position; float4 v[${count}] : V; };
  V vs() { return (V)1; } float4 ps(V v ${more && `, bool front : ${more}`}) : SV_Target { return v.v[v.p.x] ${more && "* front"}; }`;

const cases = [
  [kernel("", 1, "256, 1, 1"), undefined],
  [kernel("", 1, "512, 2, 1"), { maxComputeInvocationsPerWorkgroup: 1024, maxComputeWorkgroupSizeX: 512 }],
  [kernel("groupshared float g[4096];", "g[i] = g[i + 1]"), undefined],
  [kernel("groupshared float g[4097]; groupshared bool b[3];", "g[i] = b[i] = g[i + 1] + b[1]"), { maxComputeWorkgroupStorageSize: 16416 }],
  [kernel("StructuredBuffer<float> In[8];", "In[i][0]"), { maxStorageBuffersPerShaderStage: 9 }],
  [kernel("Texture2D<float> T[16];", "T[i].Load(0)"), undefined],
  [kernel("Texture2D<float> T[17];", "T[i].Load(0)"), { maxSampledTexturesPerShaderStage: 17 }],
  [kernel("RWTexture2D<float> T[5];", "T[i].Load(0)"), { maxStorageTexturesPerShaderStage: 5 }],
  ["float4 vs(float4 v[17] : V) : SV_Position { return v[v[16].x]; }", { maxVertexAttributes: 17 }],
  [varyings(16), undefined],
  [varyings(17), { maxInterStageShaderVariables: 17 }],
  [varyings(16, "SV_IsFrontFace"), { maxInterStageShaderVariables: 17 }],
];

/** Hides the limits from createPipeline, so that only Dawn can refuse. */
const unlisted = ({ vertex, pixel, compute }) =>
  Object.fromEntries(Object.entries({ vertex, pixel, compute }).map(([stage, shader]) => [stage, shader && { ...shader, limits: undefined }]));

describe("limits", needing(plainDevice), () => {
  for (const [i, [source, limits]] of cases.entries()) {
    test(`${i}: ${Object.keys(limits ?? { none: 0 })}`, async () => {
      const linked = await link(source, { emit: "wgsl" });
      assert.deepEqual(linked.limits, limits);
      await createPipeline(limits ? await openDevice(() => deviceRequirements(linked)) : plainDevice, linked);
      if (!limits) return;
      await assert.rejects(createPipeline(plainDevice, linked), { code: "usage", message: /list that in its requiredLimits/ });
      await assert.rejects(createPipeline(plainDevice, unlisted(linked)), { code: "input", message: /WebGPU refused/ });
    });
  }
});
