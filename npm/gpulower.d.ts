/** HLSL or LLVM text, or the bytes of either, of LLVM bitcode or of a DXIL container. */
export type Input = string | ArrayBuffer | ArrayBufferView;

/** A job for `run`: its JSON text, the bytes of that text, or the object itself. */
export type Job = Input | object;

/** The shaders of a pipeline: by their stages, as a list, or as one HLSL file that has them all. */
export type Stages = Input | Shader | (Input | Shader)[] | { [Stage in LinkedStage]?: Input | Shader };

/** The stages that `link` takes. WGSL has only "vertex", "pixel" and "compute". */
export type LinkedStage = "vertex" | "hull" | "domain" | "geometry" | "amplification" | "mesh" | "pixel" | "compute";

/** An input of `link`, with what is its own. `defines` are added to those of the options, and the other fields replace theirs. */
export interface Shader {
  input: Input;
  stage?: LinkedStage;
  filename?: string;
  entry?: string;
  defines?: Record<string, string>;
  signature?: Signature;
}

/** The version of the package, and of the only module that it loads. */
export const version: string;

/** Compiles or lowers a shader on a shared instance, which loads on first use. Rejects with a `LowerError`. */
export function lower(input: Input, options: Options & { emit: "wgsl" }): Promise<WGSLResult>;
export function lower(input: Input, options?: Options): Promise<Result>;

/** Lowers the stages of one pipeline to WGSL or SPIR-V, so that they agree on their variables and bindings. */
export function link<S extends Stages>(stages: S, options: Options & { emit: "wgsl" }): Promise<WGSLLinked & Having<S, WGSLResult>>;
export function link<S extends Stages>(stages: S, options: Options): Promise<Linked & Having<S, Result>>;

/** Runs a compute shader on the CPU. */
export function run(shader: Input, job: Job, options?: RunOptions): Promise<RunResult>;

/** Describes every pass. */
export function listPasses(): Promise<Info[]>;

/** Describes what runs for each family of triples when no passes are named. */
export function listPipelines(): Promise<Pipeline[]>;

/** Starts an instance of its own, whose methods are synchronous. */
export function createLowerer(config?: Config): Promise<Lowerer>;

/** Starts an instance in a worker. Calls run one at a time, in order, and can be aborted. */
export function createWorkerLowerer(config?: WorkerConfig): Promise<WorkerLowerer>;

export interface Config {
  /** Where gpulower.wasm is, or what it holds. The default is the package's own file. In Node, a string may be a path. */
  wasm?: string | URL | ArrayBuffer | ArrayBufferView | WebAssembly.Module;
  /** Caps the instance's memory. A call that needs more fails with the code "limit". The default is 1 GiB. */
  maxMemoryBytes?: number;
}

export interface WorkerConfig extends Config {
  /** The URL of "gpulower/worker", for a bundler that does not find it alone. */
  worker?: string | URL;
}

export interface Lowerer {
  lower(input: Input, options: Options & { emit: "wgsl" }): WGSLResult;
  lower(input: Input, options?: Options): Result;
  link<S extends Stages>(stages: S, options: Options & { emit: "wgsl" }): WGSLLinked & Having<S, WGSLResult>;
  link<S extends Stages>(stages: S, options: Options): Linked & Having<S, Result>;
  run(shader: Input, job: Job, options?: RunOptions): RunResult;
  listPasses(): Info[];
  listPipelines(): Pipeline[];
  /** The size of the instance's memory. */
  memoryBytes(): number;
  /** Drops the instance. Later calls throw. */
  dispose(): void;
}

export interface Abortable {
  /** Aborting rejects this call with the signal's reason. Other calls go on. */
  signal?: AbortSignal;
}

