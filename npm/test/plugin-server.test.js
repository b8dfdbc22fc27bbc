// gpulower/vite in the development servers of Vite 7 and 8, with a page in Chromium.

import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import * as vite8 from "vite";
import * as vite7 from "vite-7";
import { launch, missing } from "./browsers.js";
import { sources, until } from "./plugin-support.js";
import { importStaged, scratch, writeFiles } from "./support.js";

const { default: gpulower } = await importStaged("plugin/vite.js");

const indexPage = '<!doctype html><link rel="icon" href="data:,"><script type="module" src="./main.js"></script>';
const showTint = 'import tint from "./tint.hlsl"; window.tint = tint; document.body.textContent = tint.pixel.wgsl;';
const includingTint = `#include "value.hlsli"\n${sources.tint("Value")}`;
const valueOf = (text) => `static const float Value = ${text};\n`;

let browser;
before(async () => (browser = missing("chromium") ? undefined : await launch("chromium")));
after(() => browser?.close());

for (const [name, vite] of Object.entries({ "Vite 7": vite7, "Vite 8": vite8 })) {
  describe(name, { skip: missing("chromium") }, () => {
    /** Serves the folder app of a new project, and opens its page. */
    async function open(t, files, options) {
      const project = writeFiles(scratch(), { "app/index.html": indexPage, ...files });
      const warnings = [];
      const customLogger = { ...vite.createLogger("silent"), warn: (text) => warnings.push(text) };
      const settings = { root: join(project, "app"), configFile: false, customLogger, server: { host: "127.0.0.1", port: 0 } };
      const server = await (await vite.createServer({ ...settings, plugins: [gpulower(options)] })).listen();
      const page = await browser.newPage();
      t.after(() => page.close().then(() => server.close()));
      const [origin] = server.resolvedUrls.local;
      await page.goto(origin);
      const read = () => document.querySelector("vite-error-overlay")?.shadowRoot.querySelector(".window").textContent ?? document.body.textContent;
      // A page that is reloading has no text.
      const shows = (pattern, edits = {}) => until(() => page.evaluate(read).catch(() => ""), pattern, () => writeFiles(project, edits));
      return { project, origin, page, warnings, shows };
    }

    test("the page follows an include outside the root that is missing, broken, right, hidden and deleted", async (t) => {
      const files = { "app/main.js": showTint, "app/tint.hlsl": includingTint, "lib/other.hlsli": "" };
      const { project, shows } = await open(t, files, { hlsl: { includeDirs: ["../lib"] } });
      await shows(/cannot find the file "value\.hlsli".*tint\.hlsl:1:/s);
      await shows(/nonsense.*lib\/value\.hlsli:2:27/s, { "lib/value.hlsli": `\n${valueOf("nonsense")}` });
      await shows(/@fragment.*0\.125/s, { "lib/value.hlsli": valueOf("0.125") });
      await shows(/@fragment.*0\.375/s, { "app/value.hlsli": valueOf("0.375") });
      rmSync(join(project, "app/value.hlsli"));
      await shows(/@fragment.*0\.125/s);
      await shows(/@fragment.*0\.625/s, { "app/tint.hlsl": sources.tint("0.625") });
    });

    test("an include is found in a folder that is made later", async (t) => {
      const files = { "app/main.js": showTint, "app/tint.hlsl": includingTint };
      const { shows } = await open(t, files, { hlsl: { includeDirs: ["../generated/hlsl"] } });
      await shows(/cannot find the file "value\.hlsli".*tint\.hlsl:1:/s);
      await shows(/@fragment.*0\.125/s, { "generated/hlsl/value.hlsli": valueOf("0.125") });
      await shows(/@fragment.*0\.375/s, { "generated/hlsl/value.hlsli": valueOf("0.375") });
    });

    test("a page that accepts a shader's updates keeps its state, also through an error", async (t) => {
      const main = `${showTint} import.meta.hot.accept("./tint.hlsl", (next) => next && (document.body.textContent = next.default.pixel.wgsl));`;
      const { page, shows } = await open(t, { "app/main.js": main, "app/tint.hlsl": includingTint, "app/value.hlsli": valueOf("0.125") });
      await shows(/0\.125/);
      await page.evaluate(() => (window.state = "kept"));
      await shows(/0\.375/, { "app/value.hlsli": valueOf("0.375") });
      await shows(/nonsense/, { "app/value.hlsli": valueOf("nonsense") });
      await shows(/@fragment.*0\.625/s, { "app/value.hlsli": valueOf("0.625") });
      assert.equal(await page.evaluate(() => window.state), "kept");
    });

    test("queries, ?raw and ?url work, the second file of a pipeline is watched, and warnings are logged", async (t) => {
      const main = `
        import pair from "./a/b/many.hlsl?vertex=Plain&pixel=../../tint.hlsl:Tint&define=TINT=0.25+0.5";
        import shadow from "./a/b/many.hlsl?vertex=Shadow";
        import raw from "./a/b/many.hlsl?raw";
        import url from "./a/b/many.hlsl?url";
        window.texts = [raw, await (await fetch(url)).text()];
        document.body.textContent = [shadow.vertex.entries[0].name, pair.vertex.entries[0].name, pair.pixel.wgsl].join(" ");`;
      const files = { "app/main.js": main, "app/a/b/many.hlsl": sources.many, "app/tint.hlsl": sources.tint("TINT") };
      const { page, warnings, shows } = await open(t, files);
      await shows(/^Shadow Plain .*0\.75/s);
      assert.deepEqual(await page.evaluate(() => window.texts), [sources.many, sources.many]);
      assert.deepEqual(warnings, []);
      await shows(/^Shadow Plain .*0\.125/s, { "app/tint.hlsl": `\n${sources.tint("0.125")}static float3 cut = float4(1, 2, 3, 4);` });
      assert.match(warnings[0], /truncat.*tint\.hlsl.*:3:/s);
    });

    test("a file outside server.fs.allow is not read", async (t) => {
      const files = { "app/main.js": showTint, "app/tint.hlsl": sources.tint("1"), "private/own.hlsl": "unpublished words" };
      const { project, origin } = await open(t, files);
      for (const path of [`@fs${project}/private/own.hlsl?import`, "tint.hlsl?import&vertex=../private/own.hlsl"]) {
        const text = await (await fetch(origin + path)).text();
        assert.match(text, /server\.fs\.allow|serving allow list/);
        assert.doesNotMatch(text, /unpublished/);
      }
    });
  });
}
