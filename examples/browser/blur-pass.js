// Blurs an image in place: down into a second texture, and across back into the first.

import { createBindGroups, createPipeline, packMembers, setBindGroups } from "gpulower/webgpu";
import blur from "./shaders/blur.hlsl";
import { upload } from "./upload.js";

/**
 * @param {GPUDevice} device
 * @param {GPUTexture} image
 */
export async function createBlurPass(device, image) {
  const { width, height, format, usage } = image;
  const pipeline = await createPipeline(device, blur);
  const halfway = device.createTexture({ size: [width, height], format, usage });

  /** @param {number[]} direction */
  function lensAlong(direction) {
    const bytes = packMembers(blur.buffers.Lens, { direction, focusRow: 250, sharpRows: 90, sigmaPerRow: 0.04 });
    return upload(device, GPUBufferUsage.UNIFORM, bytes);
  }
  const down = createBindGroups(device, pipeline, { Lens: lensAlong([0, 1]), Source: image, Target: halfway });
  const across = createBindGroups(device, pipeline, { Lens: lensAlong([1, 0]), Source: halfway, Target: image });

  return (/** @type {GPUCommandEncoder} */ encoder) => {
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    for (const groups of [down, across]) {
      setBindGroups(pass, groups);
      pass.dispatchWorkgroups(Math.ceil(width / 8), Math.ceil(height / 8));
    }
    pass.end();
  };
}
