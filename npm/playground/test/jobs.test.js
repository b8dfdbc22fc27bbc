// The jobs that the page writes, run on the CPU.

import assert from "node:assert/strict";
import { test } from "node:test";
import { importStaged } from "../../test/support.js";
import { writeJob } from "../src/new-job.js";
import { readValues } from "../src/values.js";

const { lower, run } = await importStaged();
const options = { filename: "shader.hlsl", hlsl: { profile: "cs_6_5" } };

/** Writes a job, and gives the values of each buffer after it. */
async function runWritten(source, { emit = "wgsl", old = "", format = "Int32" } = {}) {
  const reflection = await lower(source, { ...options, emit, trace: true });
  const { buffers } = await run(source, writeJob(reflection, old, true), options);
  return Object.fromEntries(Object.entries(buffers).map(([name, all]) => [name, all.map((hex) => readValues(hex, format).map(Number))]));
}

test("an array of resources gets every element", async () => {
  const source = `struct S { int a; }; RWStructuredBuffer<int> O[2]; ConstantBuffer<S> C[3];
    [numthreads(1, 1, 1)] void main() { O[0][0] = O[1][2] + 10 * C[2].a; }`;
  for (const emit of ["wgsl", "spirv", "dxil"]) {
    const { O, C } = await runWritten(source, { emit });
    assert.deepEqual([O.length, C.length, O[0][0]], [2, 3, 13], emit);
  }
  const old = '{"resources": [{"name": "O", "data": [0, 0, 7]}, {"name": "C", "members": {"a": 5}}]}';
  assert.deepEqual((await runWritten(source, { old })).O, [[57, 0, 7], [0, 0, 7]]);
});

test("a buffer that is consumed starts full, and one that is appended to empty", async () => {
  const source = `struct S { int a; }; ConsumeStructuredBuffer<int> C; ConsumeStructuredBuffer<S> D[2]; AppendStructuredBuffer<int> A;
    [numthreads(2, 1, 1)] void main() { A.Append(C.Consume() * 100 + D[1].Consume().a); }`;
  for (const emit of ["wgsl", "dxil"]) assert.deepEqual((await runWritten(source, { emit })).A[0].slice(0, 3), [1616, 1515, 3], emit);
  for (const [given, first] of [['"data": [7, 8, 9]', 916], ['"data": [7, 8, 9], "counter": 2', 816]]) {
    assert.equal((await runWritten(source, { old: `{"resources": [{"name": "C", ${given}}]}` })).A[0][0], first);
  }
});

test("a matrix goes by its columns, and one that is given by rows is told so", async () => {
  const source = "cbuffer S { float2x3 M; }; RWStructuredBuffer<int> O; [numthreads(1, 1, 1)] void main() { O[0] = M[0][1]; }";
  const giving = (M) => runWritten(source, { old: JSON.stringify({ resources: [{ name: "S", members: { M } }] }) });
  assert.equal((await giving([[1, 4], [2, 5], [3, 6]])).O[0][0], 2);
  await assert.rejects(giving([[1, 2, 3], [4, 5, 6]]), /S.M is stored by columns, so it takes columns of 2 values, but got a list of 3/);
});