export interface WorkerLowerer {
  lower(input: Input, options: Options & Abortable & { emit: "wgsl" }): Promise<WGSLResult>;
  lower(input: Input, options?: Options & Abortable): Promise<Result>;
  link<S extends Stages>(stages: S, options: Options & Abortable & { emit: "wgsl" }): Promise<WGSLLinked & Having<S, WGSLResult>>;
  link<S extends Stages>(stages: S, options: Options & Abortable): Promise<Linked & Having<S, Result>>;
  run(shader: Input, job: Job, options?: RunOptions & Abortable): Promise<RunResult>;
  listPasses(): Promise<Info[]>;
  listPipelines(): Promise<Pipeline[]>;
  memoryBytes(): Promise<number>;
  /** Ends the worker. Pending and later calls reject. */
  dispose(): void;
}

/** Whose fault an error is: the shader's, the options', a limit's or gpulower's. */
export type ErrorCode = "input" | "usage" | "limit" | "internal";

/** The failure of a call. `message` has one line for each error: `file:line:column: error: ...`. */
export class LowerError extends Error {
  private constructor();
  readonly code: ErrorCode;
  /** The warnings and errors. The last is an error. */
  readonly diagnostics: Diagnostic[];
  /** Every diagnostic as the command prints it, with its source line and a caret. */
  readonly rendered: string;
  /** The files that HLSL source had included so far, for a tool that watches them. */
  readonly includes: string[];
}

export interface Options {
  /** The passes to run, each `name` or `name<key=value;...>`. Without any, the triple picks a pipeline. */
  passes?: string[];
  /**
   * "dxil" and "spirv" give `binary`, and "wgsl" gives `wgsl`. The default, "ll", gives `ir`, and so does "json".
   * "hlsl" only preprocesses source, and "entries" only lists the names and stages of its entry points.
   */
  emit?: "ll" | "dxil" | "spirv" | "wgsl" | "json" | "hlsl" | "entries";
  /** Names the input in diagnostics. Includes are looked for in its folder. */
  filename?: string;
  /** The input is HLSL if this has a `profile` or an `entry`, if `filename` ends in .hlsl, .hlsli or .fx, or if it starts as HLSL does. */
  hlsl?: HLSLOptions;
  /** The edited text of the input, a DXIL container. It takes the place of the code, and the container still gives the names. */
  disassembly?: string;
  /** Records the IR and the time after each pass. */
  trace?: boolean;
  /** Verifies after each pass. */
  verifyEach?: boolean;
  /** The text of a job. The shader runs after each pass, and the first pass that changes a result is an error. */
  check?: string;
  signature?: Signature;
  limits?: Limits;
  bindings?: Bindings;
  /** The text of a root signature, as in HLSL's attribute. It takes the place of the shader's own. */
  rootSignature?: string;
  /** The name or register, such as "b0,space1", of a cbuffer that becomes push constants. */
  pushConstants?: string;
  /** The format of each storage texture or typed buffer, such as "rgba8unorm", by its name or register. */
  storageFormats?: Record<string, string>;
  /** The pixel shader's entry, from its own result. The vertex shader's outputs and bindings are fitted to it. */
  nextStage?: Entry;
  /** Makes SV_Target1 the second source of the first target's blend. */
  dualSource?: boolean;
  /** That of the render target, for a pixel shader that asks for it or for the position of a sample. */
  sampleCount?: number;
  /** The x and y of each sample, in pixels from the centre. The default is the standard pattern. */
  samplePositions?: number[][];
  /** The buffers that capture what the last stage before the rasterizer gives. */
  streamOutput?: StreamOutput[];
  /** The text of each ray-tracing shader's local root signature, by the name of a shader or hit group, or by "*" for all others. */
  localRootSignatures?: Record<string, string>;
  /** The differences from Direct3D's results that are to be no error, such as "earlyDepth". The error gives the name. */
  accept?: string[];
  /** The oldest Vulkan that must take the SPIR-V. The default is the triple's, or else "1.3". */
  vulkanVersion?: "1.1" | "1.2" | "1.3" | "1.4";
  /** Gives WGSL a source map, and SPIR-V its lines, from HLSL source or from the input's debug info. */
  sourceMap?: boolean;
  wgsl?: WGSLOptions;
}

