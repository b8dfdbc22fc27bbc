// The status line, and whether there is anything to stop.

import { byId } from "./dom.js";

let isAnimating = false;

const updateStop = () => (byId("stop").disabled = byId("status").dataset.state !== "busy" && !isAnimating);

/**
 * @param {"busy" | "done" | "failed" | "stopped" | "waiting"} state
 * @param {string} text
 */
export function setStatus(state, text) {
  byId("status").dataset.state = state;
  byId("status").textContent = text;
  updateStop();
}

/** @param {boolean} value */
export function setAnimating(value) {
  isAnimating = value;
  updateStop();
}

/**
 * Dims panes until new results come. Once the work has ended, those that got none say that they are out of date.
 * @param {string[]} ids
 * @param {boolean} stale
 */
export function markStale(ids, stale) {
  for (const id of ids) byId(id).classList.toggle("stale", stale);
}
