import assert from "node:assert/strict";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { promisify } from "node:util";
import * as esbuild from "esbuild";
import * as vite from "vite";
import * as vite7 from "vite-7";
import webpack from "webpack";
import { browserNames, canvasPixels, launch, missing, serve } from "./browsers.js";
import { endless, importStaged, install, native, nestedType, pack, root, shader, shaderPath, wasmPath } from "./support.js";

const project = install(pack().tarball);
const dx = shader("tint.dx.ll");
const cases = [
  [dx, "ll"],
  [dx, "dxil"],
  [shader("tint.vk.ll"), "spirv"],
];
const nativeBytes = (...flags) => cases.map(([, emit]) => [...native(...flags, `-emit=${emit}`, shaderPath(emit === "spirv" ? "tint.vk.ll" : "tint.dx.ll"))]);
const expected = nativeBytes();

/** Writes a page whose script puts the package, and the configuration that it needs, on window.app. */
function writePage(name, imports, configs = "") {
  const directory = join(project, name);
  mkdirSync(directory);
  writeFileSync(join(directory, "index.html"), '<!doctype html><link rel="icon" href="data:,"><script type="module" src="./main.js"></script>');
  writeFileSync(join(directory, "main.js"), `${imports}\nwindow.app = { gpulower, ${configs} };\n`);
  return directory;
}

const importByName = 'import * as gpulower from "gpulower";';

/** Each way of loading the package. It gives the path of its page. */
const builds = {
  "a plain script"() {
    writePage("plain", 'import * as gpulower from "../node_modules/gpulower/npm/src/index.js";');
    return "plain";
  },
  async Vite() {
    await vite.build({ root: writePage("vite", importByName), base: "./", logLevel: "error" });
    return "vite/dist";
  },
  async webpack() {
    const context = writePage("webpack", importByName);
    const stats = await promisify(webpack)({ mode: "production", context, entry: "./main.js", output: { path: join(context, "dist") }, performance: false });
    assert.ok(!stats.hasErrors() && !stats.hasWarnings(), stats.toString());
    cpSync(join(context, "index.html"), join(context, "dist/index.html"));
    return "webpack/dist";
  },
  async esbuild() {
    const imports = `${importByName} import wasm from "gpulower/gpulower.wasm";`;
    const directory = writePage("esbuild", imports, 'config: { wasm }, workerConfig: { wasm, worker: "./worker.js" }');
    const entryPoints = { main: "./main.js", worker: "gpulower/worker" };
    // The format iife would refuse a top-level await.
    await esbuild.build({ absWorkingDir: directory, entryPoints, bundle: true, format: "iife", loader: { ".wasm": "file" }, outdir: "dist", logLevel: "error" });
    cpSync(join(directory, "index.html"), join(directory, "dist/index.html"));
    return "esbuild/dist";
  },
};

const origin = await serve(project);
const pages = {};
for (const [name, build] of Object.entries(builds)) pages[name] = `${origin}/${await build()}/index.html`;

cpSync(wasmPath, join(project, "wrong-type.txt"));
// A nameless custom section of 2 MiB takes the module past the size that Chromium will instantiate synchronously.
writeFileSync(join(project, "large.wasm"), Buffer.concat([readFileSync(wasmPath), Buffer.from([0, 0x80, 0x80, 0x80, 1]), Buffer.alloc(2 << 20)]));
cpSync(join(root, "examples/shaders"), join(project, "examples/shaders"), { recursive: true });
cpSync(join(root, "npm/test/fixtures/dxil-page"), join(project, "examples/dxil"), { recursive: true });
await vite.build({ root: join(project, "examples/dxil"), base: "./", logLevel: "error", build: { assetsInlineLimit: 0 } });

test("Node and wazero give the bytes of native Go", async () => {
  const { lower } = await importStaged();
  const results = await Promise.all(cases.map(([input, emit]) => lower(input, { emit })));
  assert.deepEqual(results.map(({ binary, ir }) => [...(binary ?? Buffer.from(ir))]), expected);
  assert.deepEqual(nativeBytes("-engine=wasm"), expected);
});

/** Runs in the page. */
async function lowerOnBothThreads(cases) {
  const { gpulower, config, workerConfig } = window.app;
  const outputs = [];
  for (const lowerer of await Promise.all([gpulower.createLowerer(config), gpulower.createWorkerLowerer(workerConfig)])) {
    for (const [input, emit] of cases) {
      const { binary, ir } = await lowerer.lower(input, { emit });
      outputs.push([...(binary ?? new TextEncoder().encode(ir))]);
    }
    lowerer.dispose();
  }
  return JSON.stringify(outputs);
}

/** Runs in the page. */
async function compileFetchedMesh() {
  const { gpulower } = window.app;
  const include = async (path) => {
    const response = await fetch(path);
    return response.ok ? response.arrayBuffer() : undefined;
  };
  const options = { emit: "wgsl", hlsl: { entry: "vertex", includeDirs: ["/gone", "/examples/shaders"], include } };
  const lowerers = [gpulower, await gpulower.createWorkerLowerer()];
  return Promise.all(lowerers.map(async (lowerer) => (await lowerer.lower("#include <mesh.hlsl>\n", options)).wgsl));
}

