// dxil: -T ps_6_0
// The right pixel of the second row is the only one that is not discarded. The derivative keeps the others running.
float4 main(float4 p : SV_Position) : SV_Target {
  if (p.x < 1 || p.y < 1) discard;
  float counted = WaveActiveCountBits(true) + 10 * WavePrefixSum(1) + 100 * countbits(WaveActiveBallot(true).x);
  float least = WaveActiveMin(p.x) + WaveActiveProduct(p.y);
  float first = WaveIsFirstLane() + 10 * WaveReadLaneFirst(p.x) + 100 * WaveActiveAllEqual(p.x) + 1000 * WaveActiveAllTrue(p.y > 1);
  // Each lane leaves in a round of its own, so the helpers must get their turn too.
  uint key = (uint)p.x + 2 * (uint)p.y, rounds = 0;
  [loop] while (WaveActiveMin(key) != key) rounds++;
  return float4(counted, least, first, rounds + (ddx_fine(counted + least + first + rounds) == 12345));
}

/* [
  {
    "has": {"spirv": ["OpIsHelperInvocationEXT"]},
    "job": {
      "draw": {"vertices": 3, "target": {"name": "Target", "format": "Float32", "channels": 4, "size": [2, 2]}},
      "resources": [],
      "expect": [{"name": "Target", "data": [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 101, 3, 1116, 0]}]
    }
  }
] */
