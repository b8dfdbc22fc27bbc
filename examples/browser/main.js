// Draws a textured, lit mesh on WebGPU, from two shaders that DXC compiled.
//
//   npx vite examples/browser

import { lower } from "gpulower";
import { createPipeline, packMembers } from "gpulower/webgpu";

const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
const status = /** @type {HTMLElement} */ (document.querySelector("p"));

/** @param {URL} url */
const fetchBytes = async (url) => (await fetch(url)).arrayBuffer();

/** A pyramid of four faces. Each vertex is a position, a normal and a texture coordinate. */
function pyramid() {
  const corners = [[-1, -1], [1, -1], [1, 1], [-1, 1]];
  const faces = corners.flatMap((a, i) => {
    const b = corners[(i + 1) % 4];
    const normal = [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2, -1];
    return [[...a, 1], [...b, 1], [0, 0, 0]].flatMap(([x, y, z]) => [x, y, z, ...normal, (x + 1) / 2, (1 - y) / 2]);
  });
  return new Float32Array(faces);
}

async function draw() {
  const device = await (await navigator.gpu?.requestAdapter())?.requestDevice();
  if (!device) throw new Error("this browser has no WebGPU");

  // The pixel shader goes first, so that the vertex shader's outputs can be fitted to it.
  const pixel = await lower(await fetchBytes(new URL("../shaders/mesh.ps.dxil", import.meta.url)), { emit: "wgsl" });
  const vertex = await lower(await fetchBytes(new URL("../shaders/mesh.vs.dxil", import.meta.url)), { emit: "wgsl", nextStage: pixel.entries[0] });
  const pipeline = /** @type {GPURenderPipeline} */ (await createPipeline(device, { vertex, pixel }));

  /** @type {(data: GPUAllowSharedBufferSource, usage: number) => GPUBuffer} */
  const upload = (data, usage) => {
    const buffer = device.createBuffer({ size: data.byteLength, usage: usage | GPUBufferUsage.COPY_DST });
    device.queue.writeBuffer(buffer, 0, data);
    return buffer;
  };
  const texture = device.createTexture({ size: [2, 2], format: "rgba8unorm", usage: GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST });
  const texels = new Uint8Array([250, 0, 0, 255, 0, 250, 0, 255, 0, 0, 250, 255, 250, 250, 0, 255]);
  device.queue.writeTexture({ texture }, texels, { bytesPerRow: 8 }, [2, 2]);

  // Reflection says where each resource went, and where each member lies in its cbuffer.
  /** @type {Record<string, import("gpulower/webgpu").MemberValues>} */
  const constants = {
    Camera: { transform: [[0.8, 0, 0, 0], [0, 0.8, 0, 0], [0, 0, 0.5, 0], [0, 0, 0.25, 1]] },
    Light: { towardLight: [0, 0.6, -0.8], ambient: 0.2 },
  };
  /** @type {Record<string, GPUBindingResource>} */
  const others = { Albedo: texture.createView(), Filter: device.createSampler() };
  const entries = [...vertex.resources, ...pixel.resources].map((resource) => ({
    binding: resource.binding,
    resource: others[resource.name] ?? { buffer: upload(packMembers(resource, constants[resource.name]), GPUBufferUsage.UNIFORM) },
  }));

  const context = /** @type {GPUCanvasContext} */ (canvas.getContext("webgpu"));
  context.configure({ device, format: "rgba8unorm" });
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginRenderPass({ colorAttachments: [{ view: context.getCurrentTexture().createView(), loadOp: "clear", storeOp: "store" }] });
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
  pass.setVertexBuffer(0, upload(pyramid(), GPUBufferUsage.VERTEX));
  pass.draw(12);
  pass.end();
  device.queue.submit([encoder.finish()]);
  await device.queue.onSubmittedWorkDone();
}

draw().then(
  () => (status.textContent = "Drawn from DXIL."),
  (error) => (status.textContent = `Not drawn: ${error.message}`),
);
