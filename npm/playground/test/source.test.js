// HLSL as it is typed, its jobs, and what the panes say of it.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { missing } from "../../test/browsers.js";
import { native, scratch, shaderPath, shell } from "../../test/support.js";
import { openPage, servePlayground } from "./page.js";

const kernel = (declarations, body) => `${declarations}\n[numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) { ${body} }`;

describe("the playground's HLSL", { skip: missing("chromium") }, () => {
  const site = servePlayground();
  const open = (t) => openPage(t, site.browser, site.url);

  async function writeJob(user) {
    await user.succeeds();
    await user.page.click("#job-tab");
    await user.page.click("#write-job");
    await user.succeeds();
    await user.page.click("#results-tab");
  }

  test("goes from typing to a downloaded DXIL file, with nothing else to download", async (t) => {
    const user = await open(t);
    await user.write("job", '\uFEFF{"resources": [{"name": "Out", "channels": 1, "count": 4}]}');
    await user.write("shader", "RWBuffer<uint> Out;\n[numthreads(4, 1, 1)]\n");
    await user.page.keyboard.type("void main(uint i : SV_GroupIndex) { Out[i] = max(i * i, 0) + oops; }");
    assert.equal(await user.settled(), "failed");
    assert.equal(await user.text("#shader .cm-lintRange-error"), "oops");
    assert.ok(await user.page.$("#download-binary:disabled"));

    await user.page.click("#problems .link");
    for (let i = 0; i < 4; i++) await user.press("Delete");
    await user.page.keyboard.type("BIAS");
    await user.page.type("[data-field=flags]", "-D BIAS=7");
    await user.page.select("[data-field=output]", "dxil");
    await user.succeeds();
    assert.equal(await user.values(), "7 8 11 16");
    assert.match(await user.text("#results"), /WebGPU gives the same bytes/);

    const directory = scratch();
    const [file, job] = [join(directory, "typed.dxil"), join(directory, "job.json")];
    writeFileSync(file, await user.download("#download-binary", "sunset.dxil"));
    writeFileSync(job, '{"resources": [{"name": "Out", "kind": "RWBuffer", "dx": {"register": 0}, "channels": 1, "count": 4}]}');
    assert.deepEqual(JSON.parse(native("run", file, job)).buffers.Out, ["07000000080000000b00000010000000"]);
    if (process.env.DXV) assert.match(shell(process.env.DXV, [file]), /Validation succeeded/);
    assert.deepEqual(user.requests.filter((url) => url.includes("clang")), []);
  });

  test("links the lines of the source, the WGSL and the IR", async (t) => {
    const user = await open(t);
    await user.write("shader", "float4 main(float x : X) : SV_Target {\n  float a = sqrt(x);\n  float b = cos(a);\n  return a * b;\n}");
    await user.succeeds();
    const marked = async (editor) => (await user.texts(`#${editor} .linked`)).join("\n");
    await user.page.click("#shader .cm-line:nth-child(3)");
    assert.match(await marked("wgsl"), /^ +let b = cos\(a\);$/);
    for (const pane of ["input", "output"]) {
      await user.page.click(`#${pane}-tab`);
      assert.match(await marked(pane), /^ +%b = call .*@llvm\.cos[^\n]*$/);
    }
    await user.page.click("#output .cm-line ::-p-text(%a)");
    assert.equal(await marked("shader"), "  float a = sqrt(x);");
    await user.page.click("#wgsl-tab");
    assert.match(await marked("wgsl"), /let a = sqrt/);
    await user.page.click("#wgsl .cm-line ::-p-text(cos)");
    assert.equal(await marked("shader"), "  float b = cos(a);");
  });

  test("includes the user's other files, and a link carries them", async (t) => {
    const user = await open(t);
    const job = '{"resources": [{"name": "Out", "count": 4}]}';
    await user.drop({ "lib.hlsli": "uint f(uint i) { return i + oops; }", "main.hlsl": kernel('#include "lib.hlsli"\nRWStructuredBuffer<uint> Out;', "Out[i] = f(i);"), "job.json": job });
    await user.sees("#problems", "lib.hlsli:1:29");
    await user.page.click("#problems .link");
    await user.write("shader", "uint f(uint i) { return i + 5; }");
    await user.succeeds();
    assert.equal(await user.text("#shader-tab"), "lib.hlsli");
    await user.page.click("#restore");
    await user.succeeds();
    assert.equal(await user.values(), "5 6 7 8");

    await user.page.click("#share");
    await user.page.waitForSelector("#link");
    const receiver = await openPage(t, site.browser, await user.value("#link"));
    assert.equal(await receiver.values(), "5 6 7 8");
    await receiver.page.click("#includes .link");
    await receiver.write("shader", "uint f(uint i) { return i * 2; }");
    await receiver.page.click("#restore");
    await receiver.succeeds();
    assert.equal(await receiver.values(), "0 2 4 6");
  });

  test("writes a job by members, shows results by field, and adds to the job", async (t) => {
    const user = await open(t);
    assert.ok(await user.page.$("#write-job:disabled"));
    assert.equal(await user.page.$("#start-job"), null);
    const declarations = "cbuffer C { uint count; float scale; }; struct S { int life; float2 at; }; RWStructuredBuffer<S> Items;";
    const body = "if (i < count) { Items[i].life = -5; Items[i].at *= scale; }";
    await user.write("shader", kernel(declarations, body));
    await writeJob(user);
    assert.match(await user.text("#job .cm-content"), /"members": \{"count": 1, "scale": 2\}/);
    assert.deepEqual((await user.texts(".buffer:first-of-type :is(th, td)")).slice(0, 9), ["index", "life", "at", "0", "-5", "4, 6", "1", "4", "5, 6"]);

    await user.write("job", '{"resources": [{"name": "C", "members": {"count": 4, "scale": 3}}, {"name": "Items", "members": [{}, {"at": [1, 2]}]}]}');
    await user.write("shader", kernel(`RWBuffer<float4> Added; ${declarations}`, `${body} Added[i] += count;`));
    assert.equal(await user.settled(), "failed");
    await user.page.click("#start-job");
    await user.succeeds();
    assert.match(await user.text("#results"), /same bytes/);
    const cells = (await user.texts(".buffer[open] td")).join(" ");
    for (const expected of ["0 5 6 7 8 1 9 10 11 12", "1 -5 3, 6"]) assert.ok(cells.includes(expected), cells);
  });

  test("lets floats round on WebGPU, but not differ", async (t) => {
    const user = await open(t);
    const body = "float x = S[i].x + 0.37; S[i].x = exp(x) + pow(x, 2.2); S[i].n = i; F[i] = i ? sin(F[i] * 1.1) : sqrt(-F[i]);";
    await user.write("shader", kernel("struct T { uint n; float x; }; RWStructuredBuffer<T> S; RWStructuredBuffer<float> F;", body));
    await writeJob(user);
    assert.match(await user.text("#results"), /WebGPU gives the same values, but for the rounding/);
    assert.equal(await user.page.$("#results mark"), null);
    await user.write("shader", kernel("RWStructuredBuffer<float> F;", "F[i] = WaveGetLaneCount() * 0.01;"));
    await user.sees("#results", "WebGPU differs in F");
    assert.equal((await user.texts("#results mark")).length, 4);
    const [, lanes] = /Waves have 32 lanes on the CPU, and (\d+) /.exec(await user.text("#results"));
    assert.equal(Math.round(100 * (await user.text("#results mark"))), Number(lanes));
  });

  test("runs on the CPU what WGSL cannot express", async (t) => {
    const user = await open(t);
    await user.write("shader", kernel("RWStructuredBuffer<double> D;", "if (i == 0) D[0] = D[1] / 3;"));
    assert.equal(await user.settled(), "failed");
    await user.page.click("#job-tab");
    await user.page.click("#write-job");
    await user.sees("#results", "Not run on WebGPU: WebGPU lacks double");
    assert.match(await user.values(), /^0.6666666666666666 2 3 /);
  });

  test("clamps a unorm texture on both devices", async (t) => {
    const user = await open(t);
    await user.write("shader", kernel("RWTexture2D<unorm float4> O;", "O[uint2(0, 0)] = float4(2, -1, 0.5, 1);"));
    await writeJob(user);
    assert.match(await user.text("#results"), /same bytes.*clamped to \[0, 1\]/);
    assert.match(await user.values(), /^1 0 0.5 1 0.3125 0.375 /);
  });

  test("says what the adapter lacks", async (t) => {
    const before = () => Object.defineProperty(GPUAdapter.prototype, "features", { get: () => new Set() });
    const user = await openPage(t, site.browser, site.url, { before });
    await user.page.type("[data-field=flags]", "-enable-16bit-types");
    await user.write("shader", kernel("RWStructuredBuffer<half> H;", "H[i] *= 2;"));
    await writeJob(user);
    assert.match(await user.text("#results"), /Not run on WebGPU: this browser's adapter lacks shader-f16/);
  });

  test("shows a buffer of matrices by their rows", async (t) => {
    const user = await open(t);
    const body = "M[i] = float2x3(1, 2, 3, 4, 5, 6); S[i] = float2x2(1, 2, 3, 4);";
    await user.write("shader", kernel("RWStructuredBuffer<float2x3> M; RWStructuredBuffer<float2x2> S;", body));
    await writeJob(user);
    for (const flags of ["", "-Zpr"]) {
      await user.page.type("[data-field=flags]", flags);
      await user.succeeds();
      assert.deepEqual(await user.texts(".buffer tbody tr:first-child td div div"), ["1, 2, 3", "4, 5, 6", "1, 2", "3, 4"], flags);
    }
  });

  test("says where an include is looked for, under a header of one row", async (t) => {
    const user = await open(t);
    const height = () => user.page.$eval("header", (header) => header.offsetHeight);
    const atFirst = await height();
    await user.drop({ "a shader with a long name.hlsl": '#include "lost.h"' });
    await user.sees("#problems", 'cannot find the file "lost.h" in My shaders');
    assert.equal(await height(), atFirst);
    assert.ok(atFirst < 60);
  });

  test("draws each block with its own packing", async (t) => {
    const user = await open(t);
    const declarations = `struct L { float3 a; }; struct S { double3 c2[2]; }; RWStructuredBuffer<S> B;
      cbuffer C { float2x2 m; row_major float2x3 r; L lights[2]; };`;
    await user.page.select("[data-field=output]", "dxil");
    await user.write("shader", kernel(declarations, "B[i].c2[1] = m[0][0] + r[0][0] + lights[i].a;"));
    await user.succeeds();
    const cells = await user.page.$$eval(".layout", (figures) => figures.map((figure) => [...figure.querySelectorAll(".cell")].map(({ title }) => title)));
    assert.deepEqual(cells.map((titles) => titles.map((title) => title.replace(/(:.*)?, (\d+) bytes at /, " $2@")).join()), [
      "m column 0 8@0,padding 8@8,m column 1 8@16,padding 8@24,r row 0 12@32,padding 4@44,r row 1 12@48,padding 4@60," +
        "lights[0].a 12@64,padding 4@76,lights[1].a 12@80,padding 4@92",
      "c2[0] 24@0,c2[0] 24@0,c2[1] 24@24,c2[1] 24@24",
    ]);
    assert.match(await user.text(".field-table"), /mcolumn_major float2x2.*rrow_major float2x3/);
  });

  test("takes its own pipeline by name, and says when a download has another order", async (t) => {
    const user = await open(t);
    await user.drop({ "mesh.ps.dxil": readFileSync(shaderPath("mesh.ps.dxil")) });
    await user.sees("#shader-tab", "mesh.ps");
    for (const pipeline of ["dxil", "dxil-to-spirv", "dxil-to-wgsl"]) {
      await user.page.select("#pipeline", pipeline);
      await user.succeeds();
      assert.equal(await user.page.$("#download-binary:disabled, #download-binary small"), null, pipeline);
    }
    assert.deepEqual(await user.download("#download-binary", "mesh.ps.wgsl"), native("-emit=wgsl", shaderPath("mesh.ps.dxil")));
    await user.page.click("#choose");
    await user.page.click("#pass-1-up");
    await user.succeeds();
    assert.match(await user.text("#problems"), /a download takes the whole pipeline dxil-to-wgsl in its own order/);

    await user.example("collatz.hlsl");
    await user.page.select("#pipeline", "hlsl-to-wgsl");
    await user.succeeds();
    assert.equal(await user.text("#problems"), "");
  });

  test("shows the refusal of an option beside it", async (t) => {
    const user = await open(t);
    await user.example("raytracing.ll");
    await user.page.click("#choose");
    await user.page.type("#pass-0-known-base", "99999999999");
    assert.equal(await user.settled(), "failed");
    assert.match(await user.text("#pass-0-problem"), /known-base must fit in 32 bits/);
  });
});
