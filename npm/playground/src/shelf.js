// The user's shaders in the browser's storage. Each has its own key, so that tabs do not overwrite each other.

/** @import { State } from "./state.js" */

import { parseState } from "./state.js";
import { forget, keysUnder, recall, remember } from "./storage.js";

const prefix = "shader.";

export class Shelf {
  /** @type {Map<string, string>} what this tab last read or wrote for each shader */
  #known = new Map();
  /** @type {Map<string, string>} what the browser refused to store */
  #unsaved = new Map();

  /** Takes in the single draft that version 0.1.0 kept. */
  constructor() {
    const draft = recall("draft");
    if (draft && stateIn(draft) && this.#write(newId(), draft)) forget("draft");
  }

  get hasUnsaved() {
    return this.#unsaved.size > 0;
  }

  /** Lists the shaders, oldest first. */
  list() {
    const ids = [...new Set([...keysUnder(prefix), ...this.#unsaved.keys()])].sort();
    return ids.flatMap((id) => {
      const state = stateIn(this.#read(id));
      return state ? [{ id, filename: state.filename }] : [];
    });
  }

  /** @param {string} id */
  open(id) {
    const text = this.#read(id);
    this.#known.set(id, text);
    return stateIn(text);
  }

  /**
   * Stores a shader, and gives its ID. That is a new one if another tab has changed the shader since.
   * @param {string | undefined} id
   * @param {State} state
   */
  save(id, state) {
    const target = id !== undefined && this.#read(id) === this.#known.get(id) ? id : newId();
    this.#write(target, JSON.stringify(state));
    return target;
  }

  /** @param {string} id */
  remove(id) {
    this.#unsaved.delete(id);
    forget(prefix + id);
  }

  /** @param {string} id */
  #read(id) {
    return this.#unsaved.get(id) ?? recall(prefix + id) ?? "";
  }

  /**
   * @param {string} id
   * @param {string} text
   */
  #write(id, text) {
    const stored = remember(prefix + id, text);
    this.#known.set(id, text);
    if (stored) this.#unsaved.delete(id);
    else this.#unsaved.set(id, text);
    return stored;
  }
}

const newId = () => `${Date.now()}-${Math.random().toString(36).slice(2)}`;

/** @param {string} text */
function stateIn(text) {
  try {
    return parseState(text);
  } catch {
    return undefined;
  }
}
