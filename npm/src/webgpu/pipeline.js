// Builds pipelines, with their layouts, from reflection.

import { fault } from "../error.js";
import { guarded } from "./guard.js";
import { bindingsOf, checkVaryings, located } from "./link.js";

/** @typedef {import("../../gpulower.js").Result} Result */
/** @typedef {import("../../gpulower.js").Variable} Variable */
/** @typedef {import("../../webgpu.js").Shaders} Shaders */
/** @typedef {import("../../webgpu.js").PipelineOptions} PipelineOptions */

/**
 * Sorts shaders by their stage, and refuses what a device cannot take.
 * @param {GPUDevice} device
 * @param {Shaders} shaders
 * @returns {{ compute?: Result, vertex?: Result, pixel?: Result }}
 */
export function stagesOf(device, shaders) {
  const list = shaders && "entries" in shaders ? [shaders] : Object.values(shaders ?? {}).filter(Boolean);
  if (list.length === 0 || list.some((shader) => typeof shader?.wgsl !== "string")) {
    throw fault("usage", 'a shader must be the result of lower() with { emit: "wgsl" }');
  }
  const missing = list.flatMap((shader) => shader.features ?? []).filter((feature) => !device.features.has(feature));
  if (missing.length > 0) {
    throw fault("usage", `the shader needs ${[...new Set(missing)].join(", ")}; list that in the device's requiredFeatures`);
  }
  return Object.fromEntries(list.map((shader) => [shader.entries[0].stage, shader]));
}

/** @type {import("../../webgpu.js").createBindGroupLayouts} */
export function createBindGroupLayouts(device, shaders) {
  const bindings = bindingsOf(Object.values(stagesOf(device, shaders)));
  const length = Math.max(0, ...bindings.map(({ resource }) => resource.space + 1));
  return Array.from({ length }, (_, group) =>
    device.createBindGroupLayout({ entries: bindings.filter(({ resource }) => resource.space === group).map(({ entry }) => entry) }),
  );
}

/**
 * Takes an HLSL type such as "uint3" apart.
 * @param {Variable} variable
 */
export function shapeOf({ hlslType = "float4" }) {
  const kind = hlslType.startsWith("uint") ? "uint" : hlslType.startsWith("int") ? "sint" : "float";
  return { kind, lanes: Number(/[2-4]$/.exec(hlslType)?.[0] ?? 1), isHalf: hlslType.startsWith("half") };
}

/**
 * Packs the attributes into one buffer, each as 32-bit numbers.
 * @param {Variable[]} inputs
 * @returns {GPUVertexBufferLayout[]}
 */
function defaultBuffers(inputs) {
  let arrayStride = 0;
  const attributes = located(inputs).map((input) => {
    const { kind, lanes } = shapeOf(input);
    const format = /** @type {GPUVertexFormat} */ (`${kind}32${lanes > 1 ? `x${lanes}` : ""}`);
    arrayStride += 4 * lanes;
    return { shaderLocation: Number(input.location), format, offset: arrayStride - 4 * lanes };
  });
  return attributes.length > 0 ? [{ arrayStride, attributes }] : [];
}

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
 * Declares one location of the stand-in vertex shader, and gives its value.
 * @param {Variable[]} sharers the inputs of the pixel shader there
 */
function standInMember(sharers) {
  const [first] = sharers;
  const { kind, lanes, isHalf } = shapeOf(first);
  const modes = first.interpolation?.split(" ") ?? [];
  const isFlat = kind !== "float" || modes.includes("nointerpolation");
  const sampling = ["sample", "centroid"].filter((mode) => modes.includes(mode)).slice(0, 1);
  const interpolation = isFlat ? "flat" : [modes.includes("noperspective") ? "linear" : "perspective", ...sampling].join(", ");
  const head = `@location(${first.location}) @interpolate(${interpolation}) member${first.location}`;
  const floats = ["0.0", "0.0", "0.0", "0.0"];
  for (const input of sharers.filter((sharer) => shapeOf(sharer).kind === "float")) {
    const count = shapeOf(input).lanes;
    floats.splice(input.component ?? 0, count, ...["uv.x", "uv.y", "0.0", "1.0"].slice(0, count));
  }
  if (first.packed) {
    const type = isFlat ? "vec4u" : "vec4f";
    return { declaration: `${head}: ${type},`, value: `bitcast<${type}>(vec4f(${floats})),` };
  }
  const scalar = isHalf ? "f16" : `${kind === "sint" ? "i" : kind[0]}32`;
  const type = lanes > 1 ? `vec${lanes}<${scalar}>` : scalar;
  return { declaration: `${head}: ${type},`, value: `${type}(vec4f(${floats}).${"xyzw".slice(0, lanes)}),` };
}

