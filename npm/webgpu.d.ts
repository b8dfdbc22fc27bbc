// The GPU types come from TypeScript's DOM library, or from @webgpu/types.

import type { Diagnostic, Resource, Result, RunResult } from "./gpulower.js";

/** What `link` gave for `emit: "wgsl"`, or what `lower` gave: one shader, or the two stages of a draw. */
export type Shaders = Result | { vertex?: Result; pixel?: Result; compute?: Result };

declare const known: unique symbol;

/**
 * Carries a type that no value has at run time. On a resource it is that of its members,
 * and on shaders and their pipeline that of their bindings. The Vite plugin's declarations use it.
 */
export interface Typed<T> {
  readonly [known]?: T;
}

type TypeIn<Owner, Default> = typeof known extends keyof Owner ? NonNullable<Owner[typeof known]> : Default;

/** What `requestDevice` must be asked for, so that it can run all of these. Those in a list are to share a layout. */
export function deviceRequirements(
  ...pipelines: (Shaders | Shaders[])[]
): { requiredFeatures: GPUFeatureName[]; requiredLimits: Record<string, number> };

/** What reflection cannot know. Any other key of a render pipeline's descriptor is passed on. */
export interface PipelineOptions
  extends LayoutOptions, Partial<Pick<GPURenderPipelineDescriptor, "primitive" | "depthStencil" | "multisample" | "label">> {
  /** One from `createLayout`, or one of your own making. The default serves just these shaders. */
  layout?: SharedLayout | GPUPipelineLayout | "auto";
  /** Values for specialization constants, by their IDs. */
  constants?: Record<number, number>;
  /** The default is one buffer with all attributes in their order, each as 32-bit numbers. */
  buffers?: (VertexBuffer | null)[];
  /** The default has 8-bit channels, such as `rgba8unorm` for a `float4`. With none, and no pixel shader, only depth is drawn. */
  targets?: (GPUColorTargetState | null)[];
}

type DrawOptions = PipelineOptions & ({ targets: unknown } | { buffers: unknown } | { depthStencil: unknown } | { primitive: unknown });

/**
 * Makes a pipeline whose layout has each resource of the reflection that has a `layout`.
 * A lone pixel shader gets a triangle that covers the target, and a lone vertex shader white pixels.
 * A vertex shader that was linked alone draws only depth.
 */
export function createPipeline<S extends { compute: Result }>(
  device: GPUDevice,
  shaders: S,
  options?: PipelineOptions,
): Promise<GPUComputePipeline & Typed<TypeIn<S, Resources>>>;
export function createPipeline(device: GPUDevice, shader: Result, options: DrawOptions): Promise<GPURenderPipeline>;
/** The type of a result does not tell its stage, so the pipeline of a lone one is for compute unless you say otherwise. */
export function createPipeline<P extends GPUComputePipeline | GPURenderPipeline = GPUComputePipeline>(
  device: GPUDevice,
  shader: Result,
  options?: PipelineOptions,
): Promise<P>;
export function createPipeline<S extends { vertex?: Result; pixel?: Result }>(
  device: GPUDevice,
  shaders: S,
  options?: PipelineOptions,
): Promise<GPURenderPipeline & Typed<TypeIn<S, Resources>>>;
export function createPipeline(device: GPUDevice, shaders: Shaders, options?: PipelineOptions): Promise<GPUComputePipeline | GPURenderPipeline>;

/** A GPUVertexBufferLayout whose attributes may go by their semantics. */
export interface VertexBuffer {
  attributes: Iterable<VertexAttribute>;
  /** The default is where the attributes end. */
  arrayStride?: number;
  stepMode?: GPUVertexStepMode;
}

/** Without an `offset` it follows the one before. One whose semantic the shader does not read only takes its room. */
export type VertexAttribute = ({ semantic: string } | { shaderLocation: number }) & { format: GPUVertexFormat; offset?: number };

/** Gives the layouts that `createPipeline` makes of its option `buffers`. */
export function vertexLayouts(shaders: Shaders, buffers?: (VertexBuffer | null)[]): (GPUVertexBufferLayout | null)[];

