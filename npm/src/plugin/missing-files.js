// Polls for the files that a failed compile has missed. Rolldown's watcher cannot watch a file that does not exist,
// and that of Vite's server cannot if its folder does not either.

import { existsSync } from "node:fs";

const pollMilliseconds = 250;

export class MissingFiles {
  /** @type {Map<string, NodeJS.Timeout>} */
  #timers = new Map();

  /**
   * @param {string} id of the module that failed
   * @param {Iterable<string>} files all that it looked for
   * @param {(file: string) => void} onCreated hears of the first that comes to be
   */
  waitFor(id, files, onCreated) {
    this.forget(id);
    const missing = [...files].filter((file) => !existsSync(file));
    if (missing.length === 0) return;
    const poll = () => {
      const created = missing.find((file) => existsSync(file));
      if (!created) return;
      this.forget(id);
      onCreated(created);
    };
    this.#timers.set(id, setInterval(poll, pollMilliseconds).unref());
  }

  /** @param {string} id */
  forget(id) {
    clearInterval(this.#timers.get(id));
    this.#timers.delete(id);
  }

  forgetAll() {
    for (const id of this.#timers.keys()) this.forget(id);
  }
}
