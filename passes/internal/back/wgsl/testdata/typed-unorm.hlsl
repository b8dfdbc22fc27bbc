// dxil: -T cs_6_0
// Only the caller knows whether a unorm has 8 or 16 bits.
RWBuffer<unorm float> Out : register(u0);
[numthreads(2, 1, 1)]
void main(uint t : SV_GroupIndex) { Out[t] *= 2; }

/* [
  {"refused": {"wgsl": "give it, such as rgba8unorm"}, "has": {"spirv": ["'hlslType':'unorm float'"]}},
  {
    "only": ["wgsl"],
    "options": {"storageFormats": {"Out": "r16unorm"}},
    "job": {
      "resources": [{"name": "Out", "kind": "RWBuffer", "dx": {"register": 0}, "format": "UInt16", "data": [100, 40000], "channels": 1}],
      "expect": [{"name": "Out", "data": [200, 65535]}]
    }
  }
] */
