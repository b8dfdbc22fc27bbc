// dxil: -T cs_6_0
// vk.ll: compute -O3
// As vec3f these would take 40,000 bytes.
RWStructuredBuffer<float> Out : register(u0);
groupshared float3 points[2500];
[numthreads(2, 1, 1)]
void main(uint t : SV_GroupIndex) {
  points[2498 + t] = float3(1, 2, 4) * (t + 1);
  GroupMemoryBarrierWithGroupSync();
  Out[t] = dot(points[2499 - t], 1.0.xxx);
}

/* [
  {
    "job": {
      "resources": [{"name": "Out", "kind": "RWStructuredBuffer", "dx": {"register": 0}, "format": "Float32", "count": 2}],
      "expect": [{"name": "Out", "data": [14, 7]}]
    }
  }
] */
