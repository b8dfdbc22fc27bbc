// Finds the job's resource for each binding, and puts it on the device.

import { fault } from "../error.js";
import { buffersOf, encode, encodeNumber, formatOf, padded, texelBytesOf, toHex } from "./data.js";
import { packMembers } from "./members.js";
import { describeSampler } from "./samplers.js";
import { Texture, createReadback } from "./textures.js";
import { copySource, copyTarget, storageUse, uniformUse, vertexUse } from "./usages.js";

/** @typedef {import("../../gpulower.js").Resource} Resource */
/** @typedef {import("./run.js").JobResource} JobResource */

/** @param {string} [kind] */
function classOf(kind) {
  if (kind === "ConstantBuffer") return "cbv";
  if (kind?.startsWith("Sampler")) return "sampler";
  return kind && (/^(RW|Rasterizer|Append|Consume)/.test(kind) ? "uav" : "srv");
}

/**
 * Returns the element of a job's resource that has the place where a binding came from, or -1.
 * @param {JobResource} candidate
 * @param {number} length of its array
 * @param {Resource} wanted
 */
function elementAt({ dx, vk, kind }, length, { from = {}, element = 0, kind: wantedKind }) {
  if (from.register !== undefined) {
    const index = from.register + element - (dx?.register ?? NaN);
    return (dx?.space ?? 0) === from.space && (classOf(kind) ?? from.class) === from.class && index >= 0 && index < length ? index : -1;
  }
  const binding = wantedKind === "Counter" ? vk?.counterBinding : vk?.binding;
  const fits = !kind || wantedKind === "Counter" || classOf(kind) === classOf(wantedKind);
  return vk && fits && (vk.set ?? 0) === from.set && binding === from.binding ? element : -1;
}

/**
 * Packs the buffers of a resource that the job gives by its members. One that the shader does not use stays empty.
 * @param {JobResource} resource
 * @param {Resource[]} declared
 */
function buffersByMembers(resource, declared) {
  const { name, members = {}, count = 0 } = resource;
  const buffers = declared.filter(({ kind }) => kind !== "Counter");
  const wanted = buffers.find((each) => each.name === name) ?? buffers.find((each) => elementAt(resource, 1, each) === 0);
  if (!wanted) return [new Uint8Array()];
  const { size = 0 } = wanted;
  if (!wanted.members) throw fault("input", `the shader tells of no members in ${name}; give its "format" and "data"`);
  const isArray = Array.isArray(members) && members.some(Array.isArray);
  return (isArray ? members : [members]).map((buffer) => {
    const elements = Array.isArray(buffer) ? buffer : [buffer];
    const bytes = new Uint8Array(Math.max(elements.length, count) * size);
    for (const [i, element] of elements.entries()) packMembers(wanted, element, bytes.subarray(i * size));
    return bytes;
  });
}

/** The resources of one run. */
export class Bindings {
  /** @type {(GPUBuffer | GPUTexture)[]} */
  #created = [];
  /** @type {((encoder: GPUCommandEncoder) => () => Promise<void>)[]} */
  #copiesBack = [];
  /** @type {Map<string, Uint8Array[]>} */
  #counters = new Map();

  /**
   * @param {GPUDevice} device
   * @param {GPUCommandEncoder} encoder
   * @param {import("./run.js").Job} job
   * @param {Resource[]} declared the resources of the shaders
   */
  constructor(device, encoder, job, declared) {
    this.device = device;
    this.encoder = encoder;
    this.pushConstants = job.pushConstants;
    this.resources = (job.resources ?? []).map((resource) => ({
      resource,
      data: resource.members ? buffersByMembers(resource, declared) : buffersOf(resource),
    }));
  }

