// Turns what WebGPU reports into a LowerError.

import { LowerError, fault } from "../error.js";

/**
 * Does some work on a device, and watches it to its end.
 * @template T
 * @param {GPUDevice} device
 * @param {string} subject what the message says was refused
 * @param {() => Promise<T>} work
 */
export async function guarded(device, subject, work) {
  const close = openScopes(device);
  const [outcome] = await Promise.allSettled([work()]);
  return settle(subject, outcome, await close());
}

/**
 * Watches only the calls before the work's first await, so that any number of these can be under way.
 * @template T
 * @param {GPUDevice} device
 * @param {string} subject
 * @param {() => Promise<T>} work
 */
export async function guardedAtOnce(device, subject, work) {
  const close = openScopes(device);
  const [[outcome], errors] = await Promise.all([Promise.allSettled([work()]), close()]);
  return settle(subject, outcome, errors);
}

/** @param {GPUDevice} device */
function openScopes(device) {
  device.pushErrorScope("out-of-memory");
  device.pushErrorScope("validation");
  return () => Promise.all([device.popErrorScope(), device.popErrorScope()]);
}

/**
 * @template T
 * @param {string} subject
 * @param {PromiseSettledResult<T>} outcome
 * @param {(GPUError | null)[]} errors
 */
function settle(subject, outcome, [invalid, exhausted]) {
  if (outcome.status === "rejected" && outcome.reason instanceof LowerError) throw outcome.reason;
  // The scope has the first error, and a rejection only one that followed from it.
  if (exhausted) throw fault("limit", `WebGPU has no memory for ${subject}: ${exhausted.message}`);
  if (invalid) throw fault("input", `WebGPU refused ${subject}: ${invalid.message}`);
  if (outcome.status === "rejected") throw fault("input", `WebGPU refused ${subject}: ${outcome.reason?.message}`);
  return outcome.value;
}
