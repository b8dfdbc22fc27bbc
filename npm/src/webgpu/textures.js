// Moves the texels of a job to a device and back.

import { fault } from "../error.js";
import { encodeNumber, formatOf } from "./data.js";
import { attachmentUse, copyTarget, mapRead, sampledUse, storedUse, textureCopySource, textureCopyTarget } from "./usages.js";

/** @typedef {import("./run.js").JobResource} JobResource */

const rowAlignment = 256;

/**
 * Reads a buffer that commands will fill, once they are submitted.
 * @param {GPUDevice} device
 * @param {number} size
 */
export function createReadback(device, size) {
  const buffer = device.createBuffer({ size, usage: mapRead | copyTarget });
  const read = async () => {
    await buffer.mapAsync(1);
    const bytes = new Uint8Array(buffer.getMappedRange().slice(0));
    buffer.destroy();
    return bytes;
  };
  return { buffer, read };
}

/** A texture of a job on the device, whose format may have more channels than the job's. */
export class Texture {
  /**
   * @param {GPUDevice} device
   * @param {JobResource} resource
   * @param {{ format?: string, isTarget?: boolean }} use a storage texture has the format that its shader states
   */
  constructor(device, resource, { format, isTarget = false }) {
    const { name, kind = "Texture2D", size = [], mips = 1, channels = 4, samples = 1 } = resource;
    if (samples > 1) throw fault("input", `WebGPU cannot copy data into the multisampled texture ${name}`);
    const scalar = formatOf(resource.format);
    const ownFormat = `${["r", "rg", "rgba", "rgba"][channels - 1]}${8 * scalar.bytes}${scalar.kind}`;
    const [, letters = "", bits] = /^([a-z]+)(\d+)/.exec(format ?? ownFormat) ?? [];
    if (Number(bits) !== 8 * scalar.bytes) {
      throw fault("input", `the job's ${name} has ${resource.format}, but the shader was lowered for ${format}; set storageFormats to ${ownFormat}`);
    }
    if (format && letters.length < channels) {
      throw fault("input", `the job's ${name} has ${channels} channels, but the shader was lowered for ${format}; set storageFormats to ${ownFormat}`);
    }
    const isCube = kind.includes("Cube");
    const layers = (kind.endsWith("Array") ? Number(size.at(-1)) : 1) * (isCube ? 6 : 1);
    this.device = device;
    this.name = name;
    this.jobBytes = channels * scalar.bytes;
    this.deviceBytes = letters.length * scalar.bytes;
    // The channels that the job lacks read as 0, 0, 0, 1.
    this.blank = new Uint8Array(this.deviceBytes);
    if (letters.length === 4) this.blank.set(encodeNumber(1, scalar), 3 * scalar.bytes);
    this.texture = device.createTexture({
      dimension: kind.endsWith("3D") ? "3d" : "2d",
      size: [size[0], kind.includes("1D") ? 1 : size[1], kind.endsWith("3D") ? size[2] : layers],
      mipLevelCount: mips,
      format: /** @type {GPUTextureFormat} */ (format ?? ownFormat),
      usage: textureCopySource | textureCopyTarget | sampledUse | (format ? storedUse : 0) | (isTarget ? attachmentUse : 0),
    });
    let texels = 0;
    this.levels = Array.from({ length: mips }, (_, mipLevel) => {
      const { width, height, depthOrArrayLayers: depth, dimension } = this.texture;
      const extent = [width >> mipLevel, height >> mipLevel, dimension === "3d" ? depth >> mipLevel : depth].map((n) => Math.max(n, 1));
      const first = texels;
      texels += extent[0] * extent[1] * extent[2];
      return { mipLevel, extent, first, count: texels - first };
    });
    /** The bytes of all levels in the job. */
    this.length = texels * this.jobBytes;
  }

  /** @param {Uint8Array} data */
  write(data) {
    if (data.length !== this.length) {
      throw fault("input", `the texture "${this.name}" has ${data.length} bytes of data, but its size and levels need ${this.length}`);
    }
    const kept = Math.min(this.jobBytes, this.deviceBytes);
    for (const { mipLevel, extent, first, count } of this.levels) {
      const texels = new Uint8Array(count * this.deviceBytes);
      for (let i = 0; i < count; i++) {
        const start = (first + i) * this.jobBytes;
        texels.set(this.blank, i * this.deviceBytes);
        texels.set(data.subarray(start, start + kept), i * this.deviceBytes);
      }
      this.device.queue.writeTexture({ texture: this.texture, mipLevel }, texels, { bytesPerRow: extent[0] * this.deviceBytes, rowsPerImage: extent[1] }, extent);
    }
  }

  /**
   * Copies the texels out after the commands so far. The function that it returns puts them into data.
   * @param {GPUCommandEncoder} encoder
   * @param {Uint8Array} data
   */
  readInto(encoder, data) {
    const kept = Math.min(this.jobBytes, this.deviceBytes);
    const readers = this.levels.map(({ mipLevel, extent, first, count }) => {
      const bytesPerRow = Math.ceil((extent[0] * this.deviceBytes) / rowAlignment) * rowAlignment;
      const { buffer, read } = createReadback(this.device, bytesPerRow * extent[1] * extent[2]);
      encoder.copyTextureToBuffer({ texture: this.texture, mipLevel }, { buffer, bytesPerRow, rowsPerImage: extent[1] }, extent);
      return async () => {
        const rows = await read();
        for (let i = 0; i < count; i++) {
          const start = Math.floor(i / extent[0]) * bytesPerRow + (i % extent[0]) * this.deviceBytes;
          data.set(rows.subarray(start, start + kept), (first + i) * this.jobBytes);
        }
      };
    });
    return async () => void (await Promise.all(readers.map((read) => read())));
  }

  /**
   * Draws the red channel into a depth texture, which comparisons need and no copy can fill.
   * @param {GPUCommandEncoder} encoder
   */
  toDepth(encoder) {
    const { device, texture } = this;
    const format = "depth32float";
    const size = [texture.width, texture.height, texture.depthOrArrayLayers];
    const depth = device.createTexture({ size, mipLevelCount: texture.mipLevelCount, format, usage: sampledUse | attachmentUse });
    const module = device.createShaderModule({ code: copyToDepth });
    const pipeline = device.createRenderPipeline({
      layout: "auto",
      vertex: { module },
      fragment: { module, targets: [] },
      depthStencil: { format, depthWriteEnabled: true, depthCompare: "always" },
    });
    for (const { mipLevel } of this.levels) {
      for (let layer = 0; layer < texture.depthOrArrayLayers; layer++) {
        const part = /** @type {const} */ ({ dimension: "2d", baseMipLevel: mipLevel, mipLevelCount: 1, baseArrayLayer: layer });
        const pass = encoder.beginRenderPass({
          colorAttachments: [],
          depthStencilAttachment: { view: depth.createView(part), depthClearValue: 0, depthLoadOp: "clear", depthStoreOp: "store" },
        });
        const entries = [{ binding: 0, resource: texture.createView(part) }];
        pass.setPipeline(pipeline);
        pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
        pass.draw(3);
        pass.end();
      }
    }
    return depth;
  }
}

const copyToDepth = `
  @group(0) @binding(0) var source: texture_2d<f32>;
  @vertex fn cover(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(f32(index & 1u) * 4 - 1, f32(index >> 1u) * 4 - 1, 0, 1);
  }
  @fragment fn copy(@builtin(position) at: vec4f) -> @builtin(frag_depth) f32 {
    return textureLoad(source, vec2u(at.xy), 0).r;
  }`;