/** How HLSL source is compiled. The comments name DXC's flags. */
export interface HLSLOptions {
  /** -T, such as "ps_6_0". Without it, the entry point tells the stage, and the shader model is 6.6. */
  profile?: string;
  /** -E. Without it, the entry point is main, or else the only function that looks like one. */
  entry?: string;
  /** -D: the text that each macro stands for. */
  defines?: Record<string, string>;
  /** -I. These folders are searched after those of the including files. */
  includeDirs?: string[];
  /** The text of files that may be included, by their paths. The source's own path is the option `filename`. */
  files?: Record<string, string>;
  /** Is asked for each path that `files` lacks. */
  include?: Include;
  /** -HV. The default is "2021". */
  version?: "2016" | "2017" | "2018" | "2021" | "202x";
  /** -enable-16bit-types. */
  enable16BitTypes?: boolean;
  /** -Zpr: matrices that state no order are stored by rows. */
  rowMajor?: boolean;
  /** -Gis: all arithmetic is precise. */
  strict?: boolean;
  /** -denorm. */
  denorm?: "any" | "preserve" | "ftz";
  /** -rootsig-define: the macro that has the root signature. */
  rootSignatureDefine?: string;
  /** -force-rootsig-ver. The default is "1.1". */
  rootSignatureVersion?: "1.0" | "1.1";
  /** -spirv: [[vk::...]] counts also in IR that is printed or run. It always does in SPIR-V and WGSL, and never in DXIL. */
  vulkan?: boolean;
  /** -WX. */
  warningsAreErrors?: boolean;
}

/**
 * Gives the file at a path, or undefined to go on searching. It may throw as Node's readFile does, and
 * may return a promise except to a synchronous `Lowerer`. A path has forward slashes, and may lead anywhere.
 */
export type Include = (path: string) => Input | undefined | null | PromiseLike<Input | undefined | null>;

/** Places resources in SPIR-V and WGSL. A key that names no resource is ignored, so one value serves all stages. */
export interface Bindings {
  /** Makes each binding of a class its register plus this, as DXC's -fvk-t-shift does. The keys are "b", "t", "u" and "s". */
  shift?: Record<string, number>;
  /** Places single resources, by name or by a register such as "t0,space1". Add ".counter" for a buffer's counter. */
  map?: Record<string, Slot>;
  /** In Vulkan IR, unused resources keep their place in the source's order, so that the stages of one file agree. */
  countUnused?: boolean;
  /** Gives each register the binding that follows from the root signature, and in SPIR-V makes root constants push constants. */
  fromRootSignature?: boolean;
}

/** A descriptor set and a binding, or in WGSL a group and a binding. */
export interface Slot {
  set: number;
  binding: number;
}

/** How to bridge what only some WebGPU devices have. */
export interface WGSLOptions {
  /** Computes `half` in `f32`, so that no device needs shader-f16. Buffers keep their bytes. */
  halfAsFloat?: boolean;
  /** Reads a storage texture that is also written through a second binding, so that no device needs texture-formats-tier2. */
  splitStorageTextures?: boolean;
  /** Leaves out the checks that keep Direct3D's results for an access past the end of a resource. */
  uncheckedBounds?: boolean;
  /** Adds the cbuffer DrawBases, from which a vertex shader takes the first vertex and instance of its draw. */
  drawBases?: boolean;
  /** What is bound at textures, by name or register. The default follows from what the shader does with them. */
  sampleTypes?: Record<string, "float" | "unfilterable-float" | "depth">;
  /** The samplers, by name or register, at which one is bound whose filters are all "nearest". */
  nonFilteringSamplers?: string[];
  /** How many elements of resource arrays are in use, by name or register. An unbounded array needs it. */
  arrayLengths?: Record<string, number>;
  /** The least and greatest level of samplers, by name or register, for CalculateLevelOfDetail. */
  lodRanges?: Record<string, number[]>;
}

