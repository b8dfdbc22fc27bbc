// dxil: -T ps_6_0
// vs.dxil: -T vs_6_8 -E vertex
// npm/test/draws.test.js draws this from other bases.
float4 cover(uint id) { return float4(id == 1 ? 3 : -1, id == 2 ? -3 : 1, 0.5, 1); }
float4 vertex(uint id : SV_VertexID, uint instance : SV_InstanceID, int firstVertex : SV_StartVertexLocation,
              uint firstInstance : SV_StartInstanceLocation, out uint4 ids : IDS) : SV_Position {
  ids = uint4(id, instance, firstVertex, firstInstance);
  return cover(id);
}
float4 main(uint4 ids : IDS) : SV_Target { return ids + 1; }

/* [
  {
    "has": {"wgsl": ["'usesDrawBases':true"]},
    "lacks": {"spirv": ["usesDrawBases"], "wgsl": ["'name':'DrawBases'"]},
    "job": {
      "draw": {"vertices": 3, "target": {"name": "Target", "format": "Float32", "channels": 4, "size": [1, 1]}},
      "resources": [],
      "expect": [{"name": "Target", "data": [1, 1, 1, 1]}]
    }
  },
  {
    "options": {"wgsl": {"drawBases": true}},
    "has": {"wgsl": ["'name':'DrawBases'"]},
    "job": {
      "draw": {"vertices": 3, "target": {"name": "Target", "format": "Float32", "channels": 4, "size": [1, 1]}},
      "resources": [],
      "expect": [{"name": "Target", "data": [1, 1, 1, 1]}]
    }
  }
] */
