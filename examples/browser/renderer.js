// Sets up the device and the passes once, and gives a function that draws a frame.

import { deviceRequirements } from "gpulower/webgpu";
import { createBlurPass } from "./blur-pass.js";
import { createScenePasses } from "./scene-passes.js";
import blur from "./shaders/blur.hlsl";
import lit from "./shaders/lit.hlsl";
import shadow from "./shaders/shadow.hlsl";

/** @param {HTMLCanvasElement} canvas */
export async function createRenderer(canvas) {
  const adapter = await navigator.gpu?.requestAdapter();
  const context = canvas.getContext("webgpu");
  if (!adapter || !context) throw new Error("this browser has no WebGPU");
  const device = await adapter.requestDevice(deviceRequirements(shadow, lit, blur));

  const { COPY_DST, COPY_SRC, RENDER_ATTACHMENT, STORAGE_BINDING, TEXTURE_BINDING } = GPUTextureUsage;
  const size = [canvas.width, canvas.height];
  const usage = RENDER_ATTACHMENT | TEXTURE_BINDING | STORAGE_BINDING | COPY_SRC;
  const image = device.createTexture({ size, format: "rgba8unorm", usage });
  context.configure({ device, format: image.format, usage: RENDER_ATTACHMENT | COPY_DST });

  const encodeScene = await createScenePasses(device, image);
  const encodeBlur = await createBlurPass(device, image);

  return async (/** @type {number} */ sunAngle) => {
    const encoder = device.createCommandEncoder();
    encodeScene(encoder, sunAngle);
    encodeBlur(encoder);
    encoder.copyTextureToTexture({ texture: image }, { texture: context.getCurrentTexture() }, size);
    device.queue.submit([encoder.finish()]);
    await device.queue.onSubmittedWorkDone();
  };
}