/**
 * The HLSL semantics of a DirectX vertex or pixel shader, in the order in which it reads and writes them.
 * Each may have interpolation modes and a type: "SV_Position", "noperspective TEXCOORD1", "uint:INDEX".
 */
export interface Signature {
  inputs?: string[];
  outputs?: string[];
  /** Accepts a guess for a side that is left out, and a warning lists it. Otherwise a doubt is an error. */
  guess?: boolean;
}

/** The bounds of one call. A field that is missing or 0 takes its default. */
export interface Limits {
  /** The size of a shader or job. */
  inputBytes?: number;
  /** The depth of types, constants, metadata and calls. */
  nesting?: number;
  /** The instructions, constants and elements that a module may expand to. */
  values?: number;
  /** The instructions that the executor runs, summed over threads. */
  steps?: number;
  /** The buffers and variables of a running shader. */
  memoryBytes?: number;
}

export interface Result {
  /** The lowered module, unless there is a `binary` or `wgsl`. */
  ir?: string;
  /** The DXIL container or SPIR-V module. */
  binary?: Uint8Array;
  wgsl?: string;
  /** That of `wgsl`, if the option asks for it and the input has lines. */
  sourceMap?: SourceMap;
  /** The preprocessed source, for `emit: "hlsl"`. */
  hlsl?: string;
  /** The files that the source included, by the paths under which they were found. */
  includes?: string[];
  /** The pipeline that ran, unless `passes` were named. */
  pipeline?: string;
  entries: Entry[];
  resources: Resource[];
  specConstants?: SpecConstant[];
  rootSignature?: RootSignature;
  /** What the subobjects of a library say of its pipeline. */
  rayTracing?: RayTracing;
  /** What igc-promote-stateless-to-bindless did with each pointer argument. */
  arguments?: Argument[];
  /** What a device needs in order to run `binary` or `wgsl`. */
  features?: string[];
  /** What it needs of the device's limits, where that is more than every device has. */
  limits?: Record<string, number>;
  /** Warnings and notes. */
  diagnostics: Diagnostic[];
  /** Starts with the input, as pass "input". */
  trace?: Step[];
}

export interface WGSLResult extends Result {
  wgsl: string;
  features?: WebGPUFeature[];
}

export type WebGPUFeature =
  | "clip-distances" | "dual-source-blending" | "primitive-index" | "shader-f16" | "subgroup-size-control" | "subgroups"
  | "texture-formats-tier1" | "texture-formats-tier2";

/** What `link` gives: a result for each stage, and what the pipeline needs as a whole. */
export interface Linked {
  vertex?: Result;
  hull?: Result;
  domain?: Result;
  geometry?: Result;
  amplification?: Result;
  mesh?: Result;
  pixel?: Result;
  compute?: Result;
  /** Each resource once, with its `stages`. */
  resources: Resource[];
  rootSignature?: RootSignature;
  features?: string[];
  limits?: Record<string, number>;
  includes?: string[];
  diagnostics: Diagnostic[];
}

export interface WGSLLinked extends Linked {
  vertex?: WGSLResult;
  pixel?: WGSLResult;
  compute?: WGSLResult;
  features?: WebGPUFeature[];
}

/** A result for each stage that was given by name. */
export type Having<S, R> = { [Stage in keyof S as Stage & LinkedStage]: R };

/** A standard source map, of version 3. */
export interface SourceMap {
  version: number;
  sources: string[];
  sourcesContent?: string[];
  names: string[];
  mappings: string;
}

/** Direct3D 12's description of what an engine binds. Flags have the names of HLSL's root signatures. */
export interface RootSignature {
  version: "1.0" | "1.1" | "1.2";
  flags?: string[];
  parameters: RootParameter[];
  staticSamplers?: RootSampler[];
}

/** All but a table have one range of one register. */
export interface RootParameter {
  type: "table" | "constants" | "cbv" | "srv" | "uav";
  /** "all" or a stage. */
  visibility: string;
  ranges: RootRange[];
  /** The bytes of root constants. */
  size?: number;
  /** Their place among the push constants that they have become. */
  offset?: number;
}

