import assert from "node:assert/strict";
import { test } from "node:test";
import { deflateSync } from "node:zlib";
import { Strips } from "../src/canvas/strips.js";
import { diffLines, foldLines } from "../src/diff.js";
import { parseFlags } from "../src/flags.js";
import { layOut } from "../src/layout.js";
import { fromFragment, toFragment } from "../src/link.js";
import { blank } from "../src/state.js";
import { areClose, readValues } from "../src/values.js";

const fragmentOf = (value) => `#v1.${deflateSync(JSON.stringify(value)).toString("base64url")}`;

test("a link keeps every field", async () => {
  const state = { ...blank, language: "hlsl", source: "// 🙂\r\n\0", files: { "a.h": "b" }, optimize: "-O0", passes: ["a<b=c;d>"], job: "{" };
  assert.deepEqual(await fromFragment(await toFragment(state)), state);
  assert.deepEqual(await fromFragment(fragmentOf({ version: 2, source: "x", later: 1 })), { ...blank, source: "x" });
});

test("a link of format 1 keeps what it meant to clang", async () => {
  const old = { language: "hlsl", source: "x", target: "vulkan", flags: "-fnative-half-type  -fnative-int16-type -std=hlsl2018 -DN=4 -fodd" };
  const { model, stage, entry, output, flags } = await fromFragment(fragmentOf(old));
  assert.deepEqual([model, stage, entry, output], ["6.5", "compute", "main", "spirv"]);
  const { options, diagnostics } = parseFlags(flags);
  assert.deepEqual(options, { enable16BitTypes: true, version: "2018", defines: { N: "4" } });
  assert.match(diagnostics[0].message, /^ignoring -fodd;/);
});

test("a bad link says what is wrong with it", async () => {
  const good = await toFragment({ ...blank, source: "x" });
  for (const [fragment, message] of [
    ["#top", /not a playground link/],
    [good.replace("v2", "v3"), /format 3, from a newer release/],
    [good.slice(0, -6), /damaged/],
    [`${good.slice(0, 40)}${good[40] === "A" ? "B" : "A"}${good.slice(41)}`, /damaged/],
    [`${good}%`, /damaged/],
    [fragmentOf({ source: " ".repeat(17 << 20) }), /damaged/],
    [fragmentOf(null), /no shader/],
    [fragmentOf({ source: "", passes: [1] }), /"passes" is not valid/],
    [fragmentOf({ source: "", files: { a: 1 } }), /"files" is not valid/],
    [fragmentOf({ source: "", optimize: "-load" }), /"optimize" is not valid/],
  ]) {
    await assert.rejects(fromFragment(fragment), message);
  }
});

function draw(kind, size, ...members) {
  const { rows, padding } = layOut({ kind, size, members: members.map(([name, type, offset, size, length, stride]) => ({ name, type, offset, size, ...(length && { dimensions: [length], stride }) })) });
  return [padding, ...rows.map(({ offset, repeats, cells }) => `${offset}${repeats > 1 ? `*${repeats}` : ""} ${cells.map(({ piece, width }) => `${piece.name}:${width}`).join(" ")}`)];
}

test("a cbuffer pads each array element but the last", () => {
  const rows = draw("ConstantBuffer", 64, ["d", "<3 x double>", 0, 24], ["a", "[2 x <2 x float>]", 32, 24, 2, 16], ["h", "half", 62, 2]);
  assert.deepEqual(rows, [22, "0 d:16", "16 d:8 padding:8", "32 a[0]:8 padding:8", "48 a[1]:8 padding:6 h:2"]);
});

test("push constants pack arrays tightly", () => {
  assert.deepEqual(draw("PushConstant", 20, ["", "half", 0, 2], ["", "[2 x <2 x float>]", 4, 16, 2, 8]), [2, "0 +0:2 padding:2 +4[0]:8 +4[1]:4", "16 +4[1]:4"]);
});

