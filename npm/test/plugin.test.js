// gpulower/rollup and gpulower/vite in real builds. What the two share is tested with Rollup.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import * as rollup from "rollup";
import * as vite8 from "vite";
import * as vite7 from "vite-7";
import { evaluate, sources, until } from "./plugin-support.js";
import { importStaged, scratch, shader, shaderPath, writeFiles } from "./support.js";

const { link } = await importStaged();
const { default: rollupPlugin } = await importStaged("plugin/rollup.js");
const { default: vitePlugin } = await importStaged("plugin/vite.js");

/** Each bundles main.js, and gives the code. */
const bundlers = {
  async Rollup(root, options, warnings) {
    process.chdir(root);
    const bundle = await rollup.rollup({ input: "main.js", plugins: [rollupPlugin(options)], onwarn: (log) => warnings.push(log) });
    return (await bundle.generate({})).output[0].code;
  },
  "Vite 7": (...given) => buildWith(vite7, ...given),
  "Vite 8": (...given) => buildWith(vite8, ...given),
};

const viteSettings = (root, options, build) => ({
  root,
  configFile: false,
  logLevel: "silent",
  plugins: [vitePlugin(options)],
  build: { lib: { entry: "main.js", formats: ["es"], fileName: "out" }, minify: false, ...build },
});

async function buildWith(vite, root, options, warnings) {
  const [{ output }] = await vite.build(viteSettings(root, options, { write: false, rollupOptions: { onwarn: (log) => warnings.push(log) } }));
  return output[0].code;
}

async function build(files, options, bundle = bundlers.Rollup) {
  const root = writeFiles(scratch(), files);
  const warnings = [];
  const code = await bundle(root, options, warnings);
  return { root, code, warnings, exports: await evaluate(code) };
}

const importing = (...specifiers) => specifiers.map((text, i) => `export { default as s${i} } from ${JSON.stringify(text)};`).join("\n");
const entriesOf = ({ vertex, pixel, compute }) => [vertex, pixel, compute].flatMap((stage) => stage?.entries[0].name ?? []).join(" ");
const dxil = { "mesh.vs.dxil": readFileSync(shaderPath("mesh.vs.dxil")), "mesh.ps.dxil": readFileSync(shaderPath("mesh.ps.dxil")) };

