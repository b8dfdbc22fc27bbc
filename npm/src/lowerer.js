/** @import * as api from "../gpulower.js" */
/** @import { Blank, Setup } from "./instance.js" */

import { fault } from "./error.js";
import { forModule } from "./include.js";
import { disposed, jobBytes, shaderBytes } from "./input.js";
import { Instance, instantiate, instantiateNow } from "./instance.js";
import { shaderList } from "./stages.js";

/**
 * Starts the synchronous API on a compiled module.
 * @param {Setup} setup
 * @returns {Promise<api.Lowerer>}
 */
export async function startLowerer(setup) {
  /** @type {Instance | undefined} */
  let current = new Instance(await instantiate(setup));
  /** @type {Blank | undefined} */
  let spare;
  let open = true;
  let busy = false;

  // On a page's own thread, Chromium will not instantiate a module of over 8 MiB synchronously.
  async function prepareSpare() {
    if (typeof document === "undefined") return;
    const blank = await instantiate(setup).catch(() => undefined);
    if (open) spare = blank;
  }
  await prepareSpare();

  function restart() {
    const blank = spare;
    spare = undefined;
    prepareSpare();
    try {
      return new Instance(blank ?? instantiateNow(setup));
    } catch (cause) {
      if (!(cause instanceof RangeError)) throw cause;
      throw fault("limit", "the module is still restarting after its last failure; call again after an await, or use a worker", { cause });
    }
  }

  /**
   * @template T
   * @param {(instance: Instance) => T} work
   */
  function use(work) {
    if (!open) throw disposed();
    if (busy) throw fault("usage", "hlsl.include cannot call the lowerer that is waiting for it");
    const instance = (current ??= restart());
    busy = true;
    try {
      return work(instance);
    } finally {
      busy = false;
      if (instance.spent) current = undefined;
    }
  }

  return {
    lower: (input, options) => use((it) => it.call("lower", admit(it, options, "Options"), shaderBytes(input))),
    link: (stages, options) => use((it) => link(it, shaderList(stages), options)),
    run: (shader, job, options) => use((it) => it.call("run", admit(it, options, "RunOptions"), shaderBytes(shader), jobBytes(job))),
    listPasses: () => use((it) => it.call("passes")),
    listPipelines: () => use((it) => it.call("pipelines")),
    memoryBytes: () => current?.memoryBytes ?? 0,
    dispose() {
      open = false;
      current = spare = undefined;
    },
  };
}

/**
 * @param {Instance} instance
 * @param {unknown} options
 * @param {"Options" | "RunOptions"} type
 */
function admit(instance, options, type) {
  const copy = instance.shapes.admit(options ?? {}, type);
  if (copy.hlsl?.include) copy.hlsl.include = forModule(copy.hlsl.include);
  return copy;
}

/**
 * @param {Instance} instance
 * @param {ReturnType<typeof shaderList>} shaders
 * @param {unknown} options
 */
function link(instance, shaders, options) {
  const settings = shaders.map((shader, i) => instance.shapes.admit({ ...shader, input: undefined }, "Shader", shader.stage ?? `stages[${i}]`));
  return instance.call("link", admit(instance, options, "Options"), settings, shaders.map(({ input }) => input));
}
