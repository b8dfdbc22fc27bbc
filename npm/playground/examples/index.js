// The page opens with the first. Fields beyond these four override `blank` in src/state.js.

/** @import { State } from "../src/state.js" */

const tint = "../../../examples/shaders/tint";

/** @type {({ group: string, title: string, file: string, job?: string } & Partial<State>)[]} */
export const examples = [
  { group: "DirectX", title: "cbuffer packing", file: "lights.hlsl", job: "lights.job.json", language: "hlsl" },
  { group: "DirectX", title: "The cbuffer passes alone", file: `${tint}.dx.ll`, job: `${tint}.job.json`, passes: ["dxil-cbuffer-access", "dxil-resource-access"] },
  { group: "DirectX", title: "Unoptimized HLSL to DXIL", file: "collatz.hlsl", job: "collatz.job.json", language: "hlsl", optimize: "-O0" },
  { group: "DirectX", title: "Pixel shader", file: "fog.hlsl", language: "hlsl", stage: "pixel", inputs: "SV_Position, COLOR0", outputs: "SV_Target" },
  { group: "Vulkan", title: "Push constants", file: "push.hlsl", job: "push.job.json", language: "hlsl", target: "vulkan" },
  { group: "Vulkan", title: "A loop to SPIR-V", file: "collatz.hlsl", job: "collatz.job.json", language: "hlsl", target: "vulkan" },
  { group: "OpenCL", title: "A kernel to SPIR-V", file: "sum.cl", job: "sum.job.json", language: "opencl", optimize: "-O0" },
  { group: "Intel", title: "Stateless to bindless", file: "bindless.ll", job: "bindless.job.json" },
  { group: "Intel", title: "Ray-tracing stacks", file: "raytracing.ll", passes: ["raytracing-stateful-init<shader=raytracing;offset-shift=6>"] },
  { group: "Generic", title: "Inline, promote and fold", file: "generic.ll", job: "generic.job.json", passes: ["inline", "globaldce", "sroa", "mem2reg", "instsimplify", "simplifycfg", "scalarizer", "dce"] },
];
