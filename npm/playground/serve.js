// Serves the built page on loopback.

/** @import { AddressInfo } from "node:net" */

import { once } from "node:events";
import { createServer } from "node:http";
import sirv from "sirv";

const host = "127.0.0.1";
const firstPort = 8000;

/**
 * A client that accepts Brotli gets a file's `.br` twin, if it has one.
 * @param {string} directory
 * @param {number} [port] the default is the first free one from 8000
 */
export async function serve(directory, port) {
  const sendFile = sirv(directory, { brotli: true, etag: true, dev: true });
  const server = createServer((request, response) => {
    // Another site can point a name of its own at loopback.
    if (!/^(127\.0\.0\.1|localhost)(:\d+)?$/.test(request.headers.host ?? "")) {
      response.writeHead(403).end();
      return;
    }
    // The page asks for no ranges, and sirv throws on a malformed one.
    delete request.headers.range;
    sendFile(request, response);
  });
  await listen(server, port);
  const address = /** @type {AddressInfo} */ (server.address());
  async function close() {
    server.close().closeAllConnections();
    await once(server, "close");
  }
  return { url: `http://${address.address}:${address.port}/`, close };
}

/**
 * @param {import("node:http").Server} server
 * @param {number} [wanted]
 */
async function listen(server, wanted) {
  for (let port = wanted ?? firstPort; ; port++) {
    try {
      return await once(server.listen(port, host), "listening");
    } catch (error) {
      const isTaken = /** @type {NodeJS.ErrnoException} */ (error).code === "EADDRINUSE";
      if (!isTaken || wanted !== undefined) throw error;
    }
  }
}
