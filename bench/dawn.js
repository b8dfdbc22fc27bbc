// Times a filter on Dawn, with the resources that device.go gives it on Vulkan. Reads its task as JSON, and prints nanoseconds.

import { readFileSync } from "node:fs";
import { create, globals } from "webgpu";
import { createBindGroups, createPipeline, deviceRequirements, setBindGroups } from "../npm/src/webgpu/index.js";

/** @import { Linked, Resource } from "../npm/gpulower.d.ts" */
/** @type {{ shaders: Linked, side: number, runs: number }} */
const { shaders, side, runs } = JSON.parse(readFileSync(0, "utf8"));

// Dawn ends when this is collected.
const dawn = create([]);
Object.assign(globalThis, globals, { dawn });
const adapter = await dawn.requestAdapter();
if (!adapter) throw new Error("Dawn finds no device");
const device = await adapter.requestDevice(deviceRequirements(shaders));
const filled = (/** @type {number} */ words) => new Float32Array(words).fill(1 / side);

/** @param {Resource} resource */
function standIn({ kind, type, layout }) {
  if (kind === "SamplerState") return device.createSampler({ magFilter: "linear", minFilter: "linear" });
  if (!kind.includes("Texture2D")) {
    const buffer = device.createBuffer({ size: 4096, usage: GPUBufferUsage.UNIFORM | GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST });
    device.queue.writeBuffer(buffer, 0, filled(1024));
    return buffer;
  }
  const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST | (layout?.storageTexture ? GPUTextureUsage.STORAGE_BINDING : 0);
  const texture = device.createTexture({ size: [side, side], format: type?.includes("i32") ? "r32uint" : "rgba8unorm", usage });
  device.queue.writeTexture({ texture }, filled(side * side), { bytesPerRow: 4 * side }, [side, side]);
  return texture;
}

const pipeline = await createPipeline(device, shaders);
const isCopy = (/** @type {Resource} */ r) => r.layout?.texture && shaders.resources.some((other) => other !== r && other.name === r.name);
const resources = shaders.resources.map((r) => [isCopy(r) ? `${r.name}.copy` : r.name, standIn(r)]);
const groups = createBindGroups(device, pipeline, Object.fromEntries(resources));
const target = device.createTexture({ size: [side, side], format: "rgba8unorm", usage: GPUTextureUsage.RENDER_ATTACHMENT });

function record() {
  const commands = device.createCommandEncoder();
  const groupSize = shaders.compute?.entries[0].groupSize;
  if (groupSize) {
    const pass = commands.beginComputePass();
    pass.setPipeline(/** @type {GPUComputePipeline} */ (pipeline));
    setBindGroups(pass, groups);
    pass.dispatchWorkgroups(Math.floor(side / groupSize[0]), Math.floor(side / groupSize[1]));
    pass.end();
  } else {
    const pass = commands.beginRenderPass({ colorAttachments: [{ view: target.createView(), loadOp: "load", storeOp: "store" }] });
    pass.setPipeline(/** @type {GPURenderPipeline} */ (pipeline));
    setBindGroups(pass, groups);
    pass.draw(3);
    pass.end();
  }
  return commands.finish();
}

let quickest = Infinity;
device.pushErrorScope("validation");
for (let run = 0; run < runs; run++) {
  const commands = record();
  const start = process.hrtime.bigint();
  device.queue.submit([commands]);
  await device.queue.onSubmittedWorkDone();
  quickest = Math.min(quickest, Number(process.hrtime.bigint() - start));
}
const error = await device.popErrorScope();
if (error) throw new Error(error.message);
console.log(quickest);
process.exit(0);
