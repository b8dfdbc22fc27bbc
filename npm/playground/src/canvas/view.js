// The Canvas tab: draws a pixel shader, a vertex shader or both, and animates if they read the time.

/** @import { Stages } from "./scene.js" */
/** @import { Moment } from "./settings.js" */

import { byId, fill, messageOf } from "../dom.js";
import { checkAdapter, getDevice } from "../gpu.js";
import { setAnimating } from "../status.js";
import { imageControl, memberControl, vertexControl } from "./controls.js";
import { Painter } from "./painter.js";
import { Scene } from "./scene.js";
import { attributesOf, squareVertices } from "./stand-ins.js";

const verticesKey = "vertices";
const maxVertices = 3000;
const maxImageEdge = 2048;

const nextFrame = () => new Promise(requestAnimationFrame);

export class CanvasView {
  #canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("#canvas canvas"));
  #onValues;
  /** @type {Map<string, ImageBitmap>} */
  #images = new Map();
  /** @type {Map<string, number[]>} what the user has typed, by the names of members */
  #typed = new Map();
  /** @type {{ stages: Stages, caption: string } | undefined} */
  #wanted;
  /** @type {{ scene: Scene, painter: Painter, signal: AbortSignal } | undefined} */
  #current;
  /** The newest scene's work. Aborted work changes nothing on the page. */
  #work = new AbortController();
  /** @type {Promise<void> | undefined} */
  #drawing;
  #isOutdated = false;
  #isPaused = false;
  /** Describes the controls that are shown, which stay under the user's hands while it is the same. */
  #shape = "";
  /** @type {Moment} */
  #moment = { time: 0, elapsed: 0, frame: 0, width: 0, height: 0, pointer: [0, 0, 0, 0] };

