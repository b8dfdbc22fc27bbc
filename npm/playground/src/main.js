/** @import { Example } from "./state.js" */

import { createWorkerLowerer } from "gpulower";
import { Compiler } from "./compiler.js";
import { Documents } from "./documents.js";
import { byId, messageOf } from "./dom.js";
import { Engine } from "./engine.js";
import { notify } from "./notice.js";
import { Shelf } from "./shelf.js";
import { setStatus } from "./status.js";
import { recall, remember } from "./storage.js";
import { startTabs } from "./tabs.js";
import { Workbench } from "./workbench.js";

function startTheme() {
  const select = byId("theme");
  const apply = () => (document.documentElement.style.colorScheme = select.value);
  select.value = recall("theme") ?? select.value;
  select.onchange = () => remember("theme", apply());
  apply();
}

/** @param {number | undefined} fraction */
function showDownload(fraction) {
  byId("clang").hidden = byId("clang-progress").hidden = fraction === undefined;
  byId("load-clang").hidden = true;
  if (fraction === undefined) return;
  byId("clang-progress").setAttribute("value", String(fraction));
  byId("clang-text").textContent = fraction < 1 ? `Loading clang: ${Math.floor(100 * fraction)}%` : "Starting clang…";
}

/** @returns {Promise<Example[]>} */
const fetchExamples = async () => (await fetch("examples.json")).json();

async function start() {
  const [lowerer, examples] = await Promise.all([createWorkerLowerer({ wasm: "gpulower.wasm", worker: "worker.js" }), fetchExamples()]);
  const shelf = new Shelf();
  const findFile = (/** @type {string} */ path) => shelf.find(path)?.state.source;
  const engine = new Engine(lowerer, new Compiler(examples, showDownload), await lowerer.listPipelines(), findFile);
  const workbench = new Workbench(engine, await lowerer.listPasses());
  const documents = new Documents(workbench, engine, shelf, examples);
  addEventListener("keydown", (event) => {
    if (event.defaultPrevented || document.querySelector("dialog[open]")) return;
    if (event.key === "Escape" && !byId("stop").disabled) workbench.stop();
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    workbench.run(event.shiftKey);
  });
  await documents.start();
}

startTheme();
startTabs();
start().catch((error) => {
  setStatus("failed", "Not started");
  notify(`The playground did not start: ${messageOf(error)}`);
});
