// A pipeline with its buffers, textures and bind groups, which are made once for each compile.

/** @import { Resource, Result } from "gpulower" */
/** @import { Resources } from "gpulower/webgpu" */
/** @import { Moment, Setting } from "./settings.js" */

import { createBindGroups, createPipeline, packMembers, setBindGroups } from "gpulower/webgpu";
import { isBlock, numbersOf, settingsOf } from "./settings.js";
import { checkers, squareFor } from "./stand-ins.js";
import { overrunFlag, probeFor, withBoundedLoops } from "./watchdog.js";

/** @typedef {{ vertex?: Result, pixel?: Result }} Stages */

export const [colorFormat, depthFormat] = /** @type {const} */ (["rgba8unorm", "depth32float"]);

/** @type {ImageData | undefined} */
let standInImage;

/** @param {Resource} resource */
const takesImage = ({ layout }) => layout?.texture?.viewDimension === "2d" && layout.texture.sampleType.endsWith("float") && !layout.texture.multisampled;

/**
 * Lists each binding once, with the name that it is bound by.
 * @param {Stages} stages
 */
function bindingsOf(stages) {
  const all = Object.entries(stages).flatMap(([stage, { resources }]) =>
    resources.filter(({ layout }) => layout).map((resource) => ({ resource, key: `${stage}:${resource.name}` })),
  );
  // One stage may declare only the first members.
  const bySize = all.sort((a, b) => (b.resource.size ?? 0) - (a.resource.size ?? 0));
  return bySize.map((each) => ({ ...each, first: bySize.find(({ resource }) => isAtSlotOf(resource, each.resource))?.resource }));
}

/**
 * @param {Resource} a
 * @param {Resource} b
 */
const isAtSlotOf = (a, b) => a.space === b.space && a.binding === b.binding;

/**
 * Stripped DXIL has no names.
 * @param {Result} shader
 * @returns {Result}
 */
function withNames(shader) {
  const resources = shader.resources.map((resource) => ({ ...resource, name: resource.name || `binding ${resource.space}.${resource.binding}` }));
  return { ...shader, resources };
}

export class Scene {
  /** @type {{ resource: Resource, settings: Setting[], buffer: GPUBuffer }[]} */
  blocks = [];
  /** @type {string[]} the textures that can take an image */
  imageNames = [];
  /** @type {(GPUBuffer | GPUTexture)[]} */
  #owned = [];
  #picture;
  #probe;
  #vertices;

  /**
   * @param {GPUDevice} device
   * @param {Stages} given
   * @param {Map<string, ImageBitmap>} images by the names of textures
   */
  static async create(device, given, images) {
    const [vertex, pixel] = [given.vertex, given.pixel].map((shader) => shader && withNames(shader));
    const stages = { ...(vertex && { vertex: withBoundedLoops(vertex) }), ...(pixel && { pixel: withBoundedLoops(pixel) }) };
    const square = vertex && squareFor(vertex);
    const picture = await createPipeline(device, stages, {
      buffers: square?.buffers,
      targets: [{ format: colorFormat }],
      depthStencil: { format: depthFormat, depthWriteEnabled: true, depthCompare: "less-equal" },
    });
    const probeStages = vertex && probeFor(vertex);
    const probe = probeStages && await createPipeline(device, probeStages, {
      buffers: square?.buffers,
      primitive: { topology: "point-list" },
      targets: [{ format: colorFormat, writeMask: 0 }],
      depthStencil: { format: depthFormat, depthWriteEnabled: false, depthCompare: "always" },
    });
    return new Scene(device, stages, { picture, probe }, square?.data, images);
  }