test("a long array takes three rows", () => {
  const rows = draw("ConstantBuffer", 65524, ["a", "[4096 x float]", 0, 65524, 4096, 16]);
  assert.deepEqual(rows, [4095 * 12, "0 a[0]:4 padding:12", "16*4094 a[1…4094]:16", "65520 a[4095]:4 padding:12"]);
});

test("values are spelled as a job would spell them", () => {
  for (const [hex, format, want] of [
    ["cdcccc3d000000800000c07f000080ff", "Float32", "0.1 -0 nan -inf"],
    ["003c00c10100007c", "Float16", "1 -2.5 5.960464477539063e-8 inf"],
    ["9a9999999999b93f", "Float64", "0.1"],
    ["ffffffffffffffff", "UInt64", "18446744073709551615"],
    ["feff0200ab", "Int16", "-2 2 0xab"],
    ["78563412", "Hex32", "0x12345678"],
    ["01000000", "Bool", "1"],
    ["", "UInt8", ""],
  ]) {
    assert.equal(readValues(hex, format).join(" "), want);
  }
});

test("floats are close by their size, and other values only when equal", () => {
  for (const [a, b, format, want] of [
    ["1000", "1000.1", "Float32", true],
    ["0", "0.0004", "Float32", true],
    ["1", "1.01", "Float32", false],
    ["nan", "nan", "Float32", true],
    ["nan", "1", "Float32", false],
    ["inf", "-inf", "Float32", false],
    ["100000", "100001", "UInt32", false],
  ]) {
    assert.equal(areClose(a, b, format), want, `${a} and ${b}`);
  }
});

test("a diff can look past renumbering, unless that is all there is", () => {
  const kinds = (...args) => diffLines(...args).map(({ kind }) => kind[0]).join("");
  assert.equal(kinds("%0 = a\n%1 = b\nret %1", "%0 = b\nret %0", true), "rss");
  assert.equal(kinds("%0 = a\n%1 = b\nret %1", "%0 = b\nret %0", false), "rrraa");
  assert.equal(kinds("%0 = a\nret %1", "%0 = a\nret %0", true), "sra");
});

test("a diff marks the changed word, and folds what is far from it", () => {
  const around = (line) => `a\nb\nc\nd\n${line}\ne`;
  const lines = diffLines(around("@g = private global i32 0"), around("@g = internal global i32 0"), true);
  assert.deepEqual(lines.filter(({ edit }) => edit).map(({ text, edit }) => text.slice(...edit)), ["private", "internal"]);
  assert.deepEqual(foldLines(lines).map(({ folded, lines }) => [folded, lines.length]), [[true, 2], [false, 5]]);
});

/** Draws a frame of 401 rows, given the milliseconds of each. It gives the time of each batch. */
async function batchesOf(strips, costOf) {
  const [drawn, times] = [[], []];
  await strips.cover(401, async (spans) => {
    const rows = spans.flatMap(({ top, rows }) => Array.from({ length: rows }, (_, i) => top + i));
    drawn.push(...rows);
    times.push(rows.reduce((sum, row) => sum + costOf(row), 2));
    return times.at(-1);
  });
  assert.deepEqual(drawn.sort((a, b) => a - b), [...Array(401).keys()]);
  return times;
}

test("no batch of strips takes long, wherever the slow rows lie", async () => {
  for (const isSlow of [() => true, (row) => row > 120, (row) => row < 120, (row) => row > 360, (row) => row > 200 && row < 230, (row) => row % 4 > 1]) {
    const strips = new Strips();
    for (let frame = 0; frame < 3; frame++) {
      const longest = Math.max(...(await batchesOf(strips, (row) => (isSlow(row) ? 200 : 0))));
      assert.ok(longest < 2500, `${isSlow} takes ${longest} ms at once`);
    }
  }
});

test("cheap frames take two batches, and a slow one after them is noticed", async () => {
  const strips = new Strips();
  for (let frame = 0; frame < 2; frame++) await batchesOf(strips, () => 0);
  assert.equal((await batchesOf(strips, () => 0)).length, 2);
  assert.ok(Math.max(...(await batchesOf(strips, (row) => (row > 120 ? 200 : 0)))) < 2500);
});
