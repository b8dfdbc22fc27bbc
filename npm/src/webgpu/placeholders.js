// What stands at a binding that has no resource. Like Direct3D's null descriptor, it reads as zeros.

/** @import { Layout } from "../../gpulower.js" */

import { attachmentUse, sampledUse, storageUse, storedUse, uniformUse } from "./usages.js";

/** @type {Record<string, GPUTextureFormat>} */
const formats = { float: "rgba8unorm", "unfilterable-float": "rgba8unorm", depth: "depth16unorm", uint: "rgba8uint", sint: "rgba8sint" };

/**
 * @param {GPUDevice} device
 * @param {Layout} layout
 */
export function createPlaceholder(device, { buffer, sampler, texture, storageTexture }) {
  if (buffer) return device.createBuffer({ size: buffer.minBindingSize, usage: buffer.type === "uniform" ? uniformUse : storageUse });
  if (sampler) return device.createSampler(sampler.type === "comparison" ? { compare: "never" } : {});
  const dimension = (texture ?? storageTexture)?.viewDimension;
  return device.createTexture({
    size: [1, 1, dimension?.startsWith("cube") ? 6 : 1],
    dimension: dimension === "3d" ? "3d" : "2d",
    format: storageTexture?.format ?? formats[texture?.sampleType ?? "float"],
    sampleCount: texture?.multisampled ? 4 : 1,
    usage: (storageTexture ? storedUse : sampledUse) | (texture?.multisampled ? attachmentUse : 0),
  });
}
