// What the tests of gpulower/webgpu share: Dawn, and ways to move bytes to it and back.

import { after } from "node:test";
import { create, globals } from "webgpu";

Object.assign(globalThis, globals);
export const { GPUBufferUsage, GPUMapMode, GPUTextureUsage } = globals;

// Dawn ends when these are collected.
let opened = [];
after(() => {
  for (const { device } of opened) device?.destroy();
  opened = [];
});

/** Gives undefined on a machine without a Vulkan driver. `describe` makes the device's descriptor from the adapter. */
export async function openDevice(describe = (adapter) => ({ requiredFeatures: [...adapter.features] }), flags = []) {
  const entry = { gpu: create(flags) };
  opened.push(entry);
  const adapter = await entry.gpu.requestAdapter();
  entry.device = await adapter?.requestDevice(describe(adapter));
  return entry.device;
}

export const needing = (device) => ({ skip: !device && !process.env.CI && "there is no Vulkan driver" });

export function upload(device, data) {
  const { UNIFORM, STORAGE, VERTEX, COPY_SRC, COPY_DST } = GPUBufferUsage;
  const buffer = device.createBuffer({ size: data.byteLength, usage: UNIFORM | STORAGE | VERTEX | COPY_SRC | COPY_DST });
  device.queue.writeBuffer(buffer, 0, data);
  return buffer;
}

/** Makes a texture that can be sampled and drawn to, and fills it if there are texels. */
export function texture(device, format, size, texels, more) {
  const { TEXTURE_BINDING, RENDER_ATTACHMENT, COPY_SRC, COPY_DST } = GPUTextureUsage;
  const made = device.createTexture({ format, size, usage: TEXTURE_BINDING | RENDER_ATTACHMENT | COPY_SRC | COPY_DST, ...more });
  const [, height, layers = 1] = size;
  if (texels) device.queue.writeTexture({ texture: made }, texels, { bytesPerRow: texels.byteLength / height / layers, rowsPerImage: height }, size);
  return made;
}

/** Records commands, runs them, and throws the first error that WebGPU has for any of it. */
export async function submit(device, record) {
  device.pushErrorScope("validation");
  try {
    const encoder = device.createCommandEncoder();
    record(encoder);
    device.queue.submit([encoder.finish()]);
  } catch (error) {
    await device.popErrorScope();
    throw error;
  }
  const error = await device.popErrorScope();
  if (error) throw new Error(error.message);
}

/** Reads a buffer, or the first row of a texture, as numbers. */
export async function read(device, source, count, Numbers = Float32Array) {
  const buffer = device.createBuffer({ size: count * Numbers.BYTES_PER_ELEMENT, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
  await submit(device, (encoder) => {
    if (source.width) encoder.copyTextureToBuffer({ texture: source }, { buffer }, [source.width, 1]);
    else encoder.copyBufferToBuffer(source, 0, buffer, 0, buffer.size);
  });
  await buffer.mapAsync(GPUMapMode.READ);
  return [...new Numbers(buffer.getMappedRange())];
}
