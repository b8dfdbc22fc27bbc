// gpulower/webgpu: makes pipelines and bind groups from lowered shaders, and runs jobs on a WebGPU device.
// It does not load the compiler, so a page that ships finished results stays small.

export { createBindGroup, createBindGroups, setBindGroups } from "./groups.js";
export { createBindGroupLayouts, createLayout } from "./layout.js";
export { packMembers } from "./members.js";
export { compilationMessages } from "./messages.js";
export { findResource } from "./names.js";
export { createPipeline } from "./pipeline.js";
export { run } from "./run.js";
export { deviceRequirements } from "./requirements.js";
export { vertexLayouts } from "./vertices.js";
