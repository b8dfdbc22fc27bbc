import { LowerError, fault } from "../error.js";

/**
 * Does some work on a device, and turns what WebGPU reports into a LowerError.
 * @template T
 * @param {GPUDevice} device
 * @param {string} subject what the message says was refused
 * @param {() => Promise<T>} work
 */
export async function guarded(device, subject, work) {
  device.pushErrorScope("out-of-memory");
  device.pushErrorScope("validation");
  const [outcome] = await Promise.allSettled([(async () => work())()]);
  const [invalid, exhausted] = await Promise.all([device.popErrorScope(), device.popErrorScope()]);
  if (outcome.status === "rejected" && outcome.reason instanceof LowerError) throw outcome.reason;
  // The scope has the first error, and a rejection only one that followed from it.
  if (exhausted) throw fault("limit", `WebGPU has no memory for ${subject}: ${exhausted.message}`);
  if (invalid) throw fault("input", `WebGPU refused ${subject}: ${invalid.message}`);
  if (outcome.status === "rejected") throw fault("input", `WebGPU refused ${subject}: ${outcome.reason?.message}`);
  return outcome.value;
}
