// gpulower/shader: the types of imported shaders, which their declaration files use. It has no code.

import type { Resource, WGSLLinked, WGSLResult } from "./gpulower.js";
import type { Typed } from "./webgpu.js";

export type { BufferResource, TextureResource } from "./webgpu.js";

/** What `link` gave, with the types of its bindings, and for `packMembers` its buffers by name. */
export type ImportedShader<Stage extends "vertex" | "pixel" | "compute", Bindings, Buffers> =
  Omit<WGSLLinked, "vertex" | "pixel" | "compute" | "includes"> &
  Record<Stage, WGSLResult> &
  Typed<Bindings> & { buffers: { [Name in keyof Buffers]: Resource & Typed<Buffers[Name]> } };

/** A vector, a matrix or an array: flat or nested, in the order of memory. */
export type List<T> = ArrayLike<T> | readonly List<T>[];

/** Any object of WebGPU has a `label`, and would pass for a descriptor if its brand were not ruled out. */
export type SamplerResource = GPUSampler | (GPUSamplerDescriptor & { __brand?: never }) | null;