/**
 * A vertex shader that covers the target with one triangle. Each float input of the pixel shader runs
 * from (0, 0) at the top left to (1, 1), with 0 and 1 in its further lanes. Integers are 0.
 * @param {Variable[]} inputs
 */
function standInVertex(inputs) {
  const locations = new Set(located(inputs).map((input) => input.location));
  const members = [...locations].map((location) => standInMember(inputs.filter((input) => input.location === location)));
  return `${located(inputs).some((input) => shapeOf(input).isHalf && !input.packed) ? "enable f16;" : ""}
    struct Output { @builtin(position) position: vec4f, ${members.map((member) => member.declaration).join(" ")} }
    @vertex fn main(@builtin(vertex_index) index: u32) -> Output {
      let uv = vec2f(f32(index & 1u), f32(index >> 1u)) * 2;
      return Output(vec4f(2 * uv.x - 1, 1 - 2 * uv.y, 0, 1), ${members.map((member) => member.value).join(" ")});
    }`;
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

const standInPixel = "@fragment fn main() -> @location(0) vec4f { return vec4f(1); }";

/** @type {import("../../webgpu.js").createPipeline} */
export function createPipeline(device, shaders, options = {}) {
  return guarded(device, "the pipeline", () => build(device, shaders, options));
}

/**
 * @param {GPUDevice} device
 * @param {Shaders} shaders
 * @param {PipelineOptions} options
 * @returns {Promise<GPUComputePipeline | GPURenderPipeline>}
 */
function build(device, shaders, options) {
  const { compute, vertex, pixel } = stagesOf(device, shaders);
  const layout = device.createPipelineLayout({ bindGroupLayouts: createBindGroupLayouts(device, shaders) });
  const { constants = {}, buffers, targets, primitive, ...rest } = options;
  /**
   * @param {Result | undefined} shader
   * @param {string} standIn
   */
  const stage = (shader, standIn) => ({
    module: device.createShaderModule({ code: shader?.wgsl ?? standIn }),
    constants: Object.fromEntries((shader?.specConstants ?? []).filter(({ id }) => id in constants).map(({ id }) => [id, constants[id]])),
  });
  if (compute) {
    const { module, constants: given } = stage(compute, "");
    return device.createComputePipelineAsync({ layout, compute: { module, constants: { ...given, ...waveConstants(device, compute) } } });
  }
  if (vertex && pixel) checkVaryings(vertex, pixel);

  const { inputs = [], outputs = [{ semantic: "SV_Target0", type: "<4 x float>", location: 0 }] } = pixel?.entries[0] ?? {};
  const colors = targets ?? defaultTargets(outputs);
  const needsDepth = colors.length === 0 || outputs.some((output) => output.builtIn === "FragDepth");
  return device.createRenderPipelineAsync({
    layout,
    vertex: { ...stage(vertex, standInVertex(inputs)), buffers: buffers ?? defaultBuffers(vertex?.entries[0].inputs ?? []) },
    fragment: { ...stage(pixel, standInPixel), targets: colors },
    // In Direct3D, clockwise is the front.
    primitive: { frontFace: "cw", ...primitive },
    ...(needsDepth && { depthStencil: { format: "depth32float", depthWriteEnabled: true, depthCompare: "always" } }),
    ...rest,
  });
}
