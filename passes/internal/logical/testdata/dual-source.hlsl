// dxil: -T ps_6_0
void main(out float3 colour : SV_Target0, out float4 weight : SV_Target1) { colour = 0.5; weight = 0.25; }

/* [
  {
    "options": {"dualSource": true},
    "has": {
      "spirv": ["Index 1", "dualSrcBlend"],
      "wgsl": ["@location(0) @blend_src(0)", "@location(0) @blend_src(1)", "dual-source-blending"]
    }
  },
  {"lacks": {"spirv": ["Index 1"], "wgsl": ["blend_src"]}}
] */
