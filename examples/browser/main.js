// Lowers a shader as you type, in a worker. Each edit aborts the call before it.
//
//   npx vite examples/browser

import { createWorkerLowerer, LowerError } from "gpulower";

const input = /** @type {HTMLTextAreaElement} */ (document.getElementById("input"));
const output = /** @type {HTMLElement} */ (document.getElementById("output"));
const starting = createWorkerLowerer();
let latest = new AbortController();

async function update() {
  latest.abort();
  const { signal } = (latest = new AbortController());
  try {
    const { ir = "" } = await (await starting).lower(input.value, { filename: "shader.ll", signal });
    output.textContent = ir;
  } catch (error) {
    if (!signal.aborted) output.textContent = error instanceof LowerError ? error.rendered : String(error);
  }
}

const example = await fetch(new URL("../shaders/tint.dx.ll", import.meta.url));
input.value = await example.text();
input.addEventListener("input", update);
update();
