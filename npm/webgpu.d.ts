// The GPU types come from TypeScript's DOM library, or from @webgpu/types.

import type { Resource, Result, RunResult } from "./gpulower.js";

/** What `lower` gave for `emit: "wgsl"`: one shader, or the two stages of a draw. */
export type Shaders = Result | { vertex?: Result; pixel?: Result };

/** What reflection cannot know. Any other key of a render pipeline's descriptor is passed on. */
export interface PipelineOptions extends Partial<Pick<GPURenderPipelineDescriptor, "primitive" | "depthStencil" | "multisample" | "label">> {
  /** Values for specialization constants, by their IDs. */
  constants?: Record<number, number>;
  /** The default is one buffer with all attributes in their order, each as 32-bit numbers. */
  buffers?: GPUVertexBufferLayout[];
  /** The default has 8-bit channels, such as `rgba8unorm` for a `float4`. */
  targets?: (GPUColorTargetState | null)[];
}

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

/**
 * Makes a pipeline whose layout has each resource of the reflection that has a `layout`.
 * A lone pixel shader gets a triangle that covers the target, and a lone vertex shader white pixels.
 */
export function createPipeline(device: GPUDevice, shaders: Shaders, options?: PipelineOptions): Promise<GPUComputePipeline | GPURenderPipeline>;

/** Runs a job on a device, and gives the buffers and counters as the executor does. It does not look at `expect`. */
export function run(device: GPUDevice, shaders: Shaders, job: string | object): Promise<Pick<RunResult, "buffers" | "counters">>;

/** Makes the layout of each group, from 0 to the last that a shader uses. They are those of `createPipeline`. */
export function createBindGroupLayouts(device: GPUDevice, shaders: Shaders): GPUBindGroupLayout[];

/** A vector, matrix or array is a list, flat or nested, in the order of memory but without padding. A struct is an object. */
export type MemberValue = number | bigint | boolean | ArrayLike<number> | MemberValue[] | MemberValues;

export interface MemberValues {
  [name: string]: MemberValue;
}

/**
 * Writes members by name into the bytes of a cbuffer or of one buffer element. Other bytes stay as they are, or zero.
 * An element that is no struct takes a number or a list.
 */
export function packMembers(resource: Resource, values: MemberValue, bytes?: Uint8Array<ArrayBuffer>): Uint8Array<ArrayBuffer>;
