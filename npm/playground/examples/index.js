// The page opens with the first. Fields beyond these six override `blank` in src/state.js.

/** @import { State } from "../src/state.js" */

const tint = "../../../examples/shaders/tint";
const mesh = "../../../examples/shaders/mesh";
const light = '{"Light.towardLight":[0,0.6,-0.8],"Light.ambient":[0.2]}';

/** @type {({ group: string, title: string, file: string, job?: string, vertexFile?: string, includes?: string[] } & Partial<State>)[]} */
export const examples = [
  { group: "Pictures", title: "Sunset", file: "sunset.hlsl", output: "wgsl" },
  { group: "Pictures", title: "A texture and the pointer", file: "ripple.hlsl", output: "wgsl" },
  { group: "Pictures", title: "A vertex and a pixel shader", file: "cube.hlsl", output: "wgsl", members: '{"vertices":[36]}' },
  { group: "Pictures", title: "An include", file: "clouds.hlsl", includes: ["noise.hlsli"], output: "wgsl" },
  { group: "Compute", title: "cbuffer packing, to DXIL", file: "lights.hlsl", job: "lights.job.json", output: "dxil" },
  { group: "Compute", title: "Push constants, to SPIR-V", file: "push.hlsl", job: "push.job.json", output: "spirv" },
  { group: "Compute", title: "A loop, to WGSL", file: "collatz.hlsl", job: "collatz.job.json", output: "wgsl" },
  { group: "Other inputs", title: "DXC's DXIL", file: `${mesh}.ps.dxil`, vertexFile: `${mesh}.vs.dxil`, output: "wgsl", members: light },
  {
    group: "Other inputs",
    title: "Clang's IR, and the cbuffer passes alone",
    file: `${tint}.dx.ll`,
    job: `${tint}.job.json`,
    passes: ["dxil-cbuffer-access", "dxil-resource-access"],
  },
  { group: "Other inputs", title: "OpenCL C", file: "sum.cl", job: "sum.job.json", optimize: "-O0" },
  { group: "Other inputs", title: "Intel: stateless to bindless", file: "bindless.ll", job: "bindless.job.json" },
  {
    group: "Other inputs",
    title: "Intel: ray-tracing stacks",
    file: "raytracing.ll",
    passes: ["raytracing-stateful-init<shader=raytracing;offset-shift=6>"],
  },
  {
    group: "Other inputs",
    title: "Inline, promote and fold",
    file: "generic.ll",
    job: "generic.job.json",
    passes: ["inline", "globaldce", "sroa", "mem2reg", "instsimplify", "simplifycfg", "scalarizer", "dce"],
  },
];
