// Builds pipelines from reflection.

/** @import { Result, Variable } from "../../gpulower.js" */
/** @import * as api from "../../webgpu.js" */
/** @import { Stages } from "./stages.js" */

import { fault } from "../error.js";
import { guardedAtOnce } from "./guard.js";
import { layoutFor, rememberPlan } from "./layout.js";
import { checkVaryings } from "./link.js";
import { refuseAtSource } from "./messages.js";
import { stagesOf } from "./requirements.js";
import { codeInLayout } from "./sharing.js";
import { located, shapeOf } from "./stages.js";
import { standInPixel, standInVertex } from "./stand-ins.js";
import { vertexLayouts } from "./vertices.js";

/**
 * @param {Variable[]} outputs
 * @returns {(GPUColorTargetState | null)[]}
 */
function defaultTargets(outputs) {
  const targets = [];
  for (const output of located(outputs)) {
    const { kind, lanes } = shapeOf(output);
    const channels = ["r", "rg", "rgba", "rgba"][lanes - 1];
    targets[Number(output.location)] = { format: /** @type {GPUTextureFormat} */ (`${channels}8${kind === "float" ? "unorm" : kind}`) };
  }
  return Array.from(targets, (target) => target ?? null);
}

/**
 * Gives the override by which a shader that accepts a range of wave sizes takes one that the device has.
 * @param {GPUDevice} device
 * @param {Result} shader
 * @returns {Record<string, number>}
 */
function waveConstants(device, { entries, features = [] }) {
  const [least, greatest] = entries[0].waveSize ?? [];
  if (!features.includes("subgroup-size-control")) return {};
  const { subgroupMinSize = least, subgroupMaxSize = greatest } = device.adapterInfo;
  if (least > subgroupMaxSize || greatest < subgroupMinSize) {
    const sizes = (/** @type {number} */ from, /** @type {number} */ to) => (from === to ? from : `${from} to ${to}`);
    throw fault("input", `the shader needs waves of ${sizes(least, greatest)} lanes, and the device has ${sizes(subgroupMinSize, subgroupMaxSize)}`);
  }
  return least === greatest ? {} : { required_wave_size: Math.max(least, subgroupMinSize) };
}

/** @typedef {(shader: Result | undefined, standIn?: string) => GPUProgrammableStage} MakeStage */

/**
 * @param {GPUDevice} device
 * @param {api.Shaders} shaders
 * @param {api.PipelineOptions} [options]
 * @returns {Promise<GPUComputePipeline | GPURenderPipeline>}
 */
export async function createPipeline(device, shaders, options = {}) {
  const { layout: wanted, dynamicOffsets, constants = {}, ...rest } = options;
  const stages = stagesOf(device, shaders);
  // A linked vertex shader is a whole pipeline, where a lone one only lacks its other half.
  const isDepthOnly = !stages.pixel && "resources" in shaders && !("entries" in shaders);
  /** @type {[Result, GPUShaderModule][]} */
  const compiled = [];
  /** @type {import("./sharing.js").SharedBinding[]} */
  let inUse = [];
  /** @type {MakeStage} */
  function makeStage(shader, standIn = "") {
    const code = shader ? codeInLayout(shader, inUse) : standIn;
    const module = device.createShaderModule({ code, label: shader?.entries[0].name ?? "stand-in" });
    if (shader) compiled.push([shader, module]);
    const given = (shader?.specConstants ?? []).filter(({ id }) => id in constants).map(({ id }) => [id, constants[id]]);
    return { module, constants: { ...Object.fromEntries(given), ...(shader && waveConstants(device, shader)) } };
  }
  async function build() {
    const isShared = typeof wanted === "object" && "bindGroupLayouts" in wanted;
    const layout = layoutFor(device, stages, isShared ? wanted : undefined, dynamicOffsets);
    inUse = layout.plan.bindings.filter(({ isOptional }) => !isOptional);
    const pipelineLayout = isShared ? layout.pipelineLayout : (wanted ?? layout.pipelineLayout);
    const pipeline = await (stages.compute
      ? device.createComputePipelineAsync({ layout: pipelineLayout, label: rest.label, compute: makeStage(stages.compute) })
      : device.createRenderPipelineAsync({ layout: pipelineLayout, ...describeDraw(stages, makeStage, rest, isDepthOnly) }));
    rememberPlan(pipeline, layout.plan);
    return pipeline;
  }
  try {
    return await guardedAtOnce(device, "the pipeline", build);
  } catch (error) {
    for (const [shader, module] of compiled) await refuseAtSource(shader, module);
    throw error;
  }
}

/**
 * @param {Stages} stages
 * @param {MakeStage} makeStage
 * @param {api.PipelineOptions} options
 * @param {boolean} isDepthOnly by default
 * @returns {Omit<GPURenderPipelineDescriptor, "layout">}
 */
function describeDraw({ vertex, pixel }, makeStage, { buffers, targets, primitive, ...rest }, isDepthOnly) {
  if (vertex && pixel) checkVaryings(vertex, pixel);
  const { inputs = [], outputs = [{ semantic: "SV_Target0", type: "<4 x float>", location: 0 }] } = pixel?.entries[0] ?? {};
  const colors = targets ?? (isDepthOnly ? [] : defaultTargets(outputs));
  const hasFragment = pixel !== undefined || colors.length > 0;
  const needsDepth = colors.length === 0 || outputs.some((output) => output.builtIn === "FragDepth");
  /** @type {GPUDepthStencilState} */
  const depthStencil = { format: "depth32float", depthWriteEnabled: true, depthCompare: hasFragment ? "always" : "less" };
  return {
    vertex: { ...makeStage(vertex, standInVertex(inputs)), buffers: vertex ? vertexLayouts(vertex, buffers) : [] },
    ...(hasFragment && { fragment: { ...makeStage(pixel, standInPixel), targets: colors } }),
    // In Direct3D, clockwise is the front.
    primitive: { frontFace: "cw", ...primitive },
    ...(needsDepth && { depthStencil }),
    ...rest,
  };
}
