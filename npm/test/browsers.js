import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import puppeteer from "puppeteer-core";
import { findProgram } from "./support.js";

// Both browsers are kept off the network.
const settings = {
  chromium: {
    browser: "chrome",
    executablePath: process.env.CHROMIUM ?? findProgram("chromium", "chromium-browser", "google-chrome"),
    args: [
      ...["--enable-unsafe-webgpu", "--enable-unsafe-swiftshader", "--use-webgpu-adapter=swiftshader", "--use-angle=swiftshader", "--enable-features=Vulkan", "--use-vulkan=swiftshader"],
      ...["--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync"],
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
      ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
    ],
  },
  firefox: {
    browser: "firefox",
    executablePath: process.env.FIREFOX ?? findProgram("firefox-esr", "firefox"),
    extraPrefsFirefox: {
      "app.normandy.enabled": false,
      "app.update.enabled": false,
      "browser.region.network.url": "",
      "browser.safebrowsing.update.enabled": false,
      "datareporting.healthreport.uploadEnabled": false,
      "dom.push.connection.enabled": false,
      "extensions.systemAddon.update.enabled": false,
      "media.gmp-manager.updateEnabled": false,
      "network.captive-portal-service.enabled": false,
      "network.connectivity-service.enabled": false,
      "network.dns.disabled": true,
      "network.proxy.type": 0,
      "network.trr.mode": 5,
      "services.settings.server": "data:,#remote-settings-dummy/v1",
    },
  },
};

export const browserNames = Object.keys(settings);

/** Says why a browser's tests are skipped, if they are. In CI a missing browser fails instead. */
export const missing = (name) => !settings[name].executablePath && !process.env.CI && `${name} is not installed`;

export const launch = (name) => puppeteer.launch({ headless: true, ...settings[name] });

/** Gives the red, green and blue of the page's canvas at each [x, y]. A canvas of WebGPU reads as blank once it has been shown. */
export async function canvasPixels(page, points) {
  const screenshot = await (await page.$("canvas")).screenshot({ encoding: "base64" });
  async function read(base64, points) {
    const image = await createImageBitmap(new Blob([Uint8Array.from(atob(base64), (character) => character.charCodeAt(0))]));
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d", { willReadFrequently: true });
    context.drawImage(image, 0, 0);
    return points.map(([x, y]) => [...context.getImageData(x, y, 1, 1).data.slice(0, 3)]);
  }
  return page.evaluate(read, screenshot, points);
}

const types = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm", ".css": "text/css" };

/** Serves a directory on loopback, under the strictest policy that the package supports. */
export async function serve(directory) {
  const server = createServer(async (request, response) => {
    const path = join(directory, new URL(request.url, "http://127.0.0.1").pathname);
    const body = await readFile(path).catch(() => undefined);
    response.writeHead(body ? 200 : 404, {
      "Content-Type": types[extname(path)] ?? "text/plain",
      "Content-Security-Policy": "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; img-src data:",
    });
    response.end(body);
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  server.unref();
  return `http://127.0.0.1:${server.address().port}`;
}