export interface RootRange {
  class: "cbv" | "srv" | "uav" | "sampler";
  space: number;
  register: number;
  /** -1 for an unbounded range. */
  count: number;
  /** The descriptors in front of it in its table. */
  tableOffset?: number;
  flags?: string[];
  /** That of its first register, with `bindings.fromRootSignature`. */
  slot?: Slot;
  /** The distance between the bindings that one register has for each type of descriptor. */
  stride?: number;
  /** Its registers are the elements of an array at one binding. */
  isArray?: boolean;
}

export interface RootSampler {
  space: number;
  register: number;
  visibility: string;
  sampler: StaticSampler;
  slot?: Slot;
}

/** An entry point. */
export interface Entry {
  name: string;
  /** "compute", "vertex", "pixel", another stage of HLSL, or "kernel". */
  stage: string;
  /** The threads of a group along x, y and z. */
  groupSize?: number[];
  /** The least and the greatest lane count that the shader accepts, if it says. */
  waveSize?: number[];
  /** What a geometry, hull, domain or mesh shader takes and gives. */
  primitives?: Primitives;
  /** The bytes of a payload, or of a callable shader's data. */
  payloadSize?: number;
  /** The bytes of a hit's attributes. */
  attributeSize?: number;
  /** Lays out the shader record of a ray-tracing shader. Each parameter has its `offset` there. */
  localRootSignature?: RootSignature;
  inputs: Variable[];
  outputs: Variable[];
  /** A vertex shader in WGSL gives other results if a draw does not start at vertex 0 and instance 0. See `wgsl.drawBases`. */
  usesDrawBases?: boolean;
  /** The resources of a pixel shader in SPIR-V or WGSL, in short, for `nextStage`. */
  bindings?: Resource[];
  /** Those of a kernel. */
  arguments?: KernelArgument[];
}

/** An input or output of a stage. It has a `location` or a `builtIn`. */
export interface Variable {
  /** With its index, such as "TEXCOORD1". */
  semantic: string;
  /** The first location that it takes, or in DXIL its register. */
  location?: number;
  /** Its first lane there. */
  component?: number;
  /** In WGSL its location is a variable of four lanes, which it may share. */
  packed?: boolean;
  /** 1 for the second source of a blend. */
  blendSource?: number;
  /** The name that SPIR-V has for it, or in DXIL its system value. */
  builtIn?: string;
  /** The type of one row. */
  type: string;
  hlslType?: string;
  /** The rows of an array or matrix. */
  rows?: number;
  /** HLSL's words, such as "noperspective centroid". */
  interpolation?: string;
  /** Marks a patch constant, or an attribute of a mesh shader's primitive. */
  per?: "patch" | "primitive";
  /** That of a geometry shader's output. */
  stream?: number;
}

export interface Primitives {
  input?: "point" | "line" | "triangle" | "lineadj" | "triangleadj" | "patch";
  inputVertices?: number;
  output?: "point" | "line" | "triangle" | "triangle_cw" | "triangle_ccw";
  /** A hull shader's control points, or the most vertices that a geometry or mesh shader gives. */
  outputVertices?: number;
  outputPrimitives?: number;
  instances?: number;
  domain?: "isoline" | "tri" | "quad";
  partitioning?: "integer" | "pow2" | "fractional_odd" | "fractional_even";
  maxTessFactor?: number;
}

export interface RayTracing {
  hitGroups?: HitGroup[];
  maxPayloadSize?: number;
  maxAttributeSize?: number;
  maxRecursionDepth?: number;
  skipsTriangles?: boolean;
  skipsProcedural?: boolean;
}

export interface HitGroup {
  name: string;
  procedural?: boolean;
  anyHit?: string;
  closestHit?: string;
  intersection?: string;
}

/** One buffer that captures vertices. */
export interface StreamOutput {
  /** That of a geometry shader. */
  stream?: number;
  /** The outputs that the buffer holds, one behind the other. */
  semantics: string[];
  /** The bytes of a vertex. The default leaves no gap. */
  stride?: number;
}

