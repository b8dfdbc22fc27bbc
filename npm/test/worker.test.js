import assert from "node:assert/strict";
import { test } from "node:test";
import { endless, importStaged, shader } from "./support.js";

const { createWorkerLowerer, listPasses, lower, LowerError, run } = await importStaged();

const dx = shader("tint.dx.ll");
const expected = await lower(dx, { emit: "dxil" });
const runForever = (worker, signal) => worker.run(endless, { groups: [1, 1, 1] }, { limits: { steps: 2 ** 50 }, signal });

test("a worker gives the same results and errors", async () => {
  const worker = await createWorkerLowerer();
  assert.deepEqual(await worker.lower(dx, { emit: "dxil" }), expected);
  assert.deepEqual(await worker.run(dx, shader("tint.job.json")), await run(dx, shader("tint.job.json")));
  assert.deepEqual(await worker.listPasses(), await listPasses());
  const [there, here] = await Promise.all([worker.lower("nope"), lower("nope")].map((call) => call.catch((error) => error)));
  assert.ok(there instanceof LowerError);
  assert.deepEqual(there, here);
  await assert.rejects(worker.lower(dx, { pases: [] }), /unknown option "pases"/);
  await assert.rejects(worker.lower(dx, { trace() {} }), { code: "usage" });
  // Not disposed: an idle worker must let the process end.
});

test("aborting stops one call and harms no other", async () => {
  const worker = await createWorkerLowerer();
  const [running, waiting] = [new AbortController(), new AbortController()];
  const input = Buffer.from(dx);
  const calls = [runForever(worker, running.signal), runForever(worker, waiting.signal), worker.lower(input, { emit: "dxil" })];
  input.fill(0);
  waiting.abort("waiting");
  setTimeout(() => running.abort("running"), 100);
  assert.deepEqual((await Promise.allSettled(calls)).map(({ reason, value }) => reason ?? value), ["running", "waiting", expected]);
  await assert.rejects(worker.lower(dx, { signal: AbortSignal.abort() }), { name: "AbortError" });
  worker.dispose();
});

test("workers run at once, and dispose rejects what is pending", async () => {
  const [busy, free] = await Promise.all([createWorkerLowerer(), createWorkerLowerer()]);
  const pending = runForever(busy);
  assert.deepEqual(await free.lower(dx, { emit: "dxil" }), expected);
  busy.dispose();
  await assert.rejects(pending, /disposed/);
  await assert.rejects(busy.lower(dx), /disposed/);
  free.dispose();
});

test("a worker that cannot start says why", async () => {
  await assert.rejects(createWorkerLowerer({ worker: "./gone.js" }), /worker failed: .*gone\.js/);
  await assert.rejects(createWorkerLowerer({ wasm: Buffer.from("\0asm\x01\0\0\0") }), /this is not the gpulower.wasm/);
});
