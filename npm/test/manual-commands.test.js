// Runs the commands of the README and the guides, in a project that has installed the package.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { delimiter, extname, join } from "node:path";
import { createInterface } from "node:readline";
import { describe, test } from "node:test";
import { canvasPixels, launch, missing } from "./browsers.js";
import { commandsOf, runPages, trackBlocks } from "./manual.js";
import { findProgram, install, pack, root, scratch, shell, stage, wasmPath, writeFiles } from "./support.js";

const notRun = {
  "npm install github:gpulower/gpulower vite": "it needs the network; package.test.js installs from a local repository",
  "go get github.com/gpulower/gpulower": "it needs the network; package.test.js requires a local copy",
  "npm ci": "it needs the network",
  "scripts/test": "it runs this test",
};

const project = install(pack().tarball);
const bin = join(project, "node_modules/.bin");
const env = { ...process.env, PATH: bin + delimiter + process.env.PATH, NO_COLOR: "1", npm_config_offline: "true" };
symlinkSync(join(root, "node_modules/vite"), join(project, "node_modules/vite"));
symlinkSync("../vite/bin/vite.js", join(bin, "vite"));

const tools = { dxc: process.env.DXC, clang: findProgram("clang-22") };
for (const [name, path] of Object.entries(tools)) if (path) symlinkSync(path, join(bin, name));

const { take, left } = trackBlocks("hlsl", "html", "json", "c");
const shown = {
  resource: JSON.parse(take("docs/guides/bindings.md", '"kind"')),
  bindings: take("docs/guides/bindings.md", '"shift"'),
  header: take("docs/guides/bindings.md", "struct Light"),
};

// Each page's commands share a folder, which has the files that they name. Our examples stand in for the reader's shaders.
const folders = Object.fromEntries(runPages.map((page) => [page, join(project, page.replaceAll("/", "-"))]));
for (const [page, folder] of Object.entries(folders)) {
  // Vite would take the browser example for a part of the README's page.
  const filter = (path) => page !== "README.md" || !path.endsWith("examples/browser");
  cpSync(join(root, "examples"), join(folder, "examples"), { recursive: true, filter });
  cpSync(join(root, "examples/shaders"), folder, { recursive: true });
  // A folder is compiled without -E, which lit.hlsl needs.
  cpSync(join(root, "npm/test/fixtures/manual"), folder, { recursive: true, filter: (path) => !path.endsWith("lit.hlsl") });
}
mkdirSync(join(folders["README.md"], "npm"));
symlinkSync(join(stage, "npm/src"), join(folders["README.md"], "npm/src"));
writeFiles(folders["README.md"], { "shader.hlsl": take("README.md", "SV_Target"), "index.html": take("README.md", "<canvas>") });
writeFiles(folders["docs/guides/bindings.md"], { "bindings.json": shown.bindings });

