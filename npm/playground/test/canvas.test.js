// What the canvas draws, read from screenshots.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, test } from "node:test";
import { missing } from "../../test/browsers.js";
import { shaderPath } from "../../test/support.js";
import { openPage, servePlayground } from "./page.js";

const pixel = (body, declarations = "") => `${declarations}\nfloat4 main(float4 at : SV_Position) : SV_Target { ${body} }`;
const sampling = pixel("return Picture.Sample(Filter, 0.55);", "Texture2D Picture; SamplerState Filter;");
/** The stand-in texture at 0.55 of its size. */
const checker = [198, 198, 255];

describe("the canvas", { skip: missing("chromium") }, () => {
  const site = servePlayground();
  const open = (t, options) => openPage(t, site.browser, site.url, options);

  test("starts with a picture that fills its pane and moves", async (t) => {
    const user = await open(t, { moves: true });
    await user.shows([255, 242, 191], [0.5, 0.44]);
    const sizes = () => user.page.$$eval("#canvas, #canvas canvas", (both) => both.map((each) => [each.width ?? each.clientWidth, each.clientHeight]));
    const [pane, canvas] = await sizes();
    assert.deepEqual(canvas, pane);

    await user.write("shader", pixel("return float4(time > 1, at.x > iResolution.x * 0.6, length(g_Mouse - at.xy) < 30, 1);", "float time; float2 iResolution, g_Mouse;"));
    await user.shows([255, 255, 0], [0.65, 0.5]);
    await user.shows([255, 0, 0], [0.55, 0.5]);
    await user.page.hover("#canvas canvas");
    await user.shows([255, 0, 255]);
    await user.page.click("#stop");
    assert.equal(await user.text("#play"), "Play");
    await user.page.setViewport({ width: 1200, height: 800 });
    await user.page.click("#play");
    await user.page.waitForFunction((width) => document.querySelector("#canvas canvas").width < width, {}, pane[0]);
    await user.shows([255, 255, 0], [0.65, 0.8]);
  });

  test("draws the chosen entries of one file together, with one pipeline", async (t) => {
    const user = await open(t);
    await user.write(
      "shader",
      `float gain;
      float4 Left(float3 p : POSITION, out float shade : SHADE) : SV_Position { shade = 0.2; return float4(p.x * 0.5 - 0.5, p.yz, 1); }
      float4 Right(float3 p : POSITION, out float shade : SHADE) : SV_Position { shade = 0.6; return float4(p.x * 0.5 + 0.5, p.yz, 1); }
      float4 Red(float shade : SHADE) : SV_Target { return float4(shade * gain, 0, 0, 1); }
      float4 Green(float shade : SHADE) : SV_Target { return float4(0, shade * gain, 0, 1); }`,
    );
    await user.shows([51, 0, 0], [0.25, 0.5]);
    assert.deepEqual(await user.texts("#entries button"), ["Left vertex", "Right vertex", "Red pixel", "Green pixel"]);
    for (const entry of ["pixel Green", "vertex Right"]) {
      await user.page.click(`[id="entry ${entry}"]`);
      await user.succeeds();
    }
    await user.shows([0, 153, 0], [0.6, 0.8]);
    await user.shows([0, 0, 0], [0.25, 0.5]);
    assert.deepEqual(await user.texts("#entries [aria-pressed=true]"), ["Right vertex", "Green pixel"]);
    assert.match(await user.text("#wgsl"), /fn Right[^]*fn Green/);

    await user.page.evaluate(() => {
      for (const name of ["createRenderPipelineAsync", "createBindGroup"]) GPUDevice.prototype[name] = () => reportError(new Error(name));
    });
    await user.setValue("$Globals.gain 0", "0.5");
    await user.shows([0, 77, 0], [0.55, 0.8]);
  });

  test("shows a matrix by its rows, and keeps a value that is typed during a compile", async (t) => {
    const user = await open(t);
    await user.write("shader", pixel("return float4(a[0][1], b[0][1], a[1][0] + b[1][0], 1);", "float2x2 a; row_major float2x2 b;"));
    await user.succeeds();
    await user.setValue("$Globals.a[0][1]", "0.2");
    assert.match(await user.text('[aria-label="$Globals.b"]'), /row_major float2x2/);
    await user.page.focus('[aria-label="$Globals.b[0][1]"]');
    await user.page.evaluate(() => {
      document.querySelector("#run").click();
      const field = document.activeElement;
      field.value = "0.6";
      field.dispatchEvent(new Event("input"));
    });
    await user.succeeds();
    assert.equal(await user.value(":focus"), "0.6");
    await user.shows([51, 153, 0], [0.1, 0.5]);
  });

  test("takes a dropped image, for that shader alone", async (t) => {
    const user = await open(t);
    const png = await user.page.evaluate(async () => {
      const canvas = new OffscreenCanvas(3, 2);
      Object.assign(canvas.getContext("2d"), { fillStyle: "rgb(10, 200, 30)" }).fillRect(0, 0, 3, 2);
      return [...new Uint8Array(await (await canvas.convertToBlob()).arrayBuffer())];
    });
    await user.drop({ "green.png": png });
    await user.sees("#notice", "an image goes to a Texture2D");
    await user.write("shader", sampling);
    await user.shows(checker);
    await user.drop({ "green.png": png });
    await user.shows([10, 200, 30]);
    await user.drop({ "other.hlsl": sampling });
    await user.shows(checker);
  });

  test("ends a loop that never would, also after a reload", async (t) => {
    const user = await open(t);
    const stepping = (step) => pixel(`float sum = 0; for (float x = 0; x < 1; x += ${step}) sum += sin(at.x * 0) + 0.2; return sum;`);
    await user.write("shader", stepping("0"));
    await user.sees("#canvas-message", "a pixel ran its loops more than 100,000 times");
    await user.page.reload();
    await user.sees("#canvas-message", "may never end");
    await user.write("shader", stepping("0.5"));
    await user.shows([102, 102, 102]);
  });

  test("says so when one vertex reaches the bound on loops, and draws those that do not", async (t) => {
    const user = await open(t);
    const stepping = (step) => `cbuffer Values { float time; };
      float4 VS(float4 p : POSITION, uint id : SV_VertexID, out float sum : SUM) : SV_Position {
        sum = 0;
        for (float x = 0; x < 1; x += id == 5 ? ${step} : 0.5) sum += min(time, 0) + 0.2;
        return p;
      }
      float4 PS(float sum : SUM) : SV_Target { return sum; }`;
    await user.write("shader", stepping("0"));
    await user.sees("#canvas-message", "a vertex ran its loops more than 100,000 times");
    await user.write("shader", stepping("0.5"));
    await user.shows([102, 102, 102]);
  });

  test("stops a slow frame", async (t) => {
    const user = await open(t);
    await user.write("shader", pixel("float x = at.x; for (int i = 0; i < (at.y > 100 ? 90000 : 1); i++) x = sin(x) + at.y; return x;"));
    await user.sees("#status", "Drawing");
    await user.page.click("#stop");
    assert.equal(await user.settled(), "stopped");
    await user.write("shader", pixel("return float4(0, 1, 0, 1);"));
    await user.shows([0, 255, 0]);
  });

  test("marks the picture and the WGSL as out of date after a failure", async (t) => {
    const user = await open(t);
    const labels = () => user.page.$$eval("#wgsl, #canvas", (panes) => panes.map((pane) => getComputedStyle(pane, "::after").content));
    await user.write("shader", pixel("return oops;"));
    assert.equal(await user.settled(), "failed");
    assert.deepEqual(await labels(), ['"Out of date"', '"Out of date"']);
    await user.page.select("[data-field=output]", "spirv");
    await user.write("shader", pixel("return (float)((double)at.x / 3);"));
    await user.sees("#wgsl", "There is no WGSL: WebGPU lacks double");
    assert.ok(await user.page.$("#canvas canvas[hidden]"));
    await user.write("shader", pixel("return 1;"));
    await user.succeeds();
    assert.deepEqual(await labels(), ["none", "none"]);
  });

  test("asks again for a device that was refused or lost", async (t) => {
    const before = () => {
      const { requestDevice } = GPUAdapter.prototype;
      GPUAdapter.prototype.requestDevice = async function (descriptor) {
        if (!globalThis.isAllowed) throw new Error("not now");
        return (globalThis.device = await requestDevice.call(this, descriptor));
      };
    };
    const user = await open(t, { before });
    await user.sees("#canvas-message", "not now");
    await user.page.evaluate("isAllowed = true");
    await user.write("shader", pixel("return float4(0, 1, 0, 1);"));
    await user.shows([0, 255, 0]);
    await user.page.evaluate("device.destroy()");
    await user.sees("#canvas-message", "lost");
    await user.page.click("#play");
    await user.shows([0, 255, 0]);
  });

  test("keeps the names of DXIL whose text is edited", async (t) => {
    const user = await open(t);
    await user.drop(Object.fromEntries(["mesh.vs.dxil", "mesh.ps.dxil"].map((name) => [name, readFileSync(shaderPath(name))])));
    await user.sees("#shader-tab", "mesh.ps");
    await user.succeeds();
    const [lit] = await user.colors([[0.3, 0.55]]);
    await user.page.click("#shader .cm-line:nth-child(3)");
    await user.page.keyboard.type(" ");
    await user.succeeds();
    assert.deepEqual((await user.texts(".field-table td")).slice(0, 3), ["towardLight", "float3", "0"]);
    await user.shows(lit, [0.3, 0.55]);
    await user.setValue("Light.ambient 0", "0");
    await user.setValue("Light.towardLight 2", "1");
    await user.shows([0, 0, 0], [0.1, 0.55]);
    assert.notDeepEqual(lit, [0, 0, 0]);
  });
});
