// The Canvas tab: draws a pixel shader on WebGPU, with a control for each cbuffer member and texture.

/** @import { Result } from "gpulower" */
/** @import { Control } from "./scene.js" */

import { run } from "gpulower/webgpu";
import { fill, h, messageOf, quiet } from "./dom.js";
import { getDevice, noWebGPU } from "./gpu.js";
import { controlsOf, edge, sceneFor } from "./scene.js";

export class CanvasView {
  #parent;
  #onValues;
  #canvas = h("canvas", { width: edge, height: edge, role: "img", ariaLabel: "What the shader draws" });
  #message = h("p", { role: "status" });
  /** @type {Map<string, Float32Array>} */
  #images = new Map();
  /** @type {Record<string, number[]>} */
  #values = {};
  /** @type {{ shader: Result, vertex?: Result } | undefined} */
  #shaders;
  #turn = 0;

  /**
   * @param {HTMLElement} parent
   * @param {(json: string) => void} onValues
   */
  constructor(parent, onValues) {
    this.#parent = parent;
    this.#onValues = onValues;
  }

  /** @param {string} reason */
  clear(reason) {
    this.#turn++;
    fill(this.#parent, quiet(reason));
  }

  /**
   * @param {{ shader: Result, vertex?: Result }} shaders
   * @param {string} values as JSON
   */
  async show(shaders, values) {
    if (!(await getDevice())) return this.clear(noWebGPU);
    this.#shaders = shaders;
    this.#values = JSON.parse(values || "{}");
    const all = [...(shaders.vertex?.resources ?? []), ...shaders.shader.resources].filter(({ layout }) => layout);
    const resources = [...new Map(all.map((resource) => [resource.name, resource])).values()];
    const pickers = resources.filter(({ kind }) => kind === "Texture2D").map(({ name }) => this.#picker(name));
    const controls = controlsOf(resources).map((control) => this.#numbers(control));
    fill(this.#parent, this.#canvas, h("div", { className: "controls" }, this.#message, pickers, controls));
    await this.#draw();
  }

  /** @param {Control} control */
  #numbers({ key, defaults }) {
    const fields = defaults.map((fallback, i) => {
      const field = h("input", { type: "number", step: "any", value: String(this.#values[key]?.[i] ?? fallback), ariaLabel: `${key} ${i}` });
      field.oninput = () => {
        this.#values[key] = fields.map(({ valueAsNumber }) => valueAsNumber || 0);
        this.#onValues(JSON.stringify(this.#values));
        void this.#draw();
      };
      return field;
    });
    return h("div", { role: "group", ariaLabel: key }, h("code", {}, key), h("div", { className: "numbers" }, fields));
  }

  /** @param {string} name */
  #picker(name) {
    const field = h("input", { type: "file", accept: "image/*" });
    field.onchange = async () => {
      const bitmap = await createImageBitmap(/** @type {File} */ (field.files?.[0])).catch(() => undefined);
      if (!bitmap) return void (this.#message.textContent = "That file is not an image that this browser reads.");
      const context = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(edge, edge).getContext("2d"));
      context.drawImage(bitmap, 0, 0, edge, edge);
      this.#images.set(name, Float32Array.from(context.getImageData(0, 0, edge, edge).data, (byte) => byte / 255));
      await this.#draw();
    };
    return h("label", {}, h("code", {}, name), field);
  }

  async #draw() {
    const turn = ++this.#turn;
    const [device, shaders] = [await getDevice(), this.#shaders];
    if (!device || !shaders) return;
    this.#message.textContent = "Drawing…";
    try {
      const { buffers } = await run(device, { pixel: shaders.shader, vertex: shaders.vertex }, sceneFor(shaders, this.#values, this.#images));
      if (turn !== this.#turn) return;
      const hex = buffers["<canvas>"][0];
      const bytes = Uint8Array.from({ length: hex.length / 2 }, (_, i) => parseInt(hex.slice(2 * i, 2 * i + 2), 16));
      const pixels = Uint8ClampedArray.from(new Float32Array(bytes.buffer), (value, i) => (i % 4 === 3 ? 255 : 255 * value));
      this.#canvas.getContext("2d")?.putImageData(new ImageData(pixels, edge), 0, 0);
      this.#message.textContent = shaders.vertex ? "Drawn on a square, with its vertex shader." : "Drawn over the whole canvas.";
    } catch (error) {
      if (turn === this.#turn) this.#message.textContent = `Not drawn: ${messageOf(error)}`;
    }
  }
}
