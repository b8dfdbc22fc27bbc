import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";

export const sources = {
  tint: (value) => `float4 Tint() : SV_Target { return ${value}; }\n`,
  fill: "RWTexture2D<float4> Target;\n[numthreads(1, 1, 1)] void Fill(uint2 id : SV_DispatchThreadID) { Target[id] = 1; }\n",
  many: `
#ifndef RED
#define RED 1
#endif
#ifndef OPAQUE
#define OPAQUE 0
#endif
float4 Plain(float4 position : POSITION) : SV_Position { return position; }
float4 Shadow(float4 position : POSITION) : SV_Position { return position * 2; }
float4 Red() : SV_Target { return float4(RED, 0, 0, OPAQUE); }
float4 Green() : SV_Target { return float4(0, 1, 0, 1); }
`,
};

/** Gives the exports of a bundle. */
export const evaluate = (code) => import(`data:text/javascript,${encodeURIComponent(code)}`);

/** Waits until a text matches. A watcher does not tell when it has started, so the edit is made again each second. */
export async function until(read, pattern, edit = () => {}) {
  for (let tick = 0; tick < 300 && !pattern.test(await read()); tick++) {
    if (tick % 20 === 0) edit();
    await sleep(50);
  }
  assert.match(await read(), pattern);
}
