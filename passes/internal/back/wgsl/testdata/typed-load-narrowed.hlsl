// vk.ll: compute -O3
// The optimiser leaves a load of three lanes, as it would for a Buffer<float3>.
Buffer<float4> In : register(t1);
RWStructuredBuffer<float2> Out : register(u0);
[numthreads(2, 1, 1)]
void main(uint t : SV_GroupIndex) { Out[t] = In.Load(t).xz; }

/* [
  {"refused": {"wgsl": "does not show how many channels"}},
  {
    "only": ["wgsl"],
    "options": {"storageFormats": {"In": "rgba32float"}},
    "job": {
      "resources": [
        {"name": "In", "kind": "Buffer", "dx": {"register": 1}, "format": "Float32", "data": [1, 2, 3, 4, 5, 6, 7, 8]},
        {"name": "Out", "kind": "RWStructuredBuffer", "dx": {"register": 0}, "format": "Float32", "count": 4}
      ],
      "expect": [{"name": "Out", "data": [1, 3, 5, 7]}]
    }
  },
  {
    "only": ["wgsl"],
    "options": {"storageFormats": {"In": "rgb32float"}},
    "job": {
      "resources": [
        {"name": "In", "kind": "Buffer", "dx": {"register": 1}, "format": "Float32", "data": [1, 2, 3, 4, 5, 6, 7, 8]},
        {"name": "Out", "kind": "RWStructuredBuffer", "dx": {"register": 0}, "format": "Float32", "count": 4}
      ],
      "expect": [{"name": "Out", "data": [1, 3, 4, 6]}]
    }
  }
] */
