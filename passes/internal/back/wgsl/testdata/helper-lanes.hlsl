// dxil: -T ps_6_6
// vs.dxil: -T vs_6_0 -E vertex
// The triangle covers only the first row of the quad, whose left pixel is discarded.
RWStructuredBuffer<int> Out : register(u0);
float4 vertex(uint id : SV_VertexID) : SV_Position { return float4(id == 2 ? 0 : 2.0 * id - 1, id == 2 ? -0.4 : 1, 0.5, 1); }
float4 main(float4 p : SV_Position) : SV_Target {
  float neighbourBefore = QuadReadAcrossX((float)IsHelperLane());
  if (p.x < 1) discard;
  InterlockedMax(Out[0], -5 - (int)p.x);
  int old;
  InterlockedCompareExchange(Out[1], 3, 4, old);
  return float4(1, neighbourBefore, QuadReadAcrossX((float)IsHelperLane()), old);
}

/* [
  {"refused": {"wgsl": "lacks IsHelperLane"}},
  {
    "options": {"accept": ["helperLanes"]},
    "job": {
      "draw": {"vertices": 3, "target": {"name": "Target", "format": "Float32", "channels": 4, "size": [2, 2]}},
      "resources": [{"name": "Out", "kind": "RWStructuredBuffer", "dx": {"register": 0}, "format": "Int32", "data": [-100, 3]}],
      "expect": [{"name": "Target", "data": [0, 0, 0, 0, 1, 0, 1, 3, 0, 0, 0, 0, 0, 0, 0, 0]}, {"name": "Out", "data": [-6, 4]}]
    }
  }
] */