export interface KernelArgument {
  name: string;
  /** LLVM's spelling. */
  type: string;
  /** OpenCL's spelling. */
  sourceType?: string;
  /** Where a pointer leads. */
  space?: "private" | "global" | "constant" | "local" | "generic";
  /** The bytes of a value. */
  size?: number;
}

/** A specialization constant, which WGSL calls an override. */
export interface SpecConstant {
  id: number;
  type: string;
  hlslType?: string;
  /** 0 or 1 for a bool. */
  default: number;
}

/** A buffer, texture, sampler or push-constant block. */
export interface Resource {
  /** "" where the IR has none. */
  name: string;
  /** The HLSL type, such as "RWStructuredBuffer", or "PushConstant", or "Counter" for the counter of a Vulkan buffer. */
  kind: string;
  /** The DirectX register class. */
  class?: "cbv" | "srv" | "uav" | "sampler";
  /** The register space or descriptor set. */
  space: number;
  /** The first register or the binding number, or -1 if there is none yet. */
  binding: number;
  /** The array size: 1 for a single resource, -1 for an unbounded array. */
  count: number;
  /** The bytes of a cbuffer or push-constant block, or of one buffer element. */
  size?: number;
  /** Those of a block, or of a structured buffer's element. */
  members?: Member[];
  /** The type of one element or texel. */
  type?: string;
  hlslType?: string;
  /** Where the resource was, if it was converted or moved. `space` and `binding` are then the output's. */
  from?: Origin;
  /** The index of the root signature's parameter that has it. */
  rootParameter?: number;
  /** Its place in that parameter's table. */
  tableOffset?: number;
  /** The place of root constants among the push constants. */
  offset?: number;
  sampler?: StaticSampler;
  /** In WGSL, the least and greatest level that CalculateLevelOfDetail takes a sampler to have. See `wgsl.lodRanges`. */
  lodRange?: number[];
  /** A sampler whose layout is "non-filtering" serves only gathers, to which its filters make no difference. */
  onlyGathers?: boolean;
  /** The format of a storage texture or typed buffer, such as "rgba8unorm". */
  format?: string;
  /** In WGSL, its index in an array of resources. In SPIR-V, its first index in the array that a root signature's range has become. */
  element?: number;
  /** Set in WGSL, for each binding that the text declares. */
  layout?: Layout;
  /** The stages of a linked pipeline that have it. */
  stages?: string[];
}

/** A register of Direct3D, one of its descriptor heaps, or a binding of Vulkan. */
export interface Origin {
  class?: "cbv" | "srv" | "uav" | "sampler";
  space?: number;
  register?: number;
  heap?: "resource" | "sampler";
  set?: number;
  binding?: number;
}

/** What a GPUBindGroupLayoutEntry needs to know of a binding. One field is set. */
export interface Layout {
  buffer?: BufferLayout;
  sampler?: SamplerLayout;
  texture?: TextureLayout;
  storageTexture?: StorageTextureLayout;
}

export interface BufferLayout {
  type: "uniform" | "storage" | "read-only-storage";
  minBindingSize: number;
}

export interface SamplerLayout {
  type: "filtering" | "non-filtering" | "comparison";
}

export interface TextureLayout {
  viewDimension: "2d" | "2d-array" | "cube" | "cube-array" | "3d";
  sampleType: "float" | "unfilterable-float" | "depth" | "sint" | "uint";
  multisampled?: boolean;
}

export interface StorageTextureLayout {
  viewDimension: "2d" | "2d-array" | "3d";
  access: "read-only" | "write-only" | "read-write";
  format: StorageFormat;
}

export type StorageFormat =
  | `${"r" | "rg" | "rgba"}${8 | 16}${"unorm" | "snorm"}`
  | `${"r" | "rg" | "rgba"}${8 | 16 | 32}${"uint" | "sint"}`
  | `${"r" | "rg" | "rgba"}${16 | 32}float`
  | "rgb10a2unorm" | "rgb10a2uint" | "rg11b10ufloat";