const contents = { ".dxil": /^DXBC/, ".spv": /^.{2}#/s, ".wgsl": /@fragment/, ".json": /"resources"/, ".ll": /^target triple/m };

/** Runs a command that must print no warning, and checks the kind of each file that it is told to write. */
function run(command, cwd) {
  const outputs = [...command.matchAll(/ -(?:o |Fo |reflect=|outdir=)(\S+)/g)].map(([, path]) => join(cwd, path));
  for (const output of outputs) rmSync(output, { recursive: true, force: true });
  const { status, stdout, stderr } = spawnSync("sh", ["-c", command], { cwd, env, encoding: "utf8" });
  assert.deepEqual({ status, stderr }, { status: 0, stderr: "" });
  const files = outputs.flatMap((output) => (extname(output) ? output : readdirSync(output).map((name) => join(output, name))));
  assert.ok(files.length > 0 || stdout, "it gave nothing");
  for (const file of files) assert.match(readFileSync(file, "latin1"), contents[extname(file)], file);
  return stdout;
}

/** Starts a server that lasts as long as the test, and gives the address that it prints. */
async function start(t, command, cwd) {
  // npm does not pass a signal on, so the command gets a process group to end.
  const child = spawn("sh", ["-c", command], { cwd, env, detached: true, stdio: ["ignore", "pipe", "inherit"] });
  const closed = once(child, "close");
  t.after(() => {
    if (child.exitCode === null) process.kill(-child.pid);
    return closed;
  });
  let url;
  for await (const line of createInterface({ input: child.stdout })) {
    url = /http:\/\/127\.0\.0\.1:\d+\//.exec(line)?.[0];
    if (url) break;
  }
  child.stdout.resume();
  assert.ok(url, "it printed no address");
  return url;
}

async function openInVite(t, command, cwd) {
  const url = await start(t, `${command} --host 127.0.0.1 --port 0`, cwd);
  const browser = await launch("chromium");
  t.after(() => browser.close());
  const page = await browser.newPage();
  await page.evaluateOnNewDocument(() => {
    const { submit } = globalThis.GPUQueue.prototype;
    globalThis.GPUQueue.prototype.submit = function (commands) {
      submit.call(this, commands);
      this.onSubmittedWorkDone().then(() => (globalThis.hasDrawn = true));
    };
  });
  const failure = new Promise((_, reject) => page.once("pageerror", reject));
  await Promise.race([failure, page.goto(url).then(() => page.waitForFunction("globalThis.hasDrawn"))]);
  return page;
}

const reflected = (cwd, file, name) => JSON.parse(readFileSync(join(cwd, file), "utf8")).resources.find((each) => each.name === name);

/** The commands that need more than `run`, by the first pattern that matches. */
const special = [
  {
    pattern: /^npx vite$/,
    skip: missing("chromium"),
    async check(command, cwd, t) {
      const points = [[0, 0], [299, 0], [0, 149], [200, 50]];
      const pixels = await canvasPixels(await openInVite(t, command, cwd), points);
      points.forEach(([x, y], i) => {
        const expected = [(x + 0.5) / 300, (y + 0.5) / 150, 0.5];
        assert.ok(pixels[i].every((value, channel) => Math.abs(value - 255 * expected[channel]) <= 1), `${x}, ${y} is ${pixels[i]}`);
      });
    },
  },
  {
    pattern: /^npx vite examples/,
    // example.test.js checks its pixels.
    async check(command, cwd, t) {
      const url = await start(t, `${command} --host 127.0.0.1 --port 0`, cwd);
      assert.match(await (await fetch(`${url}shaders/blur.hlsl?import`)).text(), /@compute/);
    },
  },
  {
    pattern: /^npm run playground$/,
    async check(command, _, t) {
      const url = await start(t, `${command} -- --port 0 --out ${scratch()} --wasm ${wasmPath}`, root);
      const { status, headers } = await fetch(`${url}gpulower.wasm`, { method: "HEAD", headers: { "Accept-Encoding": "br" } });
      assert.deepEqual([status, headers.get("Content-Encoding")], [200, "br"]);
    },
  },
  {
    pattern: /^npm run playground:build /,
    check(command, cwd) {
      const site = join(cwd, "site");
      shell("sh", ["-c", `${command.replace("--out site", `--out ${site}`)} --brotli 1 --wasm ${wasmPath}`], root, env);
      assert.deepEqual(["index.html", "gpulower.wasm", "gpulower.wasm.br"].filter((file) => !existsSync(join(site, file))), []);
    },
  },
  { pattern: /^dxc /, skip: !tools.dxc && "DXC is not set", check: run },
  {
    pattern: /^clang /,
    skip: !tools.clang && !process.env.CI && "clang-22 is not installed",
    check(command, cwd) {
      const headers = join(cwd, "HEADERS");
      const archive = join(root, "npm/playground/node_modules/@yowasp/clang/gen/llvm-resources.tar");
      mkdirSync(headers);
      shell("tar", ["xf", archive, "--strip-components=1", "include/hlsl.h", "include/hlsl"], headers);
      run(command, cwd);
    },
  },
  {
    pattern: /-bindings=bindings\.json/,
    check(command, cwd) {
      run(command, cwd);
      const slots = ["Albedo", "Light", "Filter"].map((name) => reflected(cwd, "mesh.json", name));
      assert.deepEqual(slots.map(({ space, binding }) => [space, binding]), [[0, 10], [1, 0], [2, 0]]);
    },
  },
  {
    pattern: /-reflect=mesh\.json/,
    check(command, cwd) {
      run(command, cwd);
      const resource = reflected(cwd, "mesh.json", shown.resource.name);
      assert.deepEqual({ ...resource, ...shown.resource }, resource);
    },
  },
  { pattern: /header\.js/, check: (command, cwd) => assert.ok(run(command, cwd).includes(shown.header)) },
];

// The commands after those of a missing compiler take its output from the examples.
if (!tools.dxc) cpSync(join(root, "examples/shaders/mesh.ps.dxil"), join(folders["docs/guides/hlsl.md"], "shader.dxil"));
if (!tools.clang) cpSync(join(root, "examples/shaders/tint.dx.ll"), join(folders["docs/guides/hlsl.md"], "tint.ll"));

const done = new Set(Object.keys(notRun));
for (const page of runPages) {
  describe(page, () => {
    for (const command of commandsOf(page).filter((each) => !done.has(each))) {
      done.add(command);
      const { skip, check = run } = special.find(({ pattern }) => pattern.test(command)) ?? {};
      test(command, { skip }, async (t) => void (await check(command, folders[page], t)));
    }
  });
}

test("no block is left out, and no exception is out of date", () => {
  const commands = runPages.flatMap(commandsOf);
  assert.deepEqual([...left], []);
  assert.deepEqual(Object.keys(notRun).filter((command) => !commands.includes(command)), []);
  assert.deepEqual(special.filter(({ pattern }) => !commands.some((command) => pattern.test(command))), []);
});
