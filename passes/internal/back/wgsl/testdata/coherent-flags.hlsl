// dxil: -T cs_6_0
// One word that says all needs no order, so atomics can stand for coherence.
globallycoherent RWStructuredBuffer<float2> Out : register(u0);
[numthreads(1, 1, 1)]
void main(uint3 group : SV_GroupID) { Out[group.x] += 1; }

/* [
  {
    "has": {"spirv": ["Coherent"], "wgsl": ["atomicLoad", "atomicStore"]},
    "job": {
      "groups": [2],
      "resources": [{"name": "Out", "kind": "RWStructuredBuffer", "dx": {"register": 0}, "format": "Float32", "data": [1, 2, 3, 4]}],
      "expect": [{"name": "Out", "data": [2, 3, 4, 5]}]
    }
  }
] */
