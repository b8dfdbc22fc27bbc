// Runs the JavaScript and the Go of the README and the guides, in a project that has installed the package.

import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import * as vite from "vite";
import { needing, openDevice, read, submit, texture, upload } from "./device.js";
import { trackBlocks } from "./manual.js";
import { install, nativeEnv, pack, root, scratch, shader, shaderPath, shell, stage, writeFiles } from "./support.js";

const project = writeFiles(install(pack().tarball), { "mesh.hlsl": shader("mesh.hlsl") });
cpSync(join(root, "npm/test/fixtures/manual"), project, { recursive: true });
process.chdir(project);
const device = await openDevice();
const { take, left } = trackBlocks("js", "go");

const load = (file) => import(pathToFileURL(join(project, file)));

function runModule(name, code) {
  writeFiles(project, { [name]: code });
  return load(name);
}

/** Builds a module with a configuration of Vite, and imports the bundle. */
async function bundle(name, config, code) {
  writeFiles(project, { [`${name}.config.js`]: config, [`${name}.js`]: code });
  const build = { lib: { entry: `${name}.js`, formats: ["es"], fileName: name }, target: "esnext" };
  await vite.build({ root: project, configFile: `${name}.config.js`, logLevel: "error", build });
  return load(`dist/${name}.js`);
}

const compile = take("docs/guides/hlsl.md", "lower(");
test("the HLSL guide compiles a file with its include", async () => {
  const { binary, resources, includes } = await runModule("compile.js", `${compile}export { binary, resources, includes };`);
  assert.equal(Buffer.from(binary).readUInt32LE(), 0x07230203);
  assert.deepEqual([resources.map(({ name }) => name), includes], [["Settings"], ["include/quality.hlsli"]]);
});

const [makePipeline, bind, runJob] = ["link(", "packMembers(", "run(device"].map((text) => take("docs/guides/webgpu.md", text));
test("the WebGPU guide draws a lit texture, and runs a job", needing(device), async (t) => {
  const adapter = { requestDevice: (descriptor) => openDevice(() => descriptor) };
  Object.defineProperty(globalThis, "navigator", { value: { gpu: { requestAdapter: async () => adapter } }, configurable: true });
  t.mock.method(globalThis, "fetch", async (path) => new Response(readFileSync(path)));
  const code = `${makePipeline}export function bind(texture, pass) {\n${bind}}\n${runJob}export { buffers, device };`;
  const guide = await runModule("draw.js", code);

  const albedo = texture(guide.device, "rgba8unorm", [1, 1], new Uint8Array([250, 100, 50, 255]));
  const target = texture(guide.device, "bgra8unorm", [1, 1]);
  const triangle = [[-1, -1], [-1, 3], [3, -1]].flatMap(([x, y]) => [...[x, y, 0], ...[0, 1, 0], ...[0, 0]]);
  await submit(guide.device, (encoder) => {
    const pass = encoder.beginRenderPass({ colorAttachments: [{ view: target.createView(), loadOp: "clear", storeOp: "store" }] });
    guide.bind(albedo, pass);
    pass.setVertexBuffer(0, upload(guide.device, new Float32Array(triangle)));
    pass.draw(3);
    pass.end();
  });
  // The light is 0.2 + 0.8 * 0.6.
  assert.deepEqual(await read(guide.device, target, 4, Uint8Array), [34, 68, 170, 255]);
  assert.deepEqual(guide.buffers, { Data: [Buffer.from(new Float32Array([2, 4, 6, 8]).buffer).toString("hex")] });
});

const ofVite = ["gpulower()", "./mesh.hlsl", "byFile", "import lit", "writeDeclarations"].map((text) => take("docs/guides/vite.md", text));
const [plainConfig, usage, namedConfig, namedImports, declare] = ofVite;

test("the Vite guide imports a pipeline", needing(device), async () => {
  globalThis.device = device;
  const { pipeline, bytes } = await bundle("plain", plainConfig, `${usage}export { pipeline, bytes };`);
  assert.ok(pipeline instanceof globalThis.GPURenderPipeline);
  assert.deepEqual(new Float32Array(bytes.buffer), new Float32Array([0, 0.6, -0.8, 0.2]));
});

test("the Vite guide writes declarations before a build", async () => {
  writeFiles(project, { "vite.config.js": namedConfig });
  await runModule("declare.js", declare);
  assert.match(readFileSync("shaders/lit.d.hlsl.ts", "utf8"), /foggy/);
});

test("the Vite guide names the pipelines of a file", async () => {
  const { lit, foggy, shadow, blur } = await bundle("named", namedConfig, `${namedImports}export { lit, foggy, shadow, blur };`);
  assert.deepEqual([lit, foggy, shadow].map(({ vertex, pixel }) => [vertex.entries[0].name, pixel?.resources.length]), [
    ["Mesh", 0],
    ["Mesh", 1],
    ["Shadow", undefined],
  ]);
  assert.deepEqual(blur.resources.map(({ space, format }) => [space, format]), [[1, "rgba8unorm"]]);
});

const sandbox = take("README.md", "host.New");
test("the README's Go compiles an upload in the sandbox", () => {
  const program = readFileSync(join(root, "npm/test/fixtures/sandbox.go.txt"), "utf8").replace("\t// SNIPPET\n", () => sandbox);
  const folder = writeFiles(scratch(), { "main.go": program });
  // The command's tests have compiled the module into this folder already.
  const cache = join(nativeEnv.XDG_CACHE_HOME, "gpulower");
  assert.match(shell("go", ["run", "-trimpath", join(folder, "main.go"), cache, shaderPath("tint.hlsl")], stage), /@compute/);
});

test("no block is left out", () => assert.deepEqual([...left], []));
