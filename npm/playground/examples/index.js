// The page opens with the first. Fields beyond these five override `blank` in src/state.js.

/** @import { State } from "../src/state.js" */

const tint = "../../../examples/shaders/tint";
const mesh = "../../../examples/shaders/mesh";

/** @type {({ group: string, title: string, file: string, job?: string, vertexFile?: string } & Partial<State>)[]} */
export const examples = [
  { group: "DirectX", title: "cbuffer packing", file: "lights.hlsl", job: "lights.job.json", language: "hlsl" },
  { group: "DirectX", title: "The cbuffer passes alone", file: `${tint}.dx.ll`, job: `${tint}.job.json`, passes: ["dxil-cbuffer-access", "dxil-resource-access"] },
  { group: "DirectX", title: "Unoptimized HLSL to DXIL", file: "collatz.hlsl", job: "collatz.job.json", language: "hlsl", optimize: "-O0" },
  { group: "DirectX", title: "Pixel shader", file: "fog.hlsl", language: "hlsl", stage: "pixel", inputs: "SV_Position, COLOR0", outputs: "SV_Target" },
  { group: "WebGPU", title: "A texture, from DXIL to WGSL", file: "ripple.dxil", output: "wgsl", members: '{"Ripple.strength":[2]}' },
  { group: "WebGPU", title: "A vertex and a pixel shader", file: `${mesh}.ps.dxil`, vertexFile: `${mesh}.vs.dxil`, output: "wgsl", members: '{"Light.towardLight":[0,0.6,-0.8],"Light.ambient":[0.2]}' },
  { group: "Vulkan", title: "Push constants", file: "push.hlsl", job: "push.job.json", language: "hlsl", target: "vulkan" },
  { group: "Vulkan", title: "A loop to SPIR-V", file: "collatz.hlsl", job: "collatz.job.json", language: "hlsl", target: "vulkan" },
  { group: "OpenCL", title: "A kernel to SPIR-V", file: "sum.cl", job: "sum.job.json", language: "opencl", optimize: "-O0" },
  { group: "Intel", title: "Stateless to bindless", file: "bindless.ll", job: "bindless.job.json" },
  { group: "Intel", title: "Ray-tracing stacks", file: "raytracing.ll", passes: ["raytracing-stateful-init<shader=raytracing;offset-shift=6>"] },
  { group: "Generic", title: "Inline, promote and fold", file: "generic.ll", job: "generic.job.json", passes: ["inline", "globaldce", "sroa", "mem2reg", "instsimplify", "simplifycfg", "scalarizer", "dce"] },
];
