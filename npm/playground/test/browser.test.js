import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { missing } from "../../test/browsers.js";
import { native, shader, shaderPath } from "../../test/support.js";
import { examples } from "../examples/index.js";
import { openPage, servePlayground } from "./page.js";

// Made by version 0.1.0. Never replace it: links that people hold must keep opening.
const pinnedLink =
  "#v1.eJxtkU1qwzAQha8yPAgkoAbipFkYAr1BF11Goaj2xKiRJaGf0Mb4LL1FL5CLFcWBdtHdzPceb2akAUdt2KqeUaML1-_rFy-NgYBRtsuqK9yYcw-B6HJoSp9U6DhRCtobph1JRK_DebuRkLblo7ZMhbyeOFg2dHa6pafT3KdAqm1D9Krh-WpBM7-gQVqiWbY5cku7opNeV7QSVBUlJhf4RjaVoH8Siilwug2RdpQW4r4garQ6cJM-INC7lg1qbJeP5ZQ0Xda43ufEEHA-6V5fCnx4XkOAbQqfqNErXSK19TlF1CjenH4br2LkiHqPtmEcBN7dG2oMEl1w2UeJmvargyAJ4xplXvSF_zAVutyzTZNPlmyJmxJ4evBJGSTKL5X6biqexmWbCqvGw4jxB_-dlU4";

const tint = shader("tint.dx.ll");

/** What each example's job computes, worked out from its source. */
const expectedValues = {
  "lights.hlsl": "1.25 0.625 0.3125 1 0.5 0.25 0.125 1 2 1 0.5 1 0.25 0.125 0.0625 1",
  "tint.dx.ll": "4 2 1 4 5 3 2 5 6 4 3 6 7 5 4 7",
  "collatz.hlsl": "0 1 7 8 16 19 111 118",
  "push.hlsl": "18 19 20 21 22 23 0 0",
  "sum.cl": "5 50",
  "bindless.ll": "2 5 -6 8",
  "generic.ll": "42 -8",
};