  /**
   * @param {GPUDevice} device
   * @param {Stages} stages
   * @param {{ picture: GPURenderPipeline, probe?: GPURenderPipeline }} pipelines
   * @param {Float32Array<ArrayBuffer> | undefined} vertices
   * @param {Map<string, ImageBitmap>} images
   */
  constructor(device, stages, { picture, probe }, vertices, images) {
    this.device = device;
    this.overrun = this.#buffer(4, GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC);
    this.#vertices = this.#buffer(vertices?.byteLength ?? 0, GPUBufferUsage.VERTEX);
    if (vertices) device.queue.writeBuffer(this.#vertices, 0, vertices);
    /** @type {Resources} */
    const resources = {};
    const made = new Map();
    for (const { resource, key, first = resource } of bindingsOf(stages)) {
      if (!made.has(first)) made.set(first, this.#standInFor(first, images));
      const value = made.get(first);
      if (resource.kind === "Counter") resources[`${key}.counter`] = value;
      else if (resource.element === undefined) resources[key] ??= value;
      else resources[key] = Object.assign(resources[key] ?? [], { [resource.element]: value });
    }
    this.#picture = { pipeline: picture, groups: createBindGroups(device, picture, resources) };
    this.#probe = probe && { pipeline: probe, groups: createBindGroups(device, probe, { ...resources, [`pixel:${overrunFlag.name}`]: this.overrun }) };
  }

  /**
   * @param {number} size
   * @param {number} usage
   */
  #buffer(size, usage) {
    const buffer = this.device.createBuffer({ size, usage: usage | GPUBufferUsage.COPY_DST });
    this.#owned.push(buffer);
    return buffer;
  }

  /**
   * @param {Resource} resource
   * @param {Map<string, ImageBitmap>} images
   * @returns {Resources[string]} null reads as zeros, and undefined leaves a static sampler as it is
   */
  #standInFor(resource, images) {
    const { name, layout, sampler } = resource;
    if (name === overrunFlag.name) return this.overrun;
    if (layout?.sampler) return sampler?.address.every((mode) => /^(repeat|mirror|clamp)$/.test(mode)) ? undefined : samplerFor(resource);
    if (layout?.buffer && isBlock(resource)) {
      const buffer = this.#buffer(Math.max(layout.buffer.minBindingSize, packMembers({ ...resource, members: [] }, {}).length), GPUBufferUsage.UNIFORM);
      this.blocks.push({ resource, settings: settingsOf(resource), buffer });
      return buffer;
    }
    if (!takesImage(resource)) return null;
    if (!this.imageNames.includes(name)) this.imageNames.push(name);
    const source = images.get(name) ?? (standInImage ??= checkers());
    const { COPY_DST, RENDER_ATTACHMENT, TEXTURE_BINDING } = GPUTextureUsage;
    const size = [source.width, source.height];
    const texture = this.device.createTexture({ size, format: colorFormat, usage: COPY_DST | RENDER_ATTACHMENT | TEXTURE_BINDING });
    this.device.queue.copyExternalImageToTexture({ source }, { texture }, size);
    this.#owned.push(texture);
    return texture;
  }

  /**
   * @param {Map<string, number[]>} typed
   * @param {Moment} moment
   */
  fillBlocks(typed, moment) {
    for (const { resource, settings, buffer } of this.blocks) {
      const values = Object.fromEntries(settings.map((setting) => [setting.member.name, numbersOf(setting, typed, moment)]));
      this.device.queue.writeBuffer(buffer, 0, packMembers({ ...resource, members: settings.map(({ member }) => member) }, values));
    }
    this.device.queue.writeBuffer(this.overrun, 0, new Uint32Array(1));
  }

  /**
   * @param {GPURenderPassEncoder} pass
   * @param {number} vertices
   */
  draw(pass, vertices) {
    this.#drawWith(this.#picture, pass, vertices);
  }

  /**
   * Sets the overrun flag if a vertex reaches the bound on loops, and changes no pixel.
   * @param {GPURenderPassEncoder} pass
   * @param {number} vertices
   */
  probe(pass, vertices) {
    if (this.#probe) this.#drawWith(this.#probe, pass, vertices);
  }

  /**
   * @param {{ pipeline: GPURenderPipeline, groups: ReturnType<typeof createBindGroups> }} state
   * @param {GPURenderPassEncoder} pass
   * @param {number} vertices
   */
  #drawWith({ pipeline, groups }, pass, vertices) {
    pass.setPipeline(pipeline);
    setBindGroups(pass, groups);
    if (this.#vertices.size > 0) pass.setVertexBuffer(0, this.#vertices);
    pass.draw(vertices);
  }

  destroy() {
    for (const object of this.#owned) object.destroy();
  }
}

/**
 * @param {Resource} resource
 * @returns {GPUSamplerDescriptor}
 */
function samplerFor({ layout, sampler }) {
  const type = layout?.sampler?.type;
  const filter = type === "non-filtering" ? "nearest" : "linear";
  // WebGPU lacks a static sampler's border.
  const address = sampler ? "clamp-to-edge" : "repeat";
  return { minFilter: filter, magFilter: filter, addressModeU: address, addressModeV: address, ...(type === "comparison" && { compare: "less" }) };
}