for (const [name, bundle] of Object.entries(bundlers)) {
  describe(name, () => {
    test("an import is what link gives, without this machine's paths", async () => {
      const files = { "main.js": importing("./it's `a`/lit.hlsl"), "it's `a`/lit.hlsl": "#include <mesh.hlsl>", "lib/mesh.hlsl": shader("mesh.hlsl") };
      const { root, code, exports } = await build(files, { hlsl: { includeDirs: ["lib"] } }, bundle);
      const linked = await link(shader("mesh.hlsl"), { emit: "wgsl", filename: "mesh.hlsl" });
      assert.deepEqual([exports.s0.vertex.wgsl, exports.s0.pixel.wgsl], [linked.vertex.wgsl, linked.pixel.wgsl]);
      assert.deepEqual(exports.s0.resources, linked.resources);
      assert.deepEqual(exports.s0.buffers.Light, linked.pixel.resources.find(({ name }) => name === "Light"));
      for (const text of [root, "sourceMap", "WebAssembly"]) assert.ok(!code.includes(text), text);
      assert.ok(existsSync(join(root, "it's `a`/lit.d.hlsl.ts")));
    });

    test("a query chooses entry points, defines and other files", async () => {
      const main = importing(
        "./a/b/many.hlsl?vertex=Plain&pixel=Red",
        "./a/b/many.hlsl?vertex=Shadow",
        "./a/b/many.hlsl?vertex=Plain&pixel=Red&define=RED=0.25+0.5&define=OPAQUE",
        "./a/b/many.hlsl?vertex=Plain&pixel=../../tint.hlsl:Tint",
        "./mesh.vs.dxil?pixel=./mesh.ps.dxil",
        "./mesh.ps.dxil",
      );
      const { root, exports } = await build({ "main.js": main, "a/b/many.hlsl": sources.many, "tint.hlsl": sources.tint("0.5"), ...dxil }, {}, bundle);
      const expected = ["Plain Red", "Shadow", "Plain Red", "Plain Tint", "vertex pixel", "pixel"];
      assert.deepEqual(Object.values(exports).map(entriesOf), expected);
      assert.match(exports.s2.pixel.wgsl, /\(0\.75f?, 0(\.0)?f?, 0(\.0)?f?, 1(\.0)?f?\)/);
      assert.doesNotMatch(exports.s0.pixel.wgsl, /0\.75/);
      assert.ok(!existsSync(join(root, "a/b/many.d.hlsl.ts")));
    });

    test("an error and a warning have the line of the HLSL, also with a byte-order mark and CRLF", async () => {
      const files = (body) => ({
        "main.js": importing("./lit.hlsl"),
        "lit.hlsl": '\ufeff#include "body.hlsli"\r\nfloat4 Lit() : SV_Target { return Body().xyzx; }\r\n',
        "body.hlsli": `\ufefffloat3 Body() {\r\n  /* é */ return ${body};\r\n}\r\n`,
      });
      const { root, warnings } = await build(files("float4(1, 2, 3, 4)"), {}, bundle);
      assert.equal(warnings.length, 1);
      assert.match(warnings[0].message, /truncat/);
      assert.deepEqual([warnings[0].loc.file, warnings[0].loc.line], [join(root, "body.hlsli"), 2]);

      const failure = await build(files("missing"), {}, bundle).then(assert.fail, (error) => error.errors?.[0] ?? error);
      assert.match(failure.message, /missing/);
      assert.match(failure.loc.file, /body\.hlsli$/);
      assert.deepEqual([failure.loc.line, failure.loc.column], [2, 17]);
      assert.match(failure.frame, /return missing;[^]*lit\.hlsl:1/);
    });

    if (name === "Rollup") return;

    test("?raw and ?url give the file", async () => {
      const { exports } = await build({ "main.js": importing("./many.hlsl?raw", "./many.hlsl?url"), "many.hlsl": sources.many }, {}, bundle);
      assert.equal(exports.s0, sources.many);
      assert.equal(await (await fetch(exports.s1)).text(), sources.many);
    });
  });
}

test("options hold for all files or for one, and a file exports pipelines by name", async () => {
  const exports = {
    default: { vertex: "Plain", pixel: "Red" },
    switch: { vertex: "Shadow" },
    tinted: { vertex: "Plain", pixel: "./tint.hlsl", defines: { TINT: "0.125" } },
  };
  const options = {
    hlsl: { defines: { RED: "0.25", TINT: "0.375" } },
    byFile: {
      "many.hlsl": { exports, hlsl: { defines: { OPAQUE: "1" } } },
      "./fill.hlsl": { storageFormats: { Target: "rgba8unorm" }, bindings: { map: { Target: { set: 2, binding: 7 } } }, declarations: false },
    },
  };
  const main = `export * as many from "./many.hlsl";\n${importing("./tint.hlsl", "./fill.hlsl")}`;
  const files = { "main.js": main, "many.hlsl": sources.many, "tint.hlsl": sources.tint("TINT"), "fill.hlsl": sources.fill };
  const { root, exports: { many, s0, s1 } } = await build(files, options);
  assert.deepEqual([many.default, many.switch, many.tinted].map(entriesOf), ["Plain Red", "Shadow", "Plain Tint"]);
  assert.match(many.default.pixel.wgsl, /\(0\.25f?, 0(\.0)?f?, 0(\.0)?f?, 1(\.0)?f?\)/);
  assert.match(many.tinted.pixel.wgsl, /0\.125/);
  assert.match(s0.pixel.wgsl, /0\.375/);
  assert.match(s1.compute.wgsl, /@group\(2\) @binding\(7\).*rgba8unorm/);
  assert.deepEqual(["many", "fill"].map((name) => existsSync(join(root, `${name}.d.hlsl.ts`))), [true, false]);
});

