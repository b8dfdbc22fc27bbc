import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before } from "node:test";
import { setTimeout } from "node:timers/promises";
import { canvasPixels, launch } from "../../test/browsers.js";
import { scratch, wasmPath } from "../../test/support.js";
import { build } from "../build.js";
import { examples } from "../examples/index.js";
import { serve } from "../serve.js";

const timeout = 60_000;

/** Builds and serves the page for the tests of one `describe`. The result gets its browser and URL before they run. */
export function servePlayground() {
  const site = {};
  before(async () => {
    const directory = scratch();
    await build(directory, { wasm: wasmPath, brotli: 1 });
    Object.assign(site, await serve(directory, 0), { browser: await launch("chromium") });
  });
  after(() => Promise.all([site.browser?.close(), site.close?.()]));
  return site;
}

/**
 * Opens the playground in a fresh profile, or `beside` a user's page, and fails the test on any error that the page does not catch.
 * Its pictures stand still, which leaves the processor to the test, unless it asks that they move.
 */
export async function openPage(t, browser, url, { moves = false, beside, before: prepare } = {}) {
  const downloads = scratch();
  const context = beside?.page.browserContext() ?? (await browser.createBrowserContext({ downloadBehavior: { policy: "allow", downloadPath: downloads } }));
  const page = await context.newPage();
  if (!moves) await page.emulateMediaFeatures([{ name: "prefers-reduced-motion", value: "reduce" }]);
  if (prepare) await page.evaluateOnNewDocument(prepare);
  const errors = [];
  const requests = [];
  page.on("pageerror", (error) => errors.push(error));
  page.on("request", (request) => requests.push(request.url()));
  t.after(async () => {
    if (!beside) await context.close();
    assert.deepEqual(errors, []);
  });
  page.setDefaultTimeout(timeout);
  await page.setViewport({ width: 1400, height: 860 });

  const user = {
    page,
    requests,
    text: (selector) => page.$eval(selector, (element) => element.textContent),
    texts: (selector) => page.$$eval(selector, (elements) => elements.map((element) => element.textContent)),
    value: (selector) => page.$eval(selector, (element) => element.value),
    sees: (selector, text) => page.waitForFunction((selector, text) => document.querySelector(selector)?.textContent.includes(text), {}, selector, text),

    /** Waits until no work is left, and gives the state that the status line shows. */
    async settled() {
      const state = await page.waitForFunction(() => document.querySelector("#status:not([data-state=busy])")?.dataset.state);
      return state.jsonValue();
    },

    async succeeds() {
      assert.equal(await user.settled(), "done", await user.text("#problems"));
    },

    async example(name) {
      await page.select("#examples", String(examples.findIndex(({ file }) => file.endsWith(name))));
      await user.settled();
    },

    /** Gives the colours of the canvas at fractions of its size. */
    async colors(places) {
      const { width, height } = await (await page.waitForSelector("#canvas canvas", { visible: true })).boundingBox();
      return canvasPixels(page, places.map(([x, y]) => [x * width, y * height]));
    },

    /** Waits until the canvas has a colour. */
    async shows(color, place = [0.5, 0.5]) {
      await user.succeeds();
      const isNear = (seen) => seen.every((value, i) => Math.abs(value - color[i]) <= 2);
      let [seen] = await user.colors([place]);
      for (const deadline = Date.now() + timeout / 4; !isNear(seen) && Date.now() < deadline; ) [seen] = await user.colors([place]);
      assert.ok(isNear(seen), `the canvas has ${seen} at ${place}, and should have ${color}`);
    },

    /** Types into a field under the canvas's Values. */
    async setValue(label, text) {
      await page.$eval("#canvas-values", (details) => (details.open = true));
      await page.click(`[aria-label="${label}"]`, { count: 3 });
      await page.keyboard.type(text);
    },

    async press(...keys) {
      for (const key of keys) await page.keyboard.down(key);
      for (const key of keys.toReversed()) await page.keyboard.up(key);
    },

    /** Replaces the text of the editor "shader" or "job". */
    async write(editor, text) {
      await page.click(`#${editor}-tab`);
      await page.focus(`#${editor} .cm-content`);
      await user.press("Control", "a");
      await page.keyboard.sendCharacter(text);
      await user.sees(`#${editor} .cm-content`, text.trim().split("\n").at(-1));
    },

    /** Drops files, given as { name: text or bytes }. */
    drop: (files) =>
      page.evaluate(
        (entries) => {
          const dataTransfer = new DataTransfer();
          for (const [name, bytes] of entries) dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
          document.querySelector("#shader .cm-content").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
        },
        Object.entries(files).map(([name, content]) => [name, [...Buffer.from(content)]]),
      ),

    async download(button, filename) {
      await page.click(button);
      const path = join(downloads, filename);
      for (const deadline = Date.now() + timeout; !existsSync(path) && Date.now() < deadline; ) await setTimeout(50);
      return readFileSync(path);
    },

    /** The values of the first buffer under Results. */
    async values() {
      await page.waitForSelector(".buffer td");
      return (await user.texts(".buffer:first-of-type td:not(:first-child)")).join(" ");
    },
  };
  await page.goto(url);
  await user.settled();
  return user;
}