  /** @param {(json: string) => void} onValues */
  constructor(onValues) {
    this.#onValues = onValues;
    new ResizeObserver(() => this.#redraw()).observe(byId("canvas"));
    for (const type of /** @type {const} */ (["pointermove", "pointerdown", "pointerup"])) {
      this.#canvas.addEventListener(type, ({ offsetX, offsetY, buttons }) => {
        const scale = this.#canvas.width / this.#canvas.clientWidth;
        this.#moment.pointer = [offsetX * scale, offsetY * scale, buttons & 1, 0];
        if (this.#feeds().length > 0) this.#redraw();
      });
    }
    byId("play").onclick = () => {
      if (this.#work.signal.aborted) return void this.#start();
      this.#isPaused = !this.#isPaused;
      this.#redraw();
    };
  }

  /**
   * Forgets the shader before.
   * @param {string} values as JSON
   */
  open(values) {
    this.#images.clear();
    this.#typed = parseValues(values);
    this.#isPaused = matchMedia("(prefers-reduced-motion)").matches;
    Object.assign(this.#moment, { time: 0, frame: 0 });
    this.clear("");
  }

  /** @param {string} reason */
  clear(reason) {
    this.freeze();
    this.#shape = "";
    this.#canvas.hidden = byId("canvas-values").hidden = true;
    this.#say(reason);
  }

  /** Leaves the last picture as it is, for a shader that no longer compiles. */
  freeze() {
    this.#wanted = undefined;
    this.stop();
  }

  stop() {
    this.#work.abort();
    this.#showPlaying(false);
  }

  /**
   * Resolves when the first frame is drawn, or has failed.
   * @param {Stages} stages
   * @param {string} caption
   */
  show(stages, caption) {
    this.#wanted = { stages, caption };
    return this.#start();
  }

  /**
   * @param {File} file
   * @param {string} [texture] the default is the first
   */
  async takeImage(file, texture = this.#wanted && this.#current?.scene.imageNames[0]) {
    if (!texture) throw new Error("an image goes to a Texture2D of the shader on the canvas, and there is none");
    const whole = await createImageBitmap(file).catch((cause) => {
      throw new Error("this browser does not read it as an image", { cause });
    });
    const scale = Math.min(1, maxImageEdge / Math.max(whole.width, whole.height));
    const size = { resizeWidth: Math.ceil(whole.width * scale), resizeHeight: Math.ceil(whole.height * scale) };
    this.#images.set(texture, await createImageBitmap(whole, size));
    await this.#start();
  }

  async #start() {
    this.#work.abort();
    const { signal } = (this.#work = new AbortController());
    try {
      const device = await getDevice();
      // Scenes take turns on the device.
      await this.#drawing;
      if (!this.#wanted || signal.aborted) return;
      checkAdapter(device, Object.values(this.#wanted.stages).filter(Boolean));
      const scene = await Scene.create(device, this.#wanted.stages, this.#images);
      if (signal.aborted) return scene.destroy();
      this.#adopt(scene, signal);
      this.#say("");
      this.#isOutdated = true;
      await new Promise((onFrame) => this.#draw(() => onFrame(undefined)));
    } catch (error) {
      if (!signal.aborted) this.#fail(error);
    }
  }

  /**
   * @param {Scene} scene
   * @param {AbortSignal} signal ends its drawing
   */
  #adopt(scene, signal) {
    if (this.#current?.scene.device !== scene.device) {
      void scene.device.lost.then(() => this.#current?.scene.device === scene.device && this.#fail(new Error("the device was lost")));
    }
    this.#current?.scene.destroy();
    this.#current?.painter.destroy();
    const painter = new Painter(scene, /** @type {GPUCanvasContext} */ (this.#canvas.getContext("webgpu")));
    this.#current = { scene, painter, signal };
    this.#showControls(scene);
  }

  /** @param {unknown} error */
  #fail(error) {
    this.stop();
    this.#canvas.hidden = true;
    this.#say(`Not drawn: ${messageOf(error)}`);
  }

  #redraw() {
    this.#isOutdated = true;
    if (!this.#drawing && this.#current?.signal.aborted === false) this.#draw();
  }

  /** @param {() => void} [onFrame] is also called if there is none to draw */
  #draw(onFrame = () => {}) {
    const { signal } = this.#work;
    this.#drawing = this.#drawFrames(signal, onFrame)
      .catch((error) => void (signal.aborted || this.#fail(error)))
      .finally(() => {
        this.#drawing = undefined;
        onFrame();
      });
  }

  /**
   * @param {AbortSignal} signal
   * @param {() => void} onFrame
   */
  async #drawFrames(signal, onFrame) {
    if (!this.#current) return;
    const { scene, painter } = this.#current;
    const pane = byId("canvas");
    for (let last = performance.now(); pane.clientWidth > 0 && pane.clientHeight > 0; ) {
      const isMoving = !this.#isPaused && this.#feeds().some(({ moves }) => moves);
      this.#showPlaying(isMoving);
      if (!isMoving && !this.#isOutdated) return;
      this.#isOutdated = false;
      const now = performance.now();
      // A hidden page gets no frames, and its time stands still.
      const elapsed = isMoving ? Math.min(now - last, 250) / 1000 : 0;
      const [width, height] = [pane.clientWidth, pane.clientHeight].map((pixels) => Math.round(pixels * Math.min(devicePixelRatio, 2)));
      Object.assign(this.#moment, { width, height, elapsed, time: this.#moment.time + elapsed });
      last = now;
      scene.fillBlocks(this.#typed, this.#moment);
      await painter.paint({ width, height, vertices: this.#vertices() }, signal);
      this.#moment.frame += Number(isMoving);
      this.#canvas.hidden = false;
      this.#say(this.#wanted?.caption ?? "");
      onFrame();
      await nextFrame();
      signal.throwIfAborted();
    }
    setAnimating(false);
  }

  #vertices() {
    if (!this.#wanted?.stages.vertex) return 3;
    const typed = hasAttributes(this.#wanted.stages) ? undefined : this.#typed.get(verticesKey)?.[0];
    return Math.min(Math.max(Math.floor(typed ?? squareVertices), 0), maxVertices);
  }

  #feeds() {
    const settings = this.#current?.scene.blocks.flatMap((block) => block.settings) ?? [];
    return settings.flatMap(({ member, feed }) => (feed && !this.#typed.has(member.name) ? [feed] : []));
  }

  /** @param {boolean} isPlaying */
  #showPlaying(isPlaying) {
    const canPlay = this.#work.signal.aborted || this.#feeds().some(({ moves }) => moves);
    byId("play").hidden = !this.#wanted || !canPlay;
    byId("play").textContent = isPlaying ? "Pause" : "Play";
    setAnimating(isPlaying);
  }

  /** @param {string} text */
  #say(text) {
    if (byId("canvas-message").textContent !== text) byId("canvas-message").textContent = text;
  }

  /** @param {Scene} scene */
  #showControls({ blocks, imageNames }) {
    const settings = [...new Map(blocks.flatMap((block) => block.settings).map((setting) => [setting.member.name, setting])).values()];
    const countsVertices = this.#wanted?.stages.vertex !== undefined && !hasAttributes(this.#wanted.stages);
    const shape = JSON.stringify([settings.map(({ member: { name, type, matrix } }) => [name, type, matrix]), imageNames, countsVertices]);
    if (shape === this.#shape) return;
    this.#shape = shape;
    const controls = [
      ...imageNames.map((name) => imageControl(name, (file) => this.takeImage(file, name).catch((error) => this.#say(messageOf(error))))),
      ...settings.map((setting) => {
        const { name } = setting.member;
        return memberControl(setting, this.#typed.get(name), (numbers) => this.#type(name, numbers));
      }),
      ...(countsVertices ? [vertexControl(this.#vertices(), (vertices) => this.#type(verticesKey, [vertices]))] : []),
    ];
    fill(byId("canvas-controls"), controls);
    byId("canvas-values").hidden = controls.length === 0;
  }

  /**
   * @param {string} name
   * @param {number[] | undefined} numbers
   */
  #type(name, numbers) {
    if (numbers) this.#typed.set(name, numbers);
    else this.#typed.delete(name);
    this.#onValues(JSON.stringify(Object.fromEntries(this.#typed)));
    this.#current?.painter.startSmall();
    // The value may be what a failure or a stop was for.
    if (this.#work.signal.aborted) void this.#start();
    else this.#redraw();
  }
}

/** @param {Stages} stages */
const hasAttributes = ({ vertex }) => vertex !== undefined && attributesOf(vertex).length > 0;

/**
 * A link may hold anything.
 * @param {string} json
 * @returns {Map<string, number[]>}
 */
function parseValues(json) {
  try {
    return new Map(Object.entries(JSON.parse(json)).filter(([, numbers]) => Array.isArray(numbers) && numbers.every(Number.isFinite)));
  } catch {
    return new Map();
  }
}
