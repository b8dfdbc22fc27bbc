// What a user types is never lost, and what the page computes is shown truly.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { missing } from "../../test/browsers.js";
import { native, root, shader, shaderPath } from "../../test/support.js";
import { examples } from "../examples/index.js";
import { openPage, servePlayground } from "./page.js";

const tint = shader("tint.dx.ll");
const exampleAt = (name) => String(examples.findIndex(({ file }) => file.endsWith(name)));

describe("the playground", { skip: missing("chromium") }, () => {
  const site = servePlayground();
  const open = (t) => openPage(t, site.browser, site.url);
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
    await user.page.select("#examples", exampleAt("collatz.hlsl"));
    await user.page.select("[data-field=target]", "vulkan");
    await user.page.click("#more");
    await user.page.type("[data-field=flags]", "-DN=1");
    await user.page.click("#rename");
    await user.page.keyboard.type("steps.hlsl\n");
    await reload(user);
    assert.equal(await user.text("#shader-tab"), "steps.hlsl");
    assert.equal(await user.value("[data-field=flags]"), "-DN=1");
    assert.deepEqual((await shelf(user)).slice(0, 3), ["// mine", "; b, edited", "; a"]);
  });

  test("carries the draft of the first release over, and gives a second tab a copy", async (t) => {
    const user = await open(t);
    await user.page.evaluate(() => localStorage.setItem("gpulower.draft", JSON.stringify({ filename: "old.ll", language: "llvm", source: "; old", passes: [], job: "" })));
    await reload(user);
    assert.equal(await user.text("#shader .cm-content"), "; old");
    const other = await user.page.browserContext().newPage();
    await other.goto(site.url);
    await (await other.waitForSelector("#shader .cm-content ::-p-text(old)")).click();
    await other.keyboard.press("End");
    await other.keyboard.type("er");
    await other.close();
    await user.write("shader", "; new");
    await user.sees("#notice", "Another tab");
    assert.deepEqual(await shelf(user), ["; older", "; new"]);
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
    await user.sees("#shader .cm-content", "cbuffer Scene");
  });

  test("does not blame a newcomer's shader, and writes a job with its channels", async (t) => {
    const user = await open(t);
    await user.write("shader", "RWBuffer<float4> B;\n[numthreads(2, 1, 1)] void CSMain(uint i : SV_GroupIndex) { B[i] = B[i] * 2 + float4(10, 20, 30, 40); }");
    await user.settled();
    await user.page.click("#load-clang");
    await user.succeeds();
    await user.page.click("#results-tab");
    await user.page.click("#start-job");
    await user.succeeds();
    assert.match(await user.values(), /^12 24 36 48 20 32 44 56 /);
    assert.match(await user.text("#results"), /WebGPU gives the same bytes/);
    await user.write("shader", "Texture2D T;\n[numthreads(1, 1, 1)] void main() {}");
    await user.sees("#problems", "this page's clang lacks it");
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
    await user.page.select("#examples", exampleAt("sum.cl"));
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

  test("converts dropped DXIL, lists its fields and draws it", async (t) => {
    const user = await open(t);
    const path = join(root, "npm/playground/examples/ripple.dxil");
    await user.drop({ "ripple.dxil": readFileSync(path) });
    await user.sees("#shader-tab", "ripple");
    await user.page.select("[data-field=output]", "wgsl");
    await user.succeeds();
    assert.ok((await user.texts(".pass code")).includes("dxil-raise"));
    assert.deepEqual(await user.download("#download-binary", "ripple.wgsl"), native("-emit=wgsl", path));
    assert.deepEqual((await user.texts(".field-table td")).slice(10, 14), ["tint", "float3", "16", "12"]);

    const redAt = (x, y) => user.page.$eval("#canvas canvas", (canvas, x, y) => canvas.getContext("2d").getImageData(x, y, 1, 1).data[0], x, y);
    await user.page.click("#canvas-tab");
    await user.sees("#canvas", "Drawn over");
    // The stand-in texture's red is (256 + x) / 512 on a light square.
    assert.ok(Math.abs((await redAt(144, 144)) - (255 * 400) / 512) <= 2);
    await user.page.click('[aria-label="Ripple.tint 0"]', { count: 3 });
    await user.page.keyboard.type("0");
    await user.page.waitForFunction(() => document.querySelector("#canvas canvas").getContext("2d").getImageData(144, 144, 1, 1).data[0] === 0);

    await user.drop(Object.fromEntries(["mesh.vs.dxil", "mesh.ps.dxil"].map((name) => [name, readFileSync(shaderPath(name))])));
    await user.sees("#canvas", "with its vertex shader");
    assert.ok(Math.abs((await redAt(144, 144)) - (255 * 400) / 512) <= 2);
  });
});
