// Draws the objects twice: from the sun into a shadow map, and from the camera into an image.

/** @import { PipelineOptions } from "gpulower/webgpu" */

import { createBindGroups, createPipeline, packMembers, setBindGroups } from "gpulower/webgpu";
import { orthographic, perspective } from "./matrices.js";
import { background, camera, cubeVertices, materials, materialTexels, objects } from "./scene.js";
import lit from "./shaders/lit.hlsl";
import shadow from "./shaders/shadow.hlsl";
import { upload } from "./upload.js";

const sampleCount = 4;
/** packMembers puts each block of a list at a multiple of this. */
const blockStride = 256;

/** @satisfies {PipelineOptions} */
const sharedState = {
  buffers: [
    {
      attributes: [
        { semantic: "POSITION", format: "float32x3" },
        { semantic: "NORMAL", format: "float32x3" },
        { semantic: "TEXCOORD", format: "float32x2" },
      ],
    },
  ],
  primitive: { cullMode: "back" },
  depthStencil: { format: "depth32float", depthWriteEnabled: true, depthCompare: "less" },
  dynamicOffsets: ["Object"],
};

/**
 * @param {GPUDevice} device
 * @param {GPUTexture} image
 */
export async function createScenePasses(device, image) {
  const { width, height, format } = image;
  const shadowPipeline = await createPipeline(device, shadow, sharedState);
  const litPipeline = await createPipeline(device, lit, { ...sharedState, targets: [{ format }], multisample: { count: sampleCount } });

  const { RENDER_ATTACHMENT, TEXTURE_BINDING } = GPUTextureUsage;
  const color = device.createTexture({ size: [width, height], format, sampleCount, usage: RENDER_ATTACHMENT });
  const depth = device.createTexture({ size: [width, height], format: "depth32float", sampleCount, usage: RENDER_ATTACHMENT });
  const cube = upload(device, GPUBufferUsage.VERTEX, cubeVertices());

  // The keys are the names in the HLSL. The samplers come from the root signature.
  const resources = {
    Frame: upload(device, GPUBufferUsage.UNIFORM, packMembers(lit.buffers.Frame, {})),
    Object: upload(device, GPUBufferUsage.UNIFORM, packMembers(lit.buffers.Object, objects)),
    Materials: createMaterials(device),
    ShadowMap: device.createTexture({ size: [2048, 2048], format: "depth32float", usage: RENDER_ATTACHMENT | TEXTURE_BINDING }),
  };
  const shadowGroups = createBindGroups(device, shadowPipeline, resources);
  const litGroups = createBindGroups(device, litPipeline, resources);

  /**
   * @param {GPURenderPassEncoder} pass
   * @param {GPURenderPipeline} pipeline
   * @param {GPUBindGroup[]} groups
   */
  function drawObjects(pass, pipeline, groups) {
    pass.setPipeline(pipeline);
    pass.setVertexBuffer(0, cube);
    for (const i of objects.keys()) {
      setBindGroups(pass, groups, { Object: i * blockStride });
      pass.draw(36);
    }
    pass.end();
  }

  return (/** @type {GPUCommandEncoder} */ encoder, /** @type {number} */ sunAngle) => {
    const towardSun = [0.8 * Math.sin(sunAngle), 0.6, 0.8 * Math.cos(sunAngle)];
    const frame = packMembers(lit.buffers.Frame, {
      worldToCamera: perspective(camera, width / height),
      worldToShadow: orthographic(towardSun, 6),
      towardSun,
    });
    device.queue.writeBuffer(resources.Frame, 0, frame);

    const shadowPass = encoder.beginRenderPass({ colorAttachments: [], depthStencilAttachment: cleared(resources.ShadowMap) });
    drawObjects(shadowPass, shadowPipeline, shadowGroups);

    const litPass = encoder.beginRenderPass({
      colorAttachments: [
        { view: color.createView(), resolveTarget: image.createView(), clearValue: background, loadOp: "clear", storeOp: "discard" },
      ],
      depthStencilAttachment: cleared(depth),
    });
    drawObjects(litPass, litPipeline, litGroups);
  };
}

/**
 * @param {GPUTexture} depth
 * @returns {GPURenderPassDepthStencilAttachment}
 */
const cleared = (depth) => ({ view: depth.createView(), depthClearValue: 1, depthLoadOp: "clear", depthStoreOp: "store" });

/** @param {GPUDevice} device */
function createMaterials(device) {
  const side = 128;
  const size = [side, side, materials.length];
  const texture = device.createTexture({ size, format: "rgba8unorm", usage: GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST });
  device.queue.writeTexture({ texture }, materialTexels(side), { bytesPerRow: 4 * side, rowsPerImage: side }, size);
  return texture;
}
