// dxil: -T cs_6_0
Buffer<int2> In : register(t1);
RWBuffer<int2> Out : register(u0);
[numthreads(2, 1, 1)]
void main(uint t : SV_GroupIndex) { uint count; In.GetDimensions(count); Out[t] = In[t] * count; }

/* [
  {
    "only": ["wgsl"],
    "options": {"storageFormats": {"In": "rg16sint", "Out": "rg8sint"}},
    "job": {
      "resources": [
        {"name": "In", "kind": "Buffer", "dx": {"register": 1}, "format": "Int16", "data": [-3, 500, -500, 7], "channels": 2},
        {"name": "Out", "kind": "RWBuffer", "dx": {"register": 0}, "format": "Int8", "count": 4, "channels": 2}
      ],
      "expect": [{"name": "Out", "data": [-6, 127, -128, 14]}]
    }
  }
] */