for (const name of browserNames) {
  describe(name, { skip: missing(name) }, () => {
    let browser, page;
    before(async () => {
      browser = await launch(name);
      page = await browser.newPage();
    });
    after(() => browser?.close());

    async function checkPage(url) {
      await page.goto(url);
      await page.waitForFunction(() => window.app);
      assert.deepEqual(JSON.parse(await page.evaluate(lowerOnBothThreads, cases)), [...expected, ...expected]);
    }

    for (const [build, url] of Object.entries(pages)) test(`${build} gives the bytes of native Go`, () => checkPage(url));

    test("HLSL gets its includes from fetch, on the page and in a worker", async () => {
      await page.goto(pages["a plain script"]);
      await page.waitForFunction(() => window.app);
      const wgsl = String(native("-Evertex", "-emit=wgsl", shaderPath("mesh.hlsl")));
      assert.deepEqual(await page.evaluate(compileFetchedMesh), [wgsl, wgsl]);
    });

    async function withViteServer({ createServer }, optimizeDeps, visit) {
      const settings = { root: project, logLevel: "error", server: { host: "127.0.0.1", port: 0 } };
      const server = await createServer({ ...settings, optimizeDeps: { entries: "vite/index.html", force: true, ...optimizeDeps } });
      try {
        await visit(`${(await server.listen()).resolvedUrls.local[0]}vite/index.html`);
      } finally {
        // Vite's client would reload the page when the next server starts.
        await page.goto("about:blank");
        await server.close();
      }
    }

    test("so does Vite's development server", () => withViteServer(vite, {}, checkPage));

    test("under Vite 7's, the error gives the remedy, which works", async () => {
      await withViteServer(vite7, {}, (url) => assert.rejects(checkPage(url), /optimizeDeps: \{ exclude: \["gpulower"\] \}/));
      await withViteServer(vite7, { exclude: ["gpulower"] }, checkPage);
    });

    test("a wrong MIME type loads, and a missing file is named", async () => {
      await page.goto(pages["a plain script"]);
      const [count, ...errors] = await page.evaluate(() => {
        const { createLowerer, createWorkerLowerer } = window.app.gpulower;
        const starts = [createLowerer({ wasm: "/wrong-type.txt" }), createLowerer({ wasm: "/gone.wasm" }), createWorkerLowerer({ worker: "/gone.js" })];
        return Promise.all(starts.map((start) => start.then((lowerer) => lowerer.listPasses().length, String)));
      });
      assert.ok(count > 0, count);
      assert.match(errors[0], /cannot load gpulower.wasm from \/gone.wasm: status 404/);
      assert.match(errors[1], /worker failed/);
    });

    test("bad input, deep input, lack of memory and an abort harm no later call", async () => {
      await page.goto(pages["a plain script"]);
      const outcomes = await page.evaluate(
        async (dx, deep, endless) => {
          const { createLowerer, createWorkerLowerer } = window.app.gpulower;
          const config = { wasm: "/large.wasm", maxMemoryBytes: 48 << 20 };
          const [here, there] = await Promise.all([createLowerer(config), createWorkerLowerer(config)]);
          const outcome = async (call) => call().then(() => "ok", (error) => (error.name === "LowerError" ? error.code : error.name));
          const outcomes = [await outcome(() => there.run(endless, { groups: [1, 1, 1] }, { signal: AbortSignal.timeout(100) }))];
          for (const lowerer of [here, there]) {
            for (const input of ["nope", deep, new Uint8Array(50 << 20), dx]) {
              outcomes.push(await outcome(async () => lowerer.lower(input, { passes: ["verify"], limits: { nesting: 1000 } })));
            }
          }
          return outcomes.join(" ");
        },
        dx,
        nestedType(990),
        endless,
      );
      assert.equal(outcomes, "TimeoutError input ok limit ok input ok limit ok");
    });

    test("a page converts DXIL and draws its mesh, or says that it cannot", async () => {
      await page.goto(`${origin}/examples/dxil/dist/index.html`);
      await page.waitForFunction(() => /drawn/i.test(document.querySelector("p").textContent));
      const status = await page.$eval("p", (element) => element.textContent);
      if (name === "firefox" && status.includes("no WebGPU")) return;
      assert.equal(status, "Drawn from DXIL.");
      const pixels = (await canvasPixels(page, [[100, 50], [206, 100], [100, 206], [4, 4]])).flat();
      // The top, right and bottom faces, whose normals lean 45 degrees that way, and the background.
      const [top, right, bottom] = [1.4, 0.8, 0.2].map((dot) => 250 * (0.2 + (0.8 * dot) / Math.SQRT2));
      [top, 0, 0, 0, right, 0, 0, 0, bottom, 0, 0, 0].forEach((expected, i) => assert.ok(Math.abs(pixels[i] - expected) <= 1, String(pixels)));
    });
  });
}
