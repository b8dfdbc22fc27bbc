// Draws frames in strips that each take a moment, so that a slow shader leaves the page and Stop their turns.

/** @import { Scene } from "./scene.js" */

import { colorFormat, depthFormat } from "./scene.js";
import { Strips } from "./strips.js";
import { refuseOverrun } from "./watchdog.js";

export class Painter {
  #scene;
  #context;
  #strips = new Strips();
  /** @type {GPUTexture[]} colour and depth */
  #targets = [];

  /**
   * @param {Scene} scene
   * @param {GPUCanvasContext} context
   */
  constructor(scene, context) {
    this.#scene = scene;
    this.#context = context;
  }

  /** A value that the user has typed can make the shader far slower. */
  startSmall() {
    this.#strips.startSmall();
  }

  /**
   * The canvas changes only once the frame is whole.
   * @param {{ width: number, height: number, vertices: number }} frame
   * @param {AbortSignal} signal
   */
  async paint({ width, height, vertices }, signal) {
    const { device } = this.#scene;
    const [color, depth] = this.#targetsFor(width, height);
    await this.#strips.cover(height, async (spans, isFirst) => {
      const start = performance.now();
      const encoder = device.createCommandEncoder();
      const loadOp = isFirst ? "clear" : "load";
      const pass = encoder.beginRenderPass({
        colorAttachments: [{ view: color.createView(), loadOp, storeOp: "store" }],
        depthStencilAttachment: { view: depth.createView(), depthClearValue: 1, depthLoadOp: loadOp, depthStoreOp: "store" },
      });
      if (isFirst) this.#scene.probe(pass, vertices);
      for (const { top, rows } of spans) {
        pass.setScissorRect(0, top, width, rows);
        this.#scene.draw(pass, vertices);
      }
      pass.end();
      const overrun = await this.#submit(encoder);
      signal.throwIfAborted();
      refuseOverrun(overrun);
      return performance.now() - start;
    });
    const { canvas } = this.#context;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    if (this.#context.getConfiguration()?.device !== device) {
      this.#context.configure({ device, format: colorFormat, usage: GPUTextureUsage.COPY_DST | GPUTextureUsage.RENDER_ATTACHMENT });
    }
    const encoder = device.createCommandEncoder();
    encoder.copyTextureToTexture({ texture: color }, { texture: this.#context.getCurrentTexture() }, [width, height]);
    device.queue.submit([encoder.finish()]);
  }

  /**
   * Waits for the device, and gives the flag of loops that have reached their bound.
   * @param {GPUCommandEncoder} encoder
   */
  async #submit(encoder) {
    const { device, overrun } = this.#scene;
    const readback = device.createBuffer({ size: overrun.size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
    encoder.copyBufferToBuffer(overrun, 0, readback, 0, overrun.size);
    device.pushErrorScope("validation");
    device.queue.submit([encoder.finish()]);
    try {
      const [error] = await Promise.all([device.popErrorScope(), readback.mapAsync(GPUMapMode.READ)]);
      if (error) throw new Error(error.message);
      return new Uint32Array(readback.getMappedRange())[0];
    } finally {
      readback.destroy();
    }
  }

  /**
   * @param {number} width
   * @param {number} height
   */
  #targetsFor(width, height) {
    if (this.#targets[0]?.width !== width || this.#targets[0].height !== height) {
      this.destroy();
      const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
      this.#targets = [colorFormat, depthFormat].map((format) => this.#scene.device.createTexture({ size: [width, height], format, usage }));
    }
    return this.#targets;
  }

  destroy() {
    for (const target of this.#targets) target.destroy();
  }
}