test("an export that is not imported stays out of the bundle", async () => {
  const byFile = { "many.hlsl": { exports: { lit: { vertex: "Plain", pixel: "Red" }, shadow: { vertex: "Shadow" } } } };
  const { code } = await build({ "main.js": 'export { shadow } from "./many.hlsl";', "many.hlsl": sources.many }, { byFile });
  assert.deepEqual([code.includes("@vertex"), code.includes("@fragment")], [true, false]);
});

test("a slip in the options or in a query is named", async () => {
  const slips = [
    ["./tint.hlsl?vertx=A", {}, /unknown key "vertx"/],
    ["./tint.hlsl?vertex=./gone.hlsl", {}, /there is no file .*gone\.hlsl/],
    ["./many.hlsl", {}, /Red, Green; choose with a query/],
    ["./tint.hlsl", { bindngs: {} }, /unknown option "bindngs"/],
    ["./tint.hlsl", { includeDirs: [] }, /belongs in "hlsl"/],
    ["./tint.hlsl", { hlsl: { includeDirs: "lib" } }, /"hlsl.includeDirs" must be an array/],
    ["./tint.hlsl", { emit: "spirv" }, /sets the option "emit" itself/],
    ["./tint.hlsl", { exports: {} }, /"exports" belongs to a file/],
    ["./tint.hlsl", { byFile: { "tnit.hlsl": {} } }, /names tnit\.hlsl, but there is no/],
    ["./tint.hlsl", { byFile: { "tint.hlsl": { exports: { "a-b": {} } } } }, /"a-b" .* is no name/],
    ["./tint.hlsl", { byFile: { "tint.hlsl": { exports: { a: { fragment: "Tint" } } } } }, /unknown option ".*exports\.a\.fragment"/],
  ];
  for (const [specifier, options, message] of slips) {
    await assert.rejects(build({ "main.js": importing(specifier), "tint.hlsl": sources.tint("1"), "many.hlsl": sources.many }, options), message);
  }
});

test("Rollup leaves ?raw to another plugin", async () => {
  const root = writeFiles(scratch(), { "main.js": importing("./many.hlsl?raw") });
  const raw = { resolveId: (id) => (id.endsWith("?raw") ? id : null), load: (id) => (id.endsWith("?raw") ? "export default 7" : null) };
  const bundle = await rollup.rollup({ input: join(root, "main.js"), plugins: [rollupPlugin(), raw] });
  assert.equal((await evaluate((await bundle.generate({})).output[0].code)).s0, 7);
});

const watchers = {
  Rollup: (root) => rollup.watch({ input: join(root, "main.js"), plugins: [rollupPlugin()], output: { file: join(root, "dist/out.mjs") } }),
  "Vite 7": (root) => vite7.build(viteSettings(root, {}, { watch: {} })),
  "Vite 8": (root) => vite8.build(viteSettings(root, {}, { watch: {} })),
};

for (const [name, watch] of Object.entries(watchers)) {
  test(`a watching build of ${name} follows an include that is missing, broken and then right`, async (t) => {
    const root = writeFiles(scratch(), { "main.js": importing("./tint.hlsl"), "tint.hlsl": `#include "value.hlsli"\n${sources.tint("Value")}` });
    const watcher = await watch(root);
    t.after(() => watcher.close());
    let outcome = "";
    watcher.on("event", ({ code, error }) => {
      if (code === "ERROR") outcome = error.message;
      if (code === "BUNDLE_END") outcome = readFileSync(join(root, "dist/out.mjs"), "utf8");
    });
    await until(() => outcome, /value\.hlsli/);
    for (const [value, expected] of [["nonsense", /nonsense/], ["0.125", /0\.125/], ["0.375", /0\.375/]]) {
      await until(() => outcome, expected, () => writeFiles(root, { "value.hlsli": `static const float Value = ${value};` }));
    }
  });
}