describe("the playground", { skip: missing("chromium") }, () => {
  const site = servePlayground();
  const open = (t, fragment = "") => openPage(t, site.browser, site.url + fragment);

  test("lowers and runs every example, without clang", async (t) => {
    const user = await open(t);
    for (const [at, { title, job }] of examples.entries()) {
      await user.page.select("#examples", String(at));
      await user.succeeds();
      if (job) await user.page.click("#check");
      await user.succeeds();
      assert.deepEqual(await user.texts("#problems :is(.error, .warning)"), [], title);
      assert.doesNotMatch(await user.text("#canvas-message"), /Not drawn|without/, title);
      assert.ok(await user.page.$(".pass[open] .diff > :is(ins, del)"), title);
      if (!job) continue;
      assert.equal(await user.values(), expectedValues[await user.text("#shader-tab")], title);
      assert.match(await user.text("#results"), /results are the same after/, title);
    }
    assert.deepEqual(user.requests.filter((url) => url.includes("clang") || !(url.startsWith(site.url) || url.startsWith("data:"))), []);
  });

  test("moves no button when a lowering ends, at any width", async (t) => {
    const user = await open(t);
    // A button that moves under the pointer loses the click.
    const places = () =>
      user.page.evaluate(() => {
        const found = [];
        for (let width = 360; width <= 1600; width += 20) {
          document.body.style.width = `${width}px`;
          for (const button of document.querySelectorAll("#stop, #share, #check")) {
            const { x, y } = button.getBoundingClientRect();
            found.push(`${button.id} at ${x},${y} of ${width}`);
          }
        }
        return found;
      });
    const before = await places();
    // These give the download another format, no format, and a note.
    for (const name of ["push.hlsl", "bindless.ll", "generic.ll"]) {
      await user.example(name);
      assert.equal((await places()).find((place, i) => place !== before[i]), undefined, name);
    }
  });

  test("compiles OpenCL C with clang, once that is asked for", async (t) => {
    const user = await open(t);
    await user.example("sum.cl");
    await user.write("shader", "kernel void sum(global float *values, global float *totals, float scale) { totals[1] = oops; }");
    assert.equal(await user.settled(), "waiting");
    await user.page.click("#load-clang");
    assert.equal(await user.settled(), "failed");
    assert.equal(await user.text("#shader .cm-lintRange-error"), "oops");
    await user.page.type("[data-field=flags]", "-Doops=7");
    await user.succeeds();
    await user.page.click("#job-tab");
    await user.page.click("#write-job");
    await user.succeeds();
    assert.match((await user.texts(".buffer td")).join(" "), /\b0 1 7 3\b/);
  });

  test("shows names as text", async (t) => {
    const user = await open(t);
    const name = "<img src=x onerror=alert(1)>";
    const source = tint.replace('[7 x i8] c"Colors', `[${name.length + 1} x i8] c"${name}`).replaceAll("@Tint", `@"${name}"`);
    await user.drop({ [`${name}.ll`]: source, "job.json": shader("tint.job.json").replaceAll("Colors", name) });
    await user.sees("#shader-tab", name);
    await user.succeeds();
    for (const selector of ["#resources table", "#resources .layout", "#results", "#trace"]) assert.ok((await user.text(selector)).includes(name), selector);
    assert.equal(await user.page.$("img[onerror]"), null);
    await user.write("shader", `@a = global ptr @"${name}"`);
    assert.equal(await user.settled(), "failed");
    assert.ok((await user.text("#problems")).includes(name));
    assert.equal(await user.page.$("img[onerror]"), null);
  });

  test("restores a shared link in another profile", async (t) => {
    const sender = await open(t);
    await sender.drop({ "mine.ll": `; größe\n${tint}`, "job.json": shader("tint.job.json") });
    await sender.sees("#shader-tab", "mine.ll");
    await sender.page.click("#choose");
    for (const pass of ["igc-promote-stateless-to-bindless", "dce", "dxil-cbuffer-access"]) {
      await sender.page.select("#new-pass", pass);
      await sender.page.click("#add-pass");
    }
    await sender.page.select("#pass-0-trace", "full");
    await sender.page.click("#pass-2-up");
    await sender.page.click("#pass-2-remove");
    await sender.succeeds();
    await sender.page.click("#share");
    await sender.page.waitForSelector("#link");

    const receiver = await openPage(t, site.browser, await sender.value("#link"));
    await receiver.succeeds();
    assert.equal(await receiver.text("#shader-tab"), "mine.ll");
    assert.equal(await receiver.text("#shader .cm-line"), "; größe");
    assert.deepEqual(await receiver.texts("#chooser li code"), ["igc-promote-stateless-to-bindless", "dxil-cbuffer-access"]);
    assert.equal(await receiver.value("#pass-0-trace"), "full");
    assert.equal(await receiver.values(), expectedValues["tint.dx.ll"]);
  });

  test("opens a link of the first release, and loses no work to a link, damaged or not", async (t) => {
    const user = await open(t, pinnedLink);
    await user.succeeds();
    assert.equal(await user.text("#shader-tab"), "größe.ll");
    assert.deepEqual(await user.texts(".pass code"), ["dce"]);
    assert.equal(await user.values(), "42 0");

    await user.write("shader", "; my work");
    await user.page.goto(site.url + pinnedLink.slice(0, -9));
    await user.sees("#notice", "damaged or cut short");
    assert.equal(await user.text("#shader .cm-content"), "; my work");
    await user.page.reload();
    await user.settled();
    assert.match(await user.text("#notice"), /damaged or cut short/);
    assert.equal(await user.text("#shader .cm-content"), "; my work");

    await user.page.goto(site.url + pinnedLink);
    await user.sees("#shader .cm-content", "spir_kernel");
    await user.page.click("#restore");
    assert.equal(await user.text("#shader .cm-content"), "; my work");
  });

  test("opens dropped text, bitcode and DXIL, and downloads what the command writes", async (t) => {
    const user = await open(t);
    await user.drop({ "crlf.ll": `\uFEFF${shader("tint.vk.ll").replaceAll("\n", "\r\n")}` });
    await user.sees("#shader-tab", "crlf.ll");
    await user.succeeds();
    assert.deepEqual(await user.download("#download-binary", "crlf.spv"), native("-emit=spirv", shaderPath("tint.vk.ll")));
    assert.deepEqual(await user.download("#download-ir", "crlf.lowered.ll"), native("-signature=guess", shaderPath("tint.vk.ll")));

    const container = native("-emit=dxil", shaderPath("tint.dx.ll"));
    const bitcode = container.subarray(container.indexOf("BC\xC0\xDE", 0, "latin1"));
    const bitcodeSize = container.readUInt32LE(container.length - bitcode.length - 4);
    for (const [name, bytes] of [["container.dxil", container], ["module.bc", bitcode.subarray(0, bitcodeSize)]]) {
      await user.drop({ [name]: bytes, "job.json": shader("tint.job.json") });
      await user.sees("#shader-tab", name.split(".")[0]);
      await user.succeeds();
      assert.equal(await user.values(), expectedValues["tint.dx.ll"]);
    }

    await user.drop({ "cut.dxil": container.subarray(0, 100) });
    await user.sees("#notice", "Cannot open cut.dxil");
    assert.equal(await user.text("#shader-tab"), "module.ll");
  });

  test("marks errors in place, and shows the passes before one that fails", async (t) => {
    const user = await open(t);
    await user.page.select("[data-field=language]", "llvm");
    await user.write("shader", '@"größe€" = global ptr @missing');
    assert.equal(await user.settled(), "failed");
    assert.equal(await user.text("#shader .cm-lintRange-error"), "@missing");

    await user.drop({ "tint.ll": tint, "job.json": '{\n"grups": [1]}' });
    await user.sees("#problems", "<job>:2");
    await user.page.click("#problems .link");
    await user.page.waitForSelector("#job .cm-lintRange-error", { visible: true });

    await user.drop({ "bad.ll": tint.replace("%4 = load", "store <4 x float> %3, ptr addrspace(2) @Tint\n  %4 = load") });
    await user.sees("#trace", "failed");
    assert.ok((await user.texts(".pass summary code")).includes("dxil-finalize-linkage"));
    assert.equal(await user.text("#shader .cm-lintRange-error"), "store");
    assert.ok(await user.page.$("#download-ir:disabled"));
  });

  test("stops an endless run, and lets newer work overtake one", async (t) => {
    const user = await open(t);
    await user.example("collatz.hlsl");
    // Zero never reaches 1.
    await user.write("job", '{"resources": [{"name": "Numbers", "count": 8}]}');
    await user.sees("#status", "Running");
    await user.page.click("#stop");
    assert.equal(await user.settled(), "stopped");

    await user.press("Control", "Enter");
    await user.sees("#status", "Running");
    await user.example("lights.hlsl");
    await user.succeeds();
    assert.equal(await user.values(), expectedValues["lights.hlsl"]);
    assert.equal(await user.text("#problems"), "");
  });

  test("writes a job that runs", async (t) => {
    const user = await open(t);
    for (const name of ["tint.dx.ll", "tint.vk.ll"]) {
      await user.drop({ [name]: shader(name) });
      await user.sees("#shader-tab", name);
      await user.succeeds();
      await user.page.click("#results-tab");
      await user.page.click("#start-job");
      await user.succeeds();
      assert.match(await user.values(), /^6 9 14 21 11 18 27 38 7 /);
    }
  });

  test("works by keyboard, in the dark and in a narrow window", async (t) => {
    const user = await open(t);
    await user.example("lights.hlsl");
    await user.page.focus("#shader .cm-content");
    await user.press("Control", "Enter");
    await user.succeeds();
    assert.ok(await user.page.$("#shader .cm-content:focus"));
    await user.press("Tab");
    assert.equal(await user.text(":focus"), "Results");
    for (const selector of ["#results select", "#resources"]) {
      await user.page.click(`${selector.split(" ")[0]}-tab`);
      await user.page.focus(selector);
      await user.press("Control", "Enter");
      await user.succeeds();
      assert.ok(await user.page.$("#results select:focus, #results-tab:focus"), selector);
    }
    await user.press("ArrowLeft");
    await user.page.waitForSelector("#resources .layout", { visible: true });

    const background = () => user.page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    await user.page.emulateMediaFeatures([{ name: "prefers-color-scheme", value: "dark" }]);
    assert.equal(await background(), "rgb(20, 23, 28)");
    await user.page.select("#theme", "light");
    assert.equal(await background(), "rgb(255, 255, 255)");

    // The handle of the panes sets this width.
    await user.page.$eval("#inputs", (pane) => (pane.style.width = "900px"));
    await user.page.setViewport({ width: 390, height: 700 });
    await user.page.click("#trace-tab");
    const isCut = (element) => element.scrollWidth > element.clientWidth;
    for (const selector of ["html", ".pass[open] .about"]) assert.equal(await user.page.$eval(selector, isCut), false, selector);
  });
});
