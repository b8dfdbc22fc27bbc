// gpulower/webgpu: makes pipelines from lowered shaders, and runs jobs on a WebGPU device.
// It does not load the compiler, so a page that ships finished results stays small.

export { packMembers } from "./members.js";
export { createBindGroupLayouts, createPipeline } from "./pipeline.js";
export { run } from "./run.js";
