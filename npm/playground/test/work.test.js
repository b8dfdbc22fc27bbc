// What a user types is never lost, and what the page computes is shown truly.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { missing } from "../../test/browsers.js";
import { shader } from "../../test/support.js";
import { openPage, servePlayground } from "./page.js";

const tint = shader("tint.dx.ll");

describe("the playground", { skip: missing("chromium") }, () => {
  const site = servePlayground();
  const open = (t, options) => openPage(t, site.browser, site.url, options);
  const reload = async (user) => (await user.page.reload(), user.settled());

  /** Opens each of the user's shaders, and gives its first line. */
  async function shelf(user) {
    const lines = [];
    for (const id of await user.page.$$eval("#shaders option:enabled", (options) => options.map(({ value }) => value))) {
      await user.page.select("#shaders", id);
      lines.push(await user.text("#shader .cm-line"));
    }
    return lines;
  }

  test("keeps every shader through files, examples, deletion and a reload", async (t) => {
    const user = await open(t);
    await user.write("shader", "// mine");
    for (const name of ["a", "b"]) {
      await user.drop({ [`${name}.ll`]: `; ${name}` });
      await user.sees("#shader-tab", `${name}.ll`);
    }
    await user.write("shader", "; b, edited");
    await user.page.click("#restore");
    await user.page.click("#delete");
    await user.page.click("#undelete");
    await user.example("collatz.hlsl");
    await user.page.type("[data-field=flags]", "-DN=1");
    await user.page.click("#rename");
    await user.page.keyboard.type("cancelled");
    await user.press("Escape");
    assert.equal(await user.text("#shader-tab"), "collatz.hlsl");
    await user.page.click("#rename");
    await user.page.keyboard.type("steps.hlsl\n");
    await user.sees("#shader-tab", "steps.hlsl");
    await reload(user);
    assert.equal(await user.text("#shader-tab"), "steps.hlsl");
    assert.equal(await user.value("[data-field=flags]"), "-DN=1");
    assert.deepEqual((await shelf(user)).slice(0, 3), ["// mine", "; a", "; b, edited"]);
  });

  test("opens the draft and the shaders of earlier releases", async (t) => {
    const user = await open(t);
    const kernel = "[[vk::binding(3)]] RWStructuredBuffer<half> B;\n[numthreads(2, 1, 1)] void CS(uint i : SV_GroupIndex) { B[i] = N + i; }";
    const job = '{"resources": [{"name": "B", "vk": {"binding": 3}, "format": "Float16", "count": 2}]}';
    const forClang = { filename: "k.hlsl", language: "hlsl", source: kernel, stage: "compute", entry: "main", job };
    const flags = "-fnative-half-type -fnative-int16-type -DN=4";
    const stored = {
      draft: { filename: "old.ll", language: "llvm", source: "; old", passes: [], job: "" },
      "shader.1-a": { ...forClang, flags, target: "vulkan", optimize: "-O0" },
      "shader.1-b": { ...forClang, flags, target: "vulkan", passes: ["spirv-logical-addressing"] },
      "shader.1-c": { ...forClang, flags, target: "directx", passes: ["dxil-cbuffer-access", "dxil-resource-access"] },
    };
    await user.page.evaluate((all) => all.forEach(([key, state]) => localStorage.setItem(`gpulower.${key}`, JSON.stringify(state))), Object.entries(stored));
    await reload(user);
    assert.equal(await user.text("#shader .cm-content"), "; old");
    for (const [id, format] of [["1-a", "SPIR-V"], ["1-b", "SPIR-V"], ["1-c", "DXIL"]]) {
      await user.page.select("#shaders", id);
      await user.succeeds();
      assert.equal(await user.values(), "4 5", id);
      assert.match(await user.text("#download-binary:enabled"), new RegExp(format));
    }
  });

  test("keeps two tabs in step through typing, renaming, deleting and a reload", async (t) => {
    const first = await open(t);
    await first.write("shader", "// old");
    const second = await open(t, { beside: first });
    const turnTo = (user) => user.page.bringToFront();
    await turnTo(first);
    await first.write("shader", "// newest");
    await turnTo(second);
    await second.page.click("#delete");
    await second.page.click("#undelete");
    assert.equal(await second.text("#shader .cm-content"), "// newest");

    await second.page.click("#rename");
    await second.page.keyboard.type("renamed.hlsl\n");
    await second.sees("#shader-tab", "renamed.hlsl");
    await second.page.click("#new");
    await turnTo(first);
    await first.sees("#shader-tab", "renamed.hlsl");
    await reload(first);
    assert.equal(await first.text("#shader-tab"), "renamed.hlsl");
    assert.deepEqual(await shelf(first), ["// newest", "cbuffer Frame {"]);
  });

  test("deletes one shader for a double click, and undoes every deletion", async (t) => {
    const user = await open(t);
    await user.drop({ "a.hlsl": "// a", "b.hlsl": "// b", "c.hlsl": "// c" });
    await user.sees("#shader-tab", "a.hlsl");
    await user.page.click("#delete", { count: 2 });
    assert.deepEqual(await shelf(user), ["// b", "// c"]);
    await user.page.click("#delete");
    await user.example("collatz.hlsl");
    for (let i = 0; i < 2; i++) await user.page.click("#undelete");
    assert.deepEqual(await shelf(user), ["// b", "// c", "// a"]);
    assert.ok(await user.page.$("#deleted[hidden]"));
  });

  test("says when the storage has not kept a shader, and keeps it once there is room", async (t) => {
    const user = await open(t);
    await user.write("shader", "// small");
    await user.page.evaluate(() => {
      for (let size = 1 << 23, count = 0; size > 0; ) {
        try {
          localStorage.setItem(`filler${count++}`, "x".repeat(size));
        } catch {
          size >>= 1;
        }
      }
    });
    await user.drop({ "more.hlsl": "// more" });
    await user.sees("#unsaved", "storage is full or blocked");
    assert.match(await user.text("#shaders"), /more.hlsl \(not saved\)/);
    assert.equal(String(await user.download("#unsaved button", "more.hlsl")), "// more");
    await user.page.select("#shaders", await user.value("#shaders option:nth-child(2)"));
    await user.page.click("#delete");
    assert.equal(await user.text("#unsaved"), "");
    await reload(user);
    assert.deepEqual(await shelf(user), ["// more"]);

    const before = () => Object.defineProperty(globalThis, "localStorage", { get: () => { throw new DOMException("", "SecurityError"); } });
    const blocked = await open(t, { before });
    await blocked.write("shader", "// mine");
    await blocked.sees("#unsaved", "Not saved");
  });

  test("keeps the undo history through a change of language, and drops a link that an edit outdates", async (t) => {
    const user = await open(t);
    await user.page.click("#share");
    await user.page.waitForSelector("#link");
    await user.write("shader", "; typed");
    assert.equal(await user.page.$("#link"), null);
    await user.page.select("[data-field=language]", "llvm");
    await user.page.focus("#shader .cm-content");
    await user.press("Control", "z");
    await user.sees("#shader .cm-content", "float3 Sky");
  });

  test("does not blame a newcomer's shader for the example's job, and writes one with its channels", async (t) => {
    const user = await open(t);
    await user.example("lights.hlsl");
    await user.write("shader", "RWBuffer<float4> B;\n[numthreads(2, 1, 1)] void CSMain(uint i : SV_GroupIndex) { B[i] = B[i] * 2 + float4(10, 20, 30, 40); }");
    await user.succeeds();
    await user.page.click("#results-tab");
    await user.page.click("#start-job");
    await user.succeeds();
    assert.match(await user.values(), /^12 24 36 48 20 32 44 56 /);
    assert.match(await user.text("#results"), /WebGPU gives the same bytes/);
  });

  test("lowers a pixel shader that was kept without its semantics", async (t) => {
    const user = await open(t);
    await user.drop({
      "red.ll": `target triple = "dxil-pc-shadermodel6.0-pixel"
declare void @llvm.dx.store.output.f32(i32, i32, i32, i8, i32, float)
define void @main() "hlsl.shader"="pixel" {
  call void @llvm.dx.store.output.f32(i32 4, i32 0, i32 0, i8 0, i32 poison, float 1.0)
  ret void
}`,
    });
    await user.sees("#shader-tab", "red.ll");
    await reload(user);
    await user.sees("body", "taken to be SV_Target0");
  });

  test("writes a job that a kernel can run", async (t) => {
    const user = await open(t);
    await user.example("sum.cl");
    await user.page.click("#job-tab");
    await user.page.focus("#job .cm-content");
    await user.press("Control", "a");
    await user.press("Delete");
    await user.page.click("#results-tab");
    await (await user.page.waitForSelector("#start-job")).click();
    await user.succeeds();
    assert.match(await user.text("#results"), /Ran the lowered IR/);
  });

  test("fails on a missed expectation", async (t) => {
    const user = await open(t);
    const job = { ...JSON.parse(shader("tint.job.json")), expect: [{ name: "Colors", format: "Float32", data: Array(16).fill(0) }] };
    await user.drop({ "tint.ll": tint, "job.json": JSON.stringify(job) });
    await user.sees("#problems", "should be 0");
    assert.equal(await user.settled(), "failed");
  });
});
