// Draws a scene on WebGPU from HLSL that was written for Direct3D 12. Edit a shader, and the page follows.
//
//   npx vite examples/browser

import { createRenderer } from "./renderer.js";

const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
const sun = /** @type {HTMLInputElement} */ (document.querySelector("input"));
const status = /** @type {HTMLElement} */ (document.querySelector("p"));

async function start() {
  const render = await createRenderer(canvas);
  const draw = () => render((sun.valueAsNumber * Math.PI) / 180);
  sun.addEventListener("input", draw);
  await draw();
}

start().then(
  () => (status.textContent = "Drawn from HLSL: a shadow pass, a lit pass and a compute blur."),
  (error) => (status.textContent = `Not drawn: ${error.message}`),
);
