/** @import * as api from "../gpulower.js" */

import { disposed, jobBytes, shaderBytes } from "./input.js";
import { Instance } from "./instance.js";

/**
 * Starts the synchronous API on a compiled module.
 * @param {WebAssembly.Module} module
 * @param {number} maxMemoryBytes
 * @returns {Promise<api.Lowerer>}
 */
export async function startLowerer(module, maxMemoryBytes) {
  /** @type {Instance | undefined} */
  let current = await Instance.start(module, maxMemoryBytes);
  let open = true;

  /**
   * @template T
   * @param {(instance: Instance) => T} work
   */
  function use(work) {
    if (!open) throw disposed();
    const instance = (current ??= Instance.startNow(module, maxMemoryBytes));
    try {
      return work(instance);
    } finally {
      if (instance.spent) current = undefined;
    }
  }

  return {
    lower: (input, options) => use((it) => it.call("lower", "Result", it.shapes.admit(options ?? {}, "Options"), shaderBytes(input))),
    run: (shader, job, options) =>
      use((it) => it.call("run", "RunResult", it.shapes.admit(options ?? {}, "RunOptions"), shaderBytes(shader), jobBytes(job))),
    listPasses: () => use((it) => it.call("passes", "Info[]")),
    listPipelines: () => use((it) => it.call("pipelines", "Pipeline[]")),
    memoryBytes: () => current?.memoryBytes ?? 0,
    dispose() {
      open = false;
      current = undefined;
    },
  };
}
