/** LLVM text, or the bytes of LLVM text, LLVM bitcode or a DXIL container. */
export type Input = string | ArrayBuffer | ArrayBufferView;

/** A job for `run`: its JSON text, the bytes of that text, or the object itself. */
export type Job = Input | object;

/** The version of the package, and of the only module that it loads. */
export const version: string;

/** Lowers a shader on a shared instance, which loads on first use. Rejects with a `LowerError`. */
export function lower(input: Input, options?: Options): Promise<Result>;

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
  lower(input: Input, options?: Options): Result;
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
  lower(input: Input, options?: Options & Abortable): Promise<Result>;
  run(shader: Input, job: Job, options?: RunOptions & Abortable): Promise<RunResult>;
  listPasses(): Promise<Info[]>;
  listPipelines(): Promise<Pipeline[]>;
  memoryBytes(): Promise<number>;
  /** Ends the worker. Pending and later calls reject. */
  dispose(): void;
}

/** Whose fault an error is: the shader's, the options', a limit's or gpulower's. */
export type ErrorCode = "input" | "usage" | "limit" | "internal";

/** The failure of a call. `message` is one line: `file:line:column: error: ...`. */
export class LowerError extends Error {
  private constructor();
  readonly code: ErrorCode;
  /** The warnings so far, and last the error. */
  readonly diagnostics: Diagnostic[];
  /** Every diagnostic as the command prints it, with its source line and a caret. */
  readonly rendered: string;
}

export interface Options {
  /** The passes to run, each `name` or `name<key=value;...>`. Without any, the triple picks a pipeline. */
  passes?: string[];
  /** "dxil" and "spirv" give `binary`. The default, "ll", gives `ir`, and so does "json". */
  emit?: "ll" | "dxil" | "spirv" | "json";
  /** Names the input in diagnostics. */
  filename?: string;
  /** Records the IR and the time after each pass. */
  trace?: boolean;
  /** Verifies after each pass. */
  verifyEach?: boolean;
  /** The text of a job. The shader runs after each pass, and the first pass that changes a result is an error. */
  check?: string;
  signature?: Signature;
  limits?: Limits;
}

/**
 * The HLSL semantics of a DirectX vertex or pixel shader, in the order in which it reads and writes them.
 * Each may have interpolation modes and a type: "SV_Position", "noperspective TEXCOORD1", "uint:INDEX".
 */
export interface Signature {
  inputs?: string[];
  outputs?: string[];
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
  /** The lowered module, unless there is a `binary`. */
  ir?: string;
  /** The DXIL container or SPIR-V module. */
  binary?: Uint8Array;
  resources: Resource[];
  /** What igc-promote-stateless-to-bindless did with each pointer argument. */
  arguments?: Argument[];
  /** What a device needs in order to run `binary`. */
  features?: string[];
  /** Warnings and notes. */
  diagnostics: Diagnostic[];
  /** Starts with the input, as pass "input". */
  trace?: Step[];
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
  members?: Member[];
}

/** A field of a cbuffer or push-constant block. `offset` and `size` are in bytes. */
export interface Member {
  name: string;
  type: string;
  offset: number;
  size: number;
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
}

/** The state after one pass. */
export interface Step {
  pass: string;
  /** Whether the IR differs from the step before. If not, there is no `ir`. */
  changed: boolean;
  ir?: string;
  milliseconds: number;
}

export interface RunOptions {
  /** Names the shader in diagnostics. */
  filename?: string;
  /** Names the job in diagnostics. */
  jobFilename?: string;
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
  emit?: "dxil" | "spirv";
}
