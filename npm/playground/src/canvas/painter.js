// Draws frames in strips that each take a moment, so that a slow shader leaves the page and Stop their turns.

/** @import { Scene } from "./scene.js" */

import { colorFormat, depthFormat } from "./scene.js";
import { maxIterations } from "./watchdog.js";

const firstRows = 4;
const [shortMilliseconds, longMilliseconds] = [50, 200];

export class Painter {
  #scene;
  #context;
  #rows = firstRows;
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
    this.#rows = firstRows;
  }

  /**
   * The canvas changes only once the frame is whole.
   * @param {{ width: number, height: number, vertices: number }} frame
   * @param {AbortSignal} signal
   */
  async paint({ width, height, vertices }, signal) {
    const { device } = this.#scene;
    const [color, depth] = this.#targetsFor(width, height);
    for (let top = 0; top < height; ) {
      const [rows, start] = [Math.min(this.#rows, height - top), performance.now()];
      const encoder = device.createCommandEncoder();
      const loadOp = top === 0 ? "clear" : "load";
      const pass = encoder.beginRenderPass({
        colorAttachments: [{ view: color.createView(), loadOp, storeOp: "store" }],
        depthStencilAttachment: { view: depth.createView(), depthClearValue: 1, depthLoadOp: loadOp, depthStoreOp: "store" },
      });
      pass.setScissorRect(0, top, width, rows);
      this.#scene.draw(pass, vertices);
      pass.end();
      const isOverrun = await this.#submit(encoder);
      signal.throwIfAborted();
      if (isOverrun) throw new Error(`a pixel ran its loops more than ${maxIterations.toLocaleString("en")} times; one of them may never end`);
      this.#adapt(rows, performance.now() - start);
      top += rows;
    }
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
   * Waits for the device, and reports whether a pixel has reached the bound on loops.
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
      return new Uint32Array(readback.getMappedRange())[0] !== 0;
    } finally {
      readback.destroy();
    }
  }

  /**
   * @param {number} rows
   * @param {number} milliseconds
   */
  #adapt(rows, milliseconds) {
    if (milliseconds > longMilliseconds) this.#rows = Math.ceil((rows * shortMilliseconds) / milliseconds);
    else if (milliseconds < shortMilliseconds && rows === this.#rows) this.#rows *= 4;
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
