// dxil: -T ps_6_0
[earlydepthstencil]
float4 main(float4 p : SV_Position) : SV_Target { clip(p.x - 1); return 1; }

/* [{"refused": {"wgsl": "would not write its depth"}}] */
