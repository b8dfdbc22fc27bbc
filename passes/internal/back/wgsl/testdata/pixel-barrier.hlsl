// dxil: -T ps_6_0
// vk.ll: pixel -O3
RWStructuredBuffer<float> Out : register(u0);
float3 main() : SV_Target { Out[0] = 2; DeviceMemoryBarrier(); return Out[1]; }

/* [
  {
    "job": {
      "draw": {"vertices": 3, "target": {"name": "Target", "format": "Float32", "channels": 4, "size": [1, 1]}},
      "resources": [{"name": "Out", "kind": "RWStructuredBuffer", "dx": {"register": 0}, "format": "Float32", "data": [0, 5]}],
      "expect": [{"name": "Target", "data": [5, 5, 5, 1]}, {"name": "Out", "data": [2, 5]}]
    }
  },
  {}
] */
