// The playground's server, on a fresh build.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { after, test } from "node:test";
import { brotliDecompressSync } from "node:zlib";
import { scratch, wasmPath, writeFiles } from "../../test/support.js";
import { build } from "../build.js";
import { serve } from "../serve.js";

const site = join(writeFiles(scratch(), { "secret.txt": "secret", "site-old/secret.txt": "secret" }), "site");
await build(site, { wasm: wasmPath, brotli: 1 });
const server = await serve(site, 0);
after(() => server.close());
const wasm = readFileSync(wasmPath);

/** Unlike fetch, this sends the path as it is, and does not decode the reply. */
async function request(path, headers) {
  const [response] = await once(get(server.url, { path, headers }), "response");
  return { status: response.statusCode, headers: response.headers, body: await buffer(response) };
}

test("a client that accepts Brotli gets the module compressed", async () => {
  const { headers, body } = await request("/gpulower.wasm", { "Accept-Encoding": "gzip, deflate, br, zstd" });
  assert.deepEqual([headers["content-encoding"], headers["content-type"], headers.vary], ["br", "application/wasm", "Accept-Encoding"]);
  assert.ok(body.length < wasm.length / 3, `${body.length} bytes`);
  assert.ok(brotliDecompressSync(body).equals(wasm));
});

test("any other client gets it as it is", async () => {
  const { headers, body } = await request("/gpulower.wasm", { "Accept-Encoding": "gzip" });
  assert.deepEqual([headers["content-encoding"], headers["content-type"]], [undefined, "application/wasm"]);
  assert.ok(body.equals(wasm));
});

test("the page is the index, whatever range is asked for", async () => {
  const { status, body } = await request("/", { "Accept-Encoding": "br", Range: "bytes=5-2" });
  assert.deepEqual([status, String(body)], [200, readFileSync(join(site, "index.html"), "utf8")]);
});

test("no file outside the folder is served", async () => {
  const paths = ["/../secret.txt", "/%2e%2e/secret.txt", "/..%2fsecret.txt", "/clang/../../secret.txt", "/../site-old/secret.txt"];
  for (const path of [...paths, "/%00", "/%", join(site, "../secret.txt")]) assert.equal((await request(path)).status, 404, path);
});

test("it listens on loopback, and answers only to the names of that", async () => {
  assert.equal(new URL(server.url).hostname, "127.0.0.1");
  assert.equal((await request("/", { Host: "localhost:8000" })).status, 200);
  assert.equal((await request("/", { Host: "localhost.example.invalid" })).status, 403);
});

test("a port that is taken is passed over, unless it was asked for", async (t) => {
  const servers = [await serve(site), await serve(site)];
  t.after(() => Promise.all(servers.map(({ close }) => close())));
  const [first, second] = servers.map(({ url }) => Number(new URL(url).port));
  assert.ok(first >= 8000 && second > first, `${first}, ${second}`);
  await assert.rejects(serve(site, first), { code: "EADDRINUSE" });
});
