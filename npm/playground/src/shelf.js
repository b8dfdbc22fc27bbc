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
  /** @type {{ id: string, text: string, filename: string }[]} what this tab has deleted, the latest last */
  deleted = [];

  /** Takes in the single draft that version 0.1.0 kept. */
  constructor() {
    const draft = recall("draft");
    if (draft && stateIn(draft) && this.#write(newId(), draft)) forget("draft");
  }

  /** Lists the shaders, oldest first. */
  list() {
    const ids = [...new Set([...keysUnder(prefix), ...this.#unsaved.keys()])].sort();
    return ids.flatMap((id) => {
      const state = stateIn(this.#read(id));
      return state ? [{ id, state, isStored: !this.#unsaved.has(id) }] : [];
    });
  }

  /**
   * Finds the newest file of a path, or else of its last part, since the list has no folders.
   * @param {string} path
   */
  find(path) {
    const list = this.list();
    return list.findLast(({ state }) => state.filename === path) ?? list.findLast(({ state }) => state.filename === path.split("/").at(-1));
  }

  /** @param {string} id */
  open(id) {
    const text = this.#read(id);
    this.#known.set(id, text);
    return stateIn(text);
  }

  /**
   * Reports whether another tab has changed or deleted a shader since this one saw it.
   * @param {string} id
   */
  hasChanged(id) {
    return this.#read(id) !== this.#known.get(id);
  }

  /**
   * Stores a shader, and gives its ID. That is a new one if another tab has changed the shader since.
   * @param {string | undefined} id
   * @param {State} state
   */
  save(id, state) {
    const target = id !== undefined && !this.hasChanged(id) ? id : newId();
    this.#write(target, JSON.stringify(state));
    return target;
  }

  /** @param {string} id */
  remove(id) {
    const text = this.#read(id) || (this.#known.get(id) ?? "");
    this.deleted.push({ id, text, filename: stateIn(text)?.filename ?? "" });
    this.#unsaved.delete(id);
    forget(prefix + id);
    // There may now be room.
    for (const [other, unsaved] of this.#unsaved) this.#write(other, unsaved);
  }

  /** Brings back the shader that was deleted last, and gives its ID. */
  restore() {
    const last = this.deleted.pop();
    if (!last) return undefined;
    const id = this.#read(last.id) ? newId() : last.id;
    this.#write(id, last.text);
    return id;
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

let lastTime = 0;

/** IDs sort by their age, also within one millisecond. */
const newId = () => `${(lastTime = Math.max(Date.now(), lastTime + 1))}-${Math.random().toString(36).slice(2)}`;

/** @param {string} text */
function stateIn(text) {
  try {
    return parseState(text);
  } catch {
    return undefined;
  }
}
