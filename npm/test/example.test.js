// examples/browser, with its own configuration, in a project that has installed the package.

import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import * as vite from "vite";
import { canvasPixels, launch, missing, serve } from "./browsers.js";
import { blurredColor, pixelOf, sharpColor, trace } from "./scene-reference.js";
import { install, pack, root } from "./support.js";

const project = install(pack().tarball);
const example = join(project, "example");
const declarations = ["blur", "lit", "shadow"].map((name) => `shaders/${name}.d.hlsl.ts`);
symlinkSync(join(root, "node_modules/vite"), join(project, "node_modules/vite"));
cpSync(join(root, "examples/browser"), example, { recursive: true });
for (const file of declarations) rmSync(join(example, file));
await vite.build({ root: example, base: "./", logLevel: "error" });

const firstSun = 120;
const litFloor = pixelOf([-0.4, 0, -1.5]);
const shadowedFloor = pixelOf([0.9, 0, -0.5]);

function assertNear(actual, expected, what, tolerance = 1.5) {
  const isNear = actual.every((value, i) => Math.abs(value - expected[i]) <= tolerance);
  assert.ok(isNear, `${what} is ${actual}, and should be ${expected.map(Math.round)}`);
}

test("the build has no wasm, no compiler and no path of this machine", () => {
  const files = readdirSync(join(example, "dist"), { recursive: true }).sort();
  assert.match(files.join(" "), /^assets assets\/index-[\w-]+\.js index\.html$/);
  const code = readFileSync(join(example, "dist", files[1]), "utf8");
  assert.ok(code.includes("@compute") && code.length < 100_000, `${code.length} bytes`);
  for (const text of ["WebAssembly", project, "common.hlsli"]) assert.ok(!code.includes(text), text);
});

test("the committed declarations are those that the build writes", () => {
  for (const file of declarations) {
    assert.equal(readFileSync(join(root, "examples/browser", file), "utf8"), readFileSync(join(example, file), "utf8"));
  }
});

describe("chromium", { skip: missing("chromium") }, () => {
  let browser, page, server;
  const complaints = [];
  before(async () => {
    browser = await launch("chromium");
    page = await browser.newPage();
    page.on("console", (message) => message.type() === "warn" && complaints.push(message.text()));
    server = await vite.createServer({ root: example, logLevel: "silent", server: { host: "127.0.0.1", port: 0 } });
    await server.listen();
  });
  after(() => Promise.all([browser?.close(), server?.close()]));

  async function drawn() {
    await page.waitForFunction(() => /drawn/i.test(document.querySelector("p")?.textContent));
    assert.match(await page.$eval("p", (element) => element.textContent), /^Drawn from HLSL/);
  }

  async function checkPixels(points, sun, tolerance) {
    const pixels = await canvasPixels(page, points);
    points.forEach((point, i) => assertNear(pixels[i], blurredColor(point, sun), `the pixel ${point}`, tolerance));
    return pixels;
  }

  describe("the built page", () => {
    before(async () => {
      // The page's styles are inline.
      await page.setBypassCSP(true);
      await page.goto(`${await serve(join(example, "dist"))}/index.html`);
      await drawn();
    });

    test("the floor is lit, and dark in a shadow", async () => {
      const seen = [litFloor, shadowedFloor].map((point) => trace(point, firstSun));
      assert.deepEqual(seen.map(({ layer, isShadowed }) => [layer, isShadowed]), [[0, false], [0, true]]);
      await checkPixels([litFloor, shadowedFloor], firstSun);
    });

    test("each object has its own layer of the array", async () => {
      const points = [litFloor, ...[[-1.9, 1.2, -0.3], [0.68, 0.8, 0.24], [2, 1, -0.9]].map(pixelOf)];
      assert.deepEqual(points.map((point) => trace(point, firstSun).layer), [0, 1, 2, 3]);
      await checkPixels(points, firstSun);
    });

    test("edges are blurred down and across, and stay sharp in focus", async () => {
      const crossing = ([x, y], [dx, dy]) => [-4, -2, 0, 2, 4].map((step) => [x + step * dx, y + step * dy]);
      const bottom = crossing(pixelOf([0.4, -0.3, -2.9]), [0, 1]);
      const side = crossing(pixelOf([3.5, -0.15, -2.9]), [1, 0]);
      for (const points of [bottom, side]) {
        // A rasterizer snaps an edge to a sixteenth of a pixel, which can move it past a row of samples.
        // That is a quarter of a contrast of 130, at the blur's greatest weight of 0.13, and the result is rounded.
        const pixels = await checkPixels(points, firstSun, 5);
        assert.ok(Math.abs(pixels[3][0] - sharpColor(points[3], firstSun)[0]) > 15, "without a blur this would pass too");
      }
      // The reference does not filter textures, which shows in the pixel that the edge itself crosses.
      const [x, y] = pixelOf([3.5, 0, -0.5]);
      const [inside, outside] = await checkPixels([[x - 2, y], [x + 1, y]], firstSun);
      assert.ok(inside[0] - outside[0] > 100, "there is no edge between them");
    });

    test("another frame moves the shadow, with no new bind group", async () => {
      const sun = 250;
      const points = [shadowedFloor, pixelOf([3.1, 0, -0.6])];
      assert.deepEqual(points.map((point) => [firstSun, sun].map((each) => trace(point, each).isShadowed)), [[true, false], [false, true]]);
      const made = await page.$eval(
        "input",
        async (slider, value) => {
          let count = 0;
          GPUDevice.prototype.createBindGroup = () => count++;
          slider.value = value;
          slider.dispatchEvent(new Event("input"));
          await new Promise(requestAnimationFrame);
          return count;
        },
        sun,
      );
      assert.equal(made, 0);
      await checkPixels(points, sun);
      assert.deepEqual(complaints, []);
    });
  });

  describe("the development server", () => {
    const include = join(example, "shaders/common.hlsli");
    const original = readFileSync(include, "utf8");
    const overlay = "vite-error-overlay";
    const editInclude = (text) => Promise.all([page.waitForNavigation(), writeFileSync(include, text)]);

    before(async () => {
      await page.goto(server.resolvedUrls.local[0]);
      await drawn();
    });

    test("an edit of an include reaches the page", async () => {
      await checkPixels([shadowedFloor], firstSun);
      await editInclude(original.replace("float3(0.2, 0.26, 0.4)", "float3(0, 0.26, 0)"));
      await drawn();
      const [pixel] = await canvasPixels(page, [shadowedFloor]);
      assertNear(pixel, [0, blurredColor(shadowedFloor, firstSun)[1], 0], "the shadow under a green sky");
    });

    test("an error shows in the overlay at its line, and clears again", async () => {
      const line = original.split("\n").findIndex((text) => text.includes("sincos(angle")) + 1;
      await editInclude(original.replace("sincos(angle", "sincos(angel"));
      await page.waitForSelector(overlay);
      const textOf = (part) => page.$eval(`${overlay} >>> ${part}`, (element) => element.textContent);
      assert.match(await textOf(".message-body"), /angel/);
      assert.equal(await textOf(".file"), `${include}:${line}:9`);
      assert.match(await textOf(".frame"), /sincos\(angel, s, c\);\n +\| {10}\^/);

      await editInclude(original);
      await drawn();
      assert.equal(await page.$(overlay), null);
      await checkPixels([shadowedFloor], firstSun);
    });
  });
});
