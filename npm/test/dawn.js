// Runs WGSL on Dawn for Go's tests (internal/testkit/cases). Each line of the input is { stages, job } or { code }, and gets one reply.

import { createInterface } from "node:readline";
import { create, globals } from "webgpu";
import { createPipeline, run } from "../src/webgpu/index.js";

Object.assign(globalThis, globals);
// Dawn ends when this is collected.
globalThis.dawn = create([]);
const adapter = await globalThis.dawn.requestAdapter();
const device = await adapter.requestDevice({
  requiredFeatures: [...adapter.features],
  requiredLimits: { maxComputeWorkgroupStorageSize: 32768 },
});

async function compile(code) {
  device.pushErrorScope("validation");
  device.createShaderModule({ code });
  return { error: (await device.popErrorScope())?.message.slice(0, 500) };
}

async function answer({ code, stages: [shader, vertex] = [], job }) {
  if (code) return compile(code);
  const shaders = vertex ? { pixel: shader, vertex } : shader;
  if (job) return run(device, shaders, job);
  await createPipeline(device, shaders);
  return {};
}

for await (const line of createInterface({ input: process.stdin })) {
  const reply = await answer(JSON.parse(line)).catch((error) => ({ error: error.message }));
  console.log(`\nreply ${JSON.stringify(reply)}`);
}
process.exit(0);
