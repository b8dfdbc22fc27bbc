// dxil: -T ps_6_0
// vs.dxil: -T vs_6_0 -E vertex
// The pixel shader leaves out what the vertex shader packs into the spare lanes, and reads fewer lanes of the last.
struct Early { float4 p : SV_Position; float2 uv : UV; float3 normal : NORMAL; nointerpolation float flat : FLAT; int id : ID; };
struct All { Early early; float4 colour : COLOR; float2 spare : SPARE; };
float4 cover(uint id) { return float4(id == 1 ? 3 : -1, id == 2 ? -3 : 1, 0.5, 1); }
All vertex(uint id : SV_VertexID) { All v = { cover(id), 1, 2, 3, 4, 5, 6.5, -7, 8, 9, 10, 11, 12, 13 }; return v; }
float4 main(Early v, float3 colour : COLOR) : SV_Target { return float4(v.uv.y + v.normal.z, v.flat, v.id, colour.z); }

/* [
  {
    "unlinked": true,
    "snapshot": true,
    "job": {
      "draw": {"vertices": 3, "target": {"name": "Target", "format": "Float32", "channels": 4, "size": [1, 1]}},
      "resources": [],
      "expect": [{"name": "Target", "data": [7, 6.5, -7, 10], "rule": "epsilon", "tolerance": 0.001}]
    }
  },
  {
    "job": {
      "draw": {"vertices": 3, "target": {"name": "Target", "format": "Float32", "channels": 4, "size": [1, 1]}},
      "resources": [],
      "expect": [{"name": "Target", "data": [7, 6.5, -7, 10], "rule": "epsilon", "tolerance": 0.001}]
    }
  }
] */
