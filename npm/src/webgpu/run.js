// Runs one job on a device: a dispatch, or a draw of triangles.

import { fault } from "../error.js";
import { encode, formatOf } from "./data.js";
import { guarded } from "./guard.js";
import { Bindings } from "./job.js";
import { bindingsOf } from "./link.js";
import { createPipeline } from "./pipeline.js";
import { stagesOf } from "./requirements.js";
import { allowFilters, checkLevels } from "./samplers.js";
import { located, shapeOf } from "./stages.js";
import { attachmentUse } from "./usages.js";

/** @typedef {import("../../gpulower.js").Result} Result */
/** @typedef {import("./data.js").Data} Data */
/**
 * @typedef {object} JobResource
 * @property {string} name
 * @property {string} [kind]
 * @property {string} [format]
 * @property {number} [channels]
 * @property {{ register: number, space?: number }} [dx]
 * @property {{ binding: number, set?: number, counterBinding?: number }} [vk]
 * @property {Data} [data]
 * @property {import("../../webgpu.js").MemberValue} [members]
 * @property {number} [count]
 * @property {number} [counter]
 * @property {number[]} [size]
 * @property {number} [mips]
 * @property {number} [samples]
 * @property {import("../../webgpu.js").SamplerState} [sampler]
 */
/**
 * @typedef {object} Draw
 * @property {number} vertices
 * @property {number} [stride]
 * @property {Data} [data]
 * @property {{ format: string, channels: number, offset: number }[]} [attributes]
 * @property {JobResource} target
 */
/**
 * @typedef {object} Job
 * @property {number[]} [groups]
 * @property {Draw} [draw]
 * @property {JobResource[]} [resources]
 * @property {Data | { members: import("../../webgpu.js").MemberValues }} [pushConstants]
 * @property {{ id: number, data?: string, value?: number | boolean }[]} [specConstants]
 */

/**
 * @param {Job} job
 * @param {Result[]} shaders
 */
function constantsOf({ specConstants = [] }, shaders) {
  const declared = shaders.flatMap((shader) => shader.specConstants ?? []);
  return Object.fromEntries(
    specConstants.map(({ id, data, value }) => {
      if (data === undefined) return [id, Number(value)];
      const view = new DataView(encode(data.padEnd(8, "0"), formatOf()).buffer);
      const type = declared.find((constant) => constant.id === id)?.hlslType;
      return [id, type === "float" ? view.getFloat32(0, true) : type === "int" ? view.getInt32(0, true) : view.getUint32(0, true)];
    }),
  );
}

/**
 * Attribute i has location i. Integers take the sign that the shader declares, as WebGPU demands.
 * @param {Draw} draw
 * @param {Result} [vertex]
 * @returns {GPUVertexBufferLayout[]}
 */
function vertexBuffersOf({ stride = 0, attributes = [] }, vertex) {
  const inputs = located(vertex?.entries[0].inputs ?? []);
  const used = attributes.flatMap(({ format, channels, offset }, shaderLocation) => {
    const input = inputs.find(({ location }) => location === shaderLocation);
    if (!input) return [];
    const { bytes, kind } = formatOf(format);
    const name = `${kind === "float" ? kind : shapeOf(input).kind}${8 * bytes}${channels > 1 ? `x${channels}` : ""}`;
    return [{ shaderLocation, offset, format: /** @type {GPUVertexFormat} */ (name) }];
  });
  return used.length > 0 ? [{ arrayStride: stride, attributes: used }] : [];
}

/**
 * @param {GPUComputePassEncoder | GPURenderPassEncoder} pass
 * @param {GPUDevice} device
 * @param {GPUComputePipeline | GPURenderPipeline} pipeline
 * @param {{ group: number, binding: number, resource: GPUBindingResource }[]} bound
 */
function setBindGroups(pass, device, pipeline, bound) {
  for (let group = 0; bound.some((entry) => entry.group >= group); group++) {
    const entries = bound.filter((entry) => entry.group === group).map(({ binding, resource }) => ({ binding, resource }));
    pass.setBindGroup(group, device.createBindGroup({ layout: pipeline.getBindGroupLayout(group), entries }));
  }
}

/** @type {import("../../webgpu.js").run} */
export function run(device, shaders, source) {
  return guarded(device, "the job", () => submit(device, shaders, source));
}

/** @type {import("../../webgpu.js").run} */
async function submit(device, shaders, source) {
  const parsed = typeof source === "string" ? JSON.parse(source.replace(/^\uFEFF/, "")) : source;
  const /** @type {Job} */ job = parsed.run ?? parsed;
  const given = stagesOf(device, shaders);
  if (Boolean(job.draw) === Boolean(given.compute)) {
    throw fault("usage", job.draw ? 'a job with "draw" needs a vertex or pixel shader' : 'a vertex or pixel shader needs a job with "draw"');
  }
  const encoder = device.createCommandEncoder();
  const bindings = new Bindings(device, encoder, job, Object.values(given).flatMap(({ resources }) => resources));
  try {
    const list = Object.values(given).map((shader) => allowFilters(shader, (sampler) => bindings.samplerInJob(sampler)));
    const stages = Object.fromEntries(list.map((shader) => [shader.entries[0].stage, shader]));
    const constants = constantsOf(job, list);
    for (const resource of list.flatMap((shader) => shader.resources)) {
      if (resource.lodRange) checkLevels(resource, bindings.samplerInJob(resource) ?? resource.sampler ?? {});
    }
    const bound = bindingsOf(list).map(({ resource }) => ({ group: resource.space, binding: resource.binding, resource: bindings.bind(resource) }));
    if (job.draw) {
      const target = bindings.addTarget(job.draw.target);
      const buffers = vertexBuffersOf(job.draw, stages.vertex);
      const targets = [{ format: target.format }];
      const pipeline = await createPipeline(device, stages, { constants, buffers, targets, primitive: { frontFace: "ccw" } });
      const writesDepth = stages.pixel?.entries[0].outputs.some((output) => output.builtIn === "FragDepth");
      const depth = writesDepth && bindings.own(device.createTexture({ size: [target.width, target.height], format: "depth32float", usage: attachmentUse }));
      const pass = encoder.beginRenderPass({
        colorAttachments: [{ view: target.createView(), loadOp: "clear", storeOp: "store" }],
        depthStencilAttachment: depth ? { view: depth.createView(), depthClearValue: 1, depthLoadOp: "clear", depthStoreOp: "discard" } : undefined,
      });
      pass.setPipeline(/** @type {GPURenderPipeline} */ (pipeline));
      setBindGroups(pass, device, pipeline, bound);
      if (buffers.length > 0) pass.setVertexBuffer(0, bindings.createBuffer(encode(job.draw.data ?? [], formatOf("Float32"))));
      pass.draw(job.draw.vertices);
      pass.end();
    } else {
      const pipeline = await createPipeline(device, stages, { constants });
      const [x = 1, y = 1, z = 1] = job.groups ?? [];
      const pass = encoder.beginComputePass();
      pass.setPipeline(/** @type {GPUComputePipeline} */ (pipeline));
      setBindGroups(pass, device, pipeline, bound);
      pass.dispatchWorkgroups(x, y, z);
      pass.end();
    }
    return await bindings.finish();
  } finally {
    bindings.destroy();
  }
}