export interface LayoutOptions {
  /** The names of the buffers whose offsets `setBindGroups` gives. */
  dynamicOffsets?: string[];
}

export interface SharedLayout {
  readonly pipelineLayout: GPUPipelineLayout;
  readonly bindGroupLayouts: GPUBindGroupLayout[];
}

/** Makes one layout for several pipelines, which can then share their bind groups. */
export function createLayout(device: GPUDevice, pipelines: Shaders[], options?: LayoutOptions): SharedLayout;

/** Makes the layout of each group, from 0 to the last that a shader uses. They are those of `createPipeline`. */
export function createBindGroupLayouts(device: GPUDevice, shaders: Shaders): GPUBindGroupLayout[];

/** What can be bound at each kind of resource. A null reads as zeros. */
export type BufferResource = GPUBuffer | GPUBufferBinding | null;
export type TextureResource = GPUTexture | GPUTextureView | null;
export type SamplerResource = GPUSampler | GPUSamplerDescriptor | null;
export type AnyResource = BufferResource | TextureResource | SamplerResource;

/**
 * Resources by their names, or by registers such as "t0" and "t0,space1". An array takes a list.
 * "pixel:Light" is for one stage alone, "Items.counter" a buffer's counter, and "Image.copy" the copy of a split storage texture.
 */
export type Resources = Record<string, AnyResource | AnyResource[] | undefined>;

/** A pipeline from `createPipeline`, or a layout from `createLayout`. */
export type LayoutOwner = GPUComputePipeline | GPURenderPipeline | SharedLayout;

/** Makes all bind groups. Static samplers need not be given, and a name that nothing uses is ignored. */
export function createBindGroups<O extends LayoutOwner>(device: GPUDevice, owner: O, resources: TypeIn<O, Resources> & Resources): GPUBindGroup[];

/** Makes the bind group of one index. */
export function createBindGroup<O extends LayoutOwner>(
  device: GPUDevice,
  owner: O,
  index: number,
  resources: Partial<TypeIn<O, Resources>> & Resources,
): GPUBindGroup;

/** Sets each group at its own index. `offsets` has bytes by the names in `dynamicOffsets`; the default is 0. */
export function setBindGroups(pass: GPUBindingCommandsMixin, groups: GPUBindGroup | GPUBindGroup[], offsets?: Record<string, number>): void;

/** Finds a resource by any name that `createBindGroups` takes. Throws if the shaders use none such. */
export function findResource(shaders: Shaders, name: string): Resource;

/** A vector, matrix or array is a list, flat or nested, in the order of memory but without padding. A struct is an object. */
export type MemberValue = number | bigint | boolean | ArrayLike<number> | MemberValue[] | MemberValues;

export interface MemberValues {
  [name: string]: MemberValue;
}

/**
 * Writes members by name into the bytes of a cbuffer or of one buffer element. Other bytes stay as they are, or zero.
 * An element that is no struct takes a number or a list. A list of several fills that many elements,
 * or for a cbuffer that many blocks, each at a multiple of 256 bytes.
 */
export function packMembers<R extends Resource>(
  resource: R,
  values: TypeIn<R, MemberValue> | TypeIn<R, MemberValue>[],
  bytes?: Uint8Array<ArrayBuffer>,
): Uint8Array<ArrayBuffer>;

/** Gives WebGPU's errors and warnings about a module that was made from a shader's WGSL. With a source map, they have the HLSL's lines. */
export function compilationMessages(shader: Result, module: GPUShaderModule): Promise<Diagnostic[]>;

/** The state of a sampler in a job. A static sampler's is taken where the job has none. */
export interface SamplerState {
  minFilter?: "nearest" | "linear";
  magFilter?: "nearest" | "linear";
  mipFilter?: "nearest" | "linear";
  address?: string | string[];
  compare?: string;
  minLOD?: number;
  maxLOD?: number;
  bias?: number;
  maxAnisotropy?: number;
}

/** Runs a job on a device, and gives the buffers and counters as the executor does. It does not look at `expect`. */
export function run(device: GPUDevice, shaders: Shaders, job: string | object): Promise<Pick<RunResult, "buffers" | "counters">>;

export {};
