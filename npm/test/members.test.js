import assert from "node:assert/strict";
import { test } from "node:test";
import { packMembers } from "../src/webgpu/members.js";

/** A cbuffer of one column-major 2x2 matrix, as DXC's reflection has it: the LLVM type is only a name. */
function matrixBlock(scalar, llvmName, bytes) {
  const matrix = { rows: 2, columns: 2, rowMajor: false, stride: 16 };
  const size = 16 + 2 * bytes;
  const type = `%"class.matrix.${llvmName}.2.2"`;
  return { name: "C", size, members: [{ name: "m", type, hlslType: `${scalar}2x2`, offset: 0, size, matrix }] };
}

const element = (type, hlslType, size) => ({ name: "Data", kind: "RWStructuredBuffer", type, hlslType, size });

test("a matrix takes the width of its scalars", () => {
  for (const [scalar, llvmName, Scalars, values, expected] of [
    ["int16_t", "int16_t", Int16Array, [1, -2, 3, 4], [1, -2, 0, 0, 0, 0, 0, 0, 3, 4, 0, 0, 0, 0, 0, 0]],
    ["uint16_t", "uint16_t", Uint16Array, [1, 65535, 3, 4], [1, 65535, 0, 0, 0, 0, 0, 0, 3, 4, 0, 0, 0, 0, 0, 0]],
    ["int64_t", "long long", BigInt64Array, [1, -2, 3n, 2n ** 62n + 1n], [1n, -2n, 3n, 2n ** 62n + 1n]],
    ["uint64_t", "unsigned long long", BigUint64Array, [1, 2, 3, 2n ** 64n - 1n], [1n, 2n, 3n, 2n ** 64n - 1n]],
    ["half", "half", Uint16Array, [1, 2, -2, 0.5], [0x3c00, 0x4000, 0, 0, 0, 0, 0, 0, 0xc000, 0x3800, 0, 0, 0, 0, 0, 0]],
    ["double", "double", Float64Array, [0.1, 2, 3, 4], [0.1, 2, 3, 4]],
    ["min16float", "min16float", Float32Array, [0.5, 2, 3, 4], [0.5, 2, 0, 0, 3, 4, 0, 0]],
    ["min16int", "min16int", Int32Array, [-1, 2, 3, 4], [-1, 2, 0, 0, 3, 4, 0, 0]],
    ["bool", "bool", Uint32Array, [true, false, true, true], [1, 0, 0, 0, 1, 1, 0, 0]],
  ]) {
    const bytes = packMembers(matrixBlock(scalar, llvmName, Scalars.BYTES_PER_ELEMENT), { m: values });
    assert.deepEqual([...new Scalars(bytes.buffer)], expected, scalar);
  }
});

test("an element that is no struct takes a number or a list", () => {
  for (const [resource, Scalars, value, expected] of [
    [element("<4 x float>", "float4", 16), Float32Array, [1, 2, 3, 0.5], [1, 2, 3, 0.5]],
    [element("i32", undefined, 4), Int32Array, -7, [-7, 0, 0, 0]],
    [element("<2 x i64>", undefined, 16), BigInt64Array, new BigInt64Array([5n, -6n]), [5n, -6n]],
    [element("%class.matrix.float.2.2", "float2x2", 16), Float32Array, [[1, 2], [3, 4]], [1, 2, 3, 4]],
    [element("[2 x <3 x i16>]", "uint16_t3", 12), Uint16Array, [[1, 2, 3], [4, 5, 6]], [1, 2, 3, 4, 5, 6, 0, 0]],
  ]) {
    assert.deepEqual([...new Scalars(packMembers(resource, value).buffer)], expected, resource.type);
  }
});

test("values that do not fit are refused by name", () => {
  const colors = element("<4 x float>", "float4", 16);
  const narrow = matrixBlock("int16_t", "int16_t", 2);
  for (const [resource, values, message] of [
    [colors, { x: 1 }, /an element of Data is a float4, which cannot hold an object; give a number or a list/],
    [colors, [1, 2, 3, 4, 5], /holds 4 values, but got 5/],
    [colors, null, /cannot hold null/],
    [narrow, [1, 2], /C\[0\] takes an object with its members by name; it has m/],
    [narrow, { m: [65536] }, /C.m is a int16_t2x2, which cannot hold 65536/],
    [narrow, { m: [-32769] }, /cannot hold -32769/],
    [{ name: "Raw", kind: "ByteAddressBuffer" }, [1], /neither members nor an element type for the ByteAddressBuffer Raw/],
  ]) {
    assert.throws(() => packMembers(resource, values), { code: "usage", message });
  }
});

test("an inner list that is no whole row is refused", () => {
  const block = { name: "C", size: 28, members: [{ name: "v", type: "[2 x <3 x float>]", offset: 0, size: 28, dimensions: [2], stride: 16 }] };
  assert.deepEqual([...new Float32Array(packMembers(block, { v: [[1, 2, 3], [4, 5, 6]] }).buffer)], [1, 2, 3, 0, 4, 5, 6, 0]);
  assert.throws(() => packMembers(block, { v: [[1, 2], [3, 4]] }), { message: /C.v has rows of 3 values, but got a list of 2/ });
});

test("the inner lists of a column-major matrix are its columns", () => {
  const matrix = { rows: 2, columns: 3, rowMajor: false, stride: 16 };
  const block = { name: "C", size: 40, members: [{ name: "m", type: "[3 x <2 x float>]", offset: 0, size: 40, matrix }] };
  assert.deepEqual([...new Float32Array(packMembers(block, { m: [[1, 4], [2, 5], [3, 6]] }).buffer)], [1, 4, 0, 0, 2, 5, 0, 0, 3, 6, 0, 0]);
  const message = /C.m is stored by columns, so it takes columns of 2 values, but got a list of 3/;
  assert.throws(() => packMembers(block, { m: [[1, 2, 3], [4, 5, 6]] }), { message });
});

test("a typed buffer is packed only in the format that it declares", () => {
  const texels = (format) => ({ name: "Colors", kind: "Buffer", type: "<4 x float>", hlslType: "float4", size: 16, format });
  assert.equal(packMembers(texels("rgba32float"), [1, 0, 0, 1]).length, 16);
  for (const format of ["rgba8unorm", "rgba16float", "rg32float"]) {
    assert.throws(() => packMembers(texels(format), [1, 0, 0, 1]), { message: /which packMembers does not write/ });
  }
});