  /** @param {Resource} wanted */
  #find(wanted) {
    const named = this.resources.find(({ resource }) => resource.name === wanted.name);
    // A binding that the compiler chose for Vulkan need not be the job's, so there the name goes first.
    // Two stages may each have their own resource at one register, which only the name tells apart.
    const candidates = named ? [named, ...this.resources] : this.resources;
    for (const found of named && wanted.from?.register === undefined ? [] : candidates) {
      const element = elementAt(found.resource, found.data.length, wanted);
      if (element >= 0) return { ...found, element };
    }
    return named && { ...named, element: wanted.element ?? 0 };
  }

  /** @param {Resource} wanted */
  samplerInJob(wanted) {
    return this.#find(wanted)?.resource.sampler;
  }

  /**
   * @param {Resource} wanted
   * @returns {GPUBindingResource}
   */
  bind(wanted) {
    const { layout = {}, name } = wanted;
    if (wanted.kind === "PushConstant" && this.pushConstants !== undefined) {
      const given = this.pushConstants;
      const bytes = typeof given === "object" && "members" in given ? packMembers(wanted, given.members) : encode(given, formatOf());
      return { buffer: this.createBuffer(bytes, uniformUse, layout.buffer?.minBindingSize) };
    }
    const found = this.#find(wanted);
    if (layout.sampler && (found || wanted.sampler)) {
      return this.device.createSampler(describeSampler(wanted, found?.resource.sampler ?? wanted.sampler ?? {}));
    }
    // The draw of a job starts at vertex 0 and instance 0.
    if (!found && name === "DrawBases") return { buffer: this.createBuffer(new Uint8Array(), uniformUse) };
    if (!found) {
      const { class: letter, register, space, set, binding } = wanted.from ?? {};
      const place = register === undefined ? `set ${set}, binding ${binding}` : `${letter} register ${register}, space ${space}`;
      throw fault("input", wanted.kind === "PushConstant" ? 'the shader reads push constants, but the job has no "pushConstants"' : `the job has no resource for "${name}" (${place})`);
    }
    // An array may be longer in the shader than in the job. The rest has zeros.
    const data = found.data[found.element] ?? new Uint8Array(found.data[0].length);
    if (wanted.kind === "Counter") return { buffer: this.#counter(found.resource, found.element) };
    return layout.buffer ? { buffer: this.#buffer(wanted, found.resource, data) } : this.#texture(wanted, found, data);
  }

  /**
   * @param {Uint8Array} data
   * @param {number} usage
   */
  createBuffer(data, usage = vertexUse, least = 4) {
    const unit = usage === uniformUse ? 16 : 4;
    const bytes = padded(data, Math.ceil(Math.max(data.length, least) / unit) * unit);
    const buffer = this.device.createBuffer({ size: bytes.length, usage: usage | copySource | copyTarget });
    this.device.queue.writeBuffer(buffer, 0, bytes);
    return this.own(buffer);
  }

  /**
   * Destroys a buffer or texture with the others.
   * @template {GPUBuffer | GPUTexture} T
   * @param {T} object
   */
  own(object) {
    this.#created.push(object);
    return object;
  }

  /** @param {Uint8Array} data is changed to what the shader leaves in the buffer */
  #writableBuffer(data, least = 4) {
    const source = this.createBuffer(data, storageUse, least);
    this.#copiesBack.push((encoder) => {
      const { buffer, read } = createReadback(this.device, source.size);
      encoder.copyBufferToBuffer(source, 0, buffer, 0, source.size);
      return async () => data.set((await read()).subarray(0, data.length));
    });
    return source;
  }

  /**
   * @param {JobResource} resource
   * @param {number} element
   */
  #counter({ name, counter = 0 }, element) {
    const counters = this.#counters.get(name) ?? [];
    this.#counters.set(name, counters);
    while (counters.length <= element) counters.push(encodeNumber(counter, formatOf()));
    return this.#writableBuffer(counters[element]);
  }

  /**
   * @param {Resource} wanted
   * @param {JobResource} resource
   * @param {Uint8Array} data
   */
  #buffer({ format: lowered, size: declared = 0, layout }, { name, channels, format }, data) {
    const size = lowered ? texelBytesOf(lowered) : declared;
    const texelBytes = channels && channels * formatOf(format).bytes;
    if (lowered && texelBytes && texelBytes !== size) {
      throw fault("input", `the texels of the job's ${name} have ${texelBytes} bytes, but the shader was lowered for ${lowered}; set storageFormats`);
    }
    const least = Math.max(size, layout?.buffer?.minBindingSize ?? 4);
    if (layout?.buffer?.type === "storage") return this.#writableBuffer(data, least);
    return this.createBuffer(data, layout?.buffer?.type === "uniform" ? uniformUse : storageUse, least);
  }

  /**
   * @param {Resource} wanted
   * @param {{ resource: JobResource, data: Uint8Array[], element: number }} found
   * @param {Uint8Array} data
   */
  #texture({ layout = {} }, { resource, data: all, element }, data) {
    const texture = new Texture(this.device, resource, { format: layout.storageTexture?.format });
    this.own(texture.texture);
    if (resource.data === undefined) data = all[element] = padded(all[element], texture.length);
    texture.write(data);
    if (layout.storageTexture) this.#copiesBack.push((encoder) => texture.readInto(encoder, data));
    const bound = layout.texture?.sampleType === "depth" ? this.own(texture.toDepth(this.encoder)) : texture.texture;
    const dimension = (layout.texture ?? layout.storageTexture)?.viewDimension;
    return bound.createView({ dimension, mipLevelCount: layout.storageTexture ? 1 : undefined });
  }

  /**
   * Adds a render target, which starts as zeros and comes back among the buffers.
   * @param {JobResource} resource
   */
  addTarget(resource) {
    const texture = new Texture(this.device, resource, { isTarget: true });
    const data = new Uint8Array(texture.length);
    this.resources.push({ resource, data: [data] });
    this.#copiesBack.push((encoder) => texture.readInto(encoder, data));
    return this.own(texture.texture);
  }

  /** Submits the commands, and gives the result in the executor's form. */
  async finish() {
    const readers = this.#copiesBack.map((copy) => copy(this.encoder));
    this.device.queue.submit([this.encoder.finish()]);
    await Promise.all(readers.map((read) => read()));
    const withData = this.resources.filter(({ resource }) => classOf(resource.kind) !== "sampler");
    const counters = withData.flatMap(({ resource: { name, counter, vk }, data }) => {
      const counted = this.#counters.get(name);
      const read = (/** @type {number} */ i) => (counted?.[i] ? new DataView(counted[i].buffer).getUint32(0, true) : (counter ?? 0));
      return counted || counter !== undefined || vk?.counterBinding !== undefined ? [[name, data.map((_, i) => read(i))]] : [];
    });
    return { buffers: Object.fromEntries(withData.map(({ resource, data }) => [resource.name, data.map(toHex)])), counters: Object.fromEntries(counters) };
  }

  destroy() {
    for (const object of this.#created) object.destroy();
  }
}
