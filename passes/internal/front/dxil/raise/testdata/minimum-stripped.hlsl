// dxil: -T cs_6_0 -Qstrip_reflect
struct Mixed { min16int low; min16uint high[2]; };
RWStructuredBuffer<Mixed> Out : register(u0);
[numthreads(1, 1, 1)]
void main() { Out[1].low = Out[0].low - 1; Out[1].high[1] = Out[0].high[0] + 1; }

/* [{"refused": {"spirv": "compile it for 6.2 or later", "wgsl": "compile it for 6.2 or later"}}] */
