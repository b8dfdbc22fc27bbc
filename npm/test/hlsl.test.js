import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { after, describe, test } from "node:test";
import { importStaged, native, shader, shaderPath } from "./support.js";

const gpulower = await importStaged();
const lowerer = await gpulower.createLowerer();
const worker = await gpulower.createWorkerLowerer();
after(() => worker.dispose());

const source = '#include "near.hlsli"\n#include "other.hlsli"\nfloat4 main() : SV_Target { return LEVEL; }\n';
const files = {
  "src/near.hlsli": "#include <far.hlsli>\n",
  "inc/far.hlsli": "#define LEVEL QUALITY\n",
  "src/other.hlsli": "#ifndef LEVEL\n#error the includes are out of order\n#endif\n",
};
const options = (hlsl, emit = "wgsl") => ({
  emit,
  filename: "src/a.hlsl",
  hlsl: { includeDirs: ["none", "inc"], defines: { QUALITY: "7" }, ...hlsl },
});
const expected = lowerer.lower(source, options({ files }));

for (const [name, api] of Object.entries({ "a lowerer": lowerer, "the shared instance": gpulower, "a worker": worker })) {
  const lower = async (...args) => api.lower(...args);
  const later = api === lowerer ? (value) => value : (value) => new Promise((resolve) => setTimeout(resolve, 1, value));

  describe(name, () => {
    test("compiles the mesh as the native command does", async () => {
      for (const [entry, profile] of Object.entries({ vertex: "vs_6_0", pixel: "ps_6_0" })) {
        for (const emit of ["dxil", "spirv", "wgsl", "ll"]) {
          const filename = shaderPath("mesh.hlsl");
          const { binary, wgsl, ir } = await lower(shader("mesh.hlsl"), { emit, filename, hlsl: { entry, profile } });
          assert.deepEqual(Buffer.from(binary ?? wgsl ?? ir), native(filename, "-T", profile, "-E", entry, `-emit=${emit}`));
        }
      }
    });

    test("takes includes from files and from the callback", async () => {
      assert.deepEqual(expected.includes, Object.keys(files));
      assert.deepEqual(await lower(source, options({ files, include: undefined })), expected);
      assert.deepEqual(await lower(source, options({ include: (path) => files[path] && Buffer.from(files[path]) })), expected);
      const asked = [];
      const include = (path) => {
        asked.push(path);
        return later(files[path]);
      };
      assert.deepEqual(await lower(source, options({ include, files: { "./src/near.hlsli": files["src/near.hlsli"] } })), expected);
      assert.deepEqual(asked.sort(), ["inc/far.hlsli", "none/far.hlsli", "src/other.hlsli"]);
      assert.match((await lower(source, options({ include }, "hlsl"))).hlsl, /return 7/);
    });

    test("runs a shader whose includes come from Node's readFile", async () => {
      const hlsl = { includeDirs: [shaderPath("gone"), shaderPath("")], include: api === lowerer ? readFileSync : readFile };
      const job = JSON.parse(shader("tint.job.json"));
      assert.deepEqual((await api.run("#include <tint.hlsl>\n", job, { hlsl })).buffers.Colors, job.expect[0].data);
    });

    test("gives an error its notes and the includes so far", async () => {
      await assert.rejects(lower(source, options({ include: (path) => later(files[path]), defines: {} })), (error) => {
        assert.deepEqual(error.includes, Object.keys(files));
        assert.ok(error.diagnostics.at(-1).notes.some(({ file, line }) => file === "inc/far.hlsli" && line === 1));
        assert.match(error.rendered, /\ninc\/far\.hlsli:1:\d+: note: /);
        return true;
      });
    });

    test("reports an include that fails, and the next call works", async () => {
      const offline = () => {
        throw new Error("offline");
      };
      for (const [include, message] of [
        [() => later(undefined), /^src\/a\.hlsl:1:\d+: error: cannot find the file "near.hlsli"/],
        [offline, /cannot read src\/near.hlsli: offline/],
        [async () => offline(), api === lowerer ? /a synchronous lowerer cannot wait/ : /cannot read src\/near.hlsli: offline/],
        [() => later(7), /must return a string, bytes or undefined/],
      ]) {
        await assert.rejects(lower(source, options({ include })), { code: "input", message });
      }
      assert.deepEqual(await lower(source, options({ files })), expected);
    });

    test("refuses bad options by name", async () => {
      for (const [bad, message] of [
        [{ entry: "main" }, /"entry" belongs in "hlsl"/],
        [{ profile: "ps_6_0" }, /"profile" belongs in "hlsl"/],
        [{ defines: {} }, /"defines" belongs in "hlsl"/],
        [{ hlsl: { entri: "main" } }, /unknown option "hlsl.entri"/],
        [{ hlsl: { defines: { A: 1 } } }, /"hlsl.defines.A" must be a string/],
        [{ hlsl: { include: "inc" } }, /"hlsl.include" must be a function/],
      ]) {
        await assert.rejects(lower(source, bad), { code: "usage", message });
      }
    });
  });
}

test("the callback cannot enter its own lowerer", () => {
  assert.throws(() => lowerer.lower(source, options({ include: () => lowerer.listPasses() })), /cannot call the lowerer/);
  assert.deepEqual(lowerer.lower(source, options({ files })), expected);
});

test("a worker's call can be aborted while it waits for a file", async () => {
  const controller = new AbortController();
  const include = async () => {
    controller.abort("enough");
    return "#error this is too late";
  };
  const aborted = worker.lower(source, { ...options({ include }), signal: controller.signal }).catch((reason) => reason);
  const next = worker.lower(source, options({ include: async (path) => files[path] }));
  assert.deepEqual(await Promise.all([aborted, next]), ["enough", expected]);
});
