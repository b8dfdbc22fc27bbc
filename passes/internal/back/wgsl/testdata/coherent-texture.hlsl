// dxil: -T cs_6_0
globallycoherent RWTexture2D<uint> Image : register(u0);
[numthreads(1, 1, 1)]
void main(uint3 group : SV_GroupID) { Image[group.xy] = Image[group.yx]; }

/* [{"has": {"spirv": ["Coherent"]}, "refused": {"wgsl": "lacks globallycoherent textures"}}] */
