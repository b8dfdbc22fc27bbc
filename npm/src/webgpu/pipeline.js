// Builds pipelines, with their layouts, from reflection.

import { fault } from "../error.js";
import { guarded } from "./guard.js";

/** @typedef {import("../../gpulower.js").Result} Result */
/** @typedef {import("../../gpulower.js").Variable} Variable */
/** @typedef {import("../../webgpu.js").Shaders} Shaders */
/** @typedef {import("../../webgpu.js").PipelineOptions} PipelineOptions */

const visibilities = { vertex: 1, pixel: 2, compute: 4 };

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

/**
 * Lists each binding of a pipeline once, with the stages that see it.
 * @param {Result[]} shaders
 */
export function bindingsOf(shaders) {
  /** @type {Map<string, { resource: import("../../gpulower.js").Resource, entry: GPUBindGroupLayoutEntry }>} */
  const bindings = new Map();
  for (const shader of shaders) {
    const visibility = visibilities[/** @type {keyof visibilities} */ (shader.entries[0].stage)];
    for (const resource of shader.resources.filter((listed) => listed.layout)) {
      const key = `${resource.space} ${resource.binding}`;
      const known = bindings.get(key);
      // A texture that one stage only loads from may be filtered by the other.
      const layout = known && resource.layout?.texture?.sampleType !== "float" ? known.resource.layout : resource.layout;
      const entry = /** @type {GPUBindGroupLayoutEntry} */ ({ ...layout, binding: resource.binding, visibility });
      entry.visibility |= known?.entry.visibility ?? 0;
      bindings.set(key, { resource: { ...resource, layout }, entry });
    }
  }
  return [...bindings.values()];
}

/** @type {import("../../webgpu.js").createBindGroupLayouts} */
export function createBindGroupLayouts(device, shaders) {
  const bindings = bindingsOf(Object.values(stagesOf(device, shaders)));
  const length = Math.max(0, ...bindings.map(({ resource }) => resource.space + 1));
  return Array.from({ length }, (_, group) =>
    device.createBindGroupLayout({ entries: bindings.filter(({ resource }) => resource.space === group).map(({ entry }) => entry) }),
  );
}

/** @param {Variable[]} variables */
export const located = (variables) => variables.filter((variable) => variable.location !== undefined);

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
    const channels = ["r", "rg", "rg", "rgba"][lanes - 1];
    targets[Number(output.location)] = { format: /** @type {GPUTextureFormat} */ (`${channels}8${kind === "float" ? "unorm" : kind}`) };
  }
  return Array.from(targets, (target) => target ?? null);
}

/**
 * A vertex shader that covers the target with one triangle. Each float input of the pixel shader runs
 * from (0, 0) at the top left to (1, 1), with 0 and 1 in its further lanes. Integers are 0.
 * @param {Variable[]} inputs
 */
function standInVertex(inputs) {
  const members = located(inputs).map((input, i) => {
    const { kind, lanes, isHalf } = shapeOf(input);
    const scalar = isHalf ? "f16" : `${kind === "sint" ? "i" : kind[0]}32`;
    const type = lanes > 1 ? `vec${lanes}<${scalar}>` : scalar;
    const modes = input.interpolation?.split(" ") ?? [];
    const sampling = ["sample", "centroid"].filter((mode) => modes.includes(mode)).slice(0, 1);
    const smooth = [modes.includes("noperspective") ? "linear" : "perspective", ...sampling].join(", ");
    const interpolation = kind !== "float" || modes.includes("nointerpolation") ? "flat" : smooth;
    return {
      declaration: `@location(${input.location}) @interpolate(${interpolation}) member${i}: ${type},`,
      value: kind === "float" ? `${type}(vec4f(uv, 0, 1).${"xyzw".slice(0, lanes)}),` : `${type}(),`,
    };
  });
  return `${located(inputs).some((input) => shapeOf(input).isHalf) ? "enable f16;" : ""}
    struct Output { @builtin(position) position: vec4f, ${members.map((member) => member.declaration).join(" ")} }
    @vertex fn main(@builtin(vertex_index) index: u32) -> Output {
      let uv = vec2f(f32(index & 1u), f32(index >> 1u)) * 2;
      return Output(vec4f(2 * uv.x - 1, 1 - 2 * uv.y, 0, 1), ${members.map((member) => member.value).join(" ")});
    }`;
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
  const { constants = {}, buffers, targets, ...rest } = options;
  /**
   * @param {Result | undefined} shader
   * @param {string} standIn
   */
  const stage = (shader, standIn) => ({
    module: device.createShaderModule({ code: shader?.wgsl ?? standIn }),
    constants: Object.fromEntries((shader?.specConstants ?? []).filter(({ id }) => id in constants).map(({ id }) => [id, constants[id]])),
  });
  if (compute) return device.createComputePipelineAsync({ layout, compute: stage(compute, "") });

  const { inputs = [], outputs = [{ semantic: "SV_Target0", type: "<4 x float>", location: 0 }] } = pixel?.entries[0] ?? {};
  const colors = targets ?? defaultTargets(outputs);
  const needsDepth = colors.length === 0 || outputs.some((output) => output.builtIn === "FragDepth");
  return device.createRenderPipelineAsync({
    layout,
    vertex: { ...stage(vertex, standInVertex(inputs)), buffers: buffers ?? defaultBuffers(vertex?.entries[0].inputs ?? []) },
    fragment: { ...stage(pixel, standInPixel), targets: colors },
    ...(needsDepth && { depthStencil: { format: "depth32float", depthWriteEnabled: true, depthCompare: "always" } }),
    ...rest,
  });
}
