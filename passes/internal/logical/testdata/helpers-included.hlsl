// dxil: -T ps_6_7
[WaveOpsIncludeHelperLanes]
float4 main(float4 p : SV_Position) : SV_Target { return WaveActiveSum(p.x); }

/* [
  {
    "has": {"spirv": ["RequireFullQuadsKHR", "MaximallyReconvergesKHR", "shaderQuadControl"]},
    "lacks": {"spirv": ["OpIsHelperInvocationEXT"]},
    "refused": {"wgsl": "lacks [WaveOpsIncludeHelperLanes]"}
  },
  {"options": {"accept": ["helperLanes"]}, "lacks": {"wgsl": ["sample_mask"]}}
] */