/** The state that a root signature gives a sampler. */
export interface StaticSampler {
  minFilter: "nearest" | "linear";
  magFilter: "nearest" | "linear";
  mipFilter: "nearest" | "linear";
  maxAnisotropy?: number;
  reduction?: "minimum" | "maximum";
  /** The modes along u, v and w. */
  address: string[];
  compare?: string;
  border: string;
  minLOD: number;
  maxLOD: number;
  bias: number;
}

/** A field of a block or struct. */
export interface Member {
  name: string;
  type: string;
  /** Without the brackets of an array. */
  hlslType?: string;
  /** In bytes, from the start of the block or struct that holds it. */
  offset: number;
  size: number;
  /** The lengths of an array, outermost first. */
  dimensions?: number[];
  /** The bytes between an array's innermost elements. */
  stride?: number;
  matrix?: Matrix;
  /** Those of a struct, or of each struct in an array. */
  members?: Member[];
}

export interface Matrix {
  rows: number;
  columns: number;
  rowMajor: boolean;
  /** The bytes between its columns, or if it is `rowMajor` between its rows. */
  stride: number;
}

export interface Argument {
  function: string;
  /** Counts the function's parameters from 0. */
  position: number;
  /** "" for an unnamed one. */
  name: string;
  promoted: boolean;
  /** The UAV index of a promoted argument, and -1 for any other. */
  index: number;
  /** Why the argument was not promoted. */
  reason?: string;
  /** The instruction that stopped promotion, and its line in a text input. */
  instruction?: string;
  line?: number;
}

export interface Diagnostic {
  severity: "error" | "warning" | "note";
  code?: ErrorCode;
  message: string;
  file?: string;
  /** Counts from 1. */
  line?: number;
  /** Counts UTF-8 bytes from 1. */
  column?: number;
  /** The line itself, or for input without lines the instruction. */
  source?: string;
  /** `column` within `source`, which holds only part of a very long line. */
  sourceColumn?: number;
  function?: string;
  pass?: string;
  /** "file:line:column" in the shader's own source, where the input has debug info. */
  origin?: string;
  /** What else an error in HLSL concerns: the macros and includes that lead to it, or the candidates of a call. */
  notes?: Note[];
}

/** A remark on a diagnostic. Its fields are as there, and it may have no place. */
export interface Note {
  message: string;
  file?: string;
  line?: number;
  column?: number;
  source?: string;
  sourceColumn?: number;
}

/** The state after one pass. */
export interface Step {
  pass: string;
  /** Whether the IR differs from the step before. If not, there is no `ir`. */
  changed: boolean;
  ir?: string;
  milliseconds: number;
  /** That of `ir`, with the option of that name. It lacks the text of the sources. */
  sourceMap?: SourceMap;
}

export interface RunOptions {
  /** Names the shader in diagnostics. */
  filename?: string;
  /** Names the job in diagnostics. */
  jobFilename?: string;
  hlsl?: HLSLOptions;
  limits?: Limits;
}

/** Each resource by name, with one entry for each element of a resource array. */
export interface RunResult {
  /** The bytes, in hex. */
  buffers: Record<string, string[]>;
  counters: Record<string, number[]>;
  /** What a kernel printed. */
  output?: string;
  /** One line for each entry of the job's `expect` that the run missed. */
  mismatches?: string[];
  /** Warnings, such as what the run had to guess. */
  diagnostics?: Diagnostic[];
}

/** A pass. */
export interface Info {
  name: string;
  description: string;
  options?: OptionInfo[];
  /** The passes that must run earlier, if they run at all. */
  after?: string[];
}

/** An option of a pass. */
export interface OptionInfo {
  name: string;
  description: string;
  default: string;
  /** The choices. Without any, the option takes an integer. */
  values?: string[];
}

export interface Pipeline {
  name: string;
  passes: string[];
  /** Its binary format. */
  emit?: "dxil" | "spirv" | "wgsl";
}
