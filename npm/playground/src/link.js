// A link's fragment is "v", the state's version, a dot, and then the state as JSON, deflated, in base64url.
// The zlib checksum catches damage. Every later release must still read each version.

/** @import { State } from "./state.js" */

import { blank, fromBase64, parseState, toBase64 } from "./state.js";

const { version } = blank;
const maxBytes = 16 << 20;

/** @param {State} state */
export async function toFragment(state) {
  const json = new Blob([JSON.stringify(state)]);
  if (json.size > maxBytes) throw new Error("the shader is too large for a link");
  const bytes = new Uint8Array(await new Response(json.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer());
  return `#v${version}.${toBase64(bytes).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/** @param {string} fragment */
export async function fromFragment(fragment) {
  const [, given, base64] = /^#v([1-9]\d*)\.(.*)$/.exec(fragment) ?? [];
  if (!given) throw new Error("it is not a playground link");
  if (Number(given) > version) throw new Error(`it has format ${given}, from a newer release`);
  const json = await inflate(base64).catch((cause) => {
    throw new Error("it is damaged or cut short", { cause });
  });
  return parseState(json);
}

/** @param {string} base64 */
async function inflate(base64) {
  const bytes = fromBase64(base64.replaceAll("-", "+").replaceAll("_", "/"));
  let size = 0;
  const bounded = new TransformStream({
    transform(chunk, stream) {
      if ((size += chunk.length) > maxBytes) throw new Error("too large");
      stream.enqueue(chunk);
    },
  });
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(bounded)).text();
}
