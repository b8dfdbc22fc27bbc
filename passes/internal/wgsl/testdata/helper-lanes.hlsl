// dxil: -T ps_6_6
// The target has only the first row of the quad, whose left pixel is discarded.
RWStructuredBuffer<int> Out : register(u0);
float4 main(float4 p : SV_Position) : SV_Target {
  float before = QuadReadAcrossY((float)IsHelperLane());
  float neighbourBefore = QuadReadAcrossX((float)IsHelperLane());
  if (p.x < 1) discard;
  InterlockedMax(Out[0], -5 - (int)p.x);
  int old;
  InterlockedCompareExchange(Out[1], 3, 4, old);
  return float4(before, neighbourBefore, QuadReadAcrossX((float)IsHelperLane()), old);
}

/* [
  {
    "job": {
      "draw": {"vertices": 3, "target": {"name": "Target", "format": "Float32", "channels": 4, "size": [2, 1]}},
      "resources": [{"name": "Out", "kind": "RWStructuredBuffer", "dx": {"register": 0}, "format": "Int32", "data": [-100, 3]}],
      "expect": [{"name": "Target", "data": [0, 0, 0, 0, 1, 0, 1, 3]}, {"name": "Out", "data": [-6, 4]}]
    }
  }
] */
