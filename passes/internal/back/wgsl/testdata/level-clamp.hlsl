// dxil: -T ps_6_0
// The derivatives ask for level 2.
Texture2D<float> Image : register(t1);
SamplerState Clamped : register(s2);
float4 main(float4 p : SV_Position) : SV_Target {
  return float4(Image.CalculateLevelOfDetail(Clamped, p.xy / 2), Image.CalculateLevelOfDetailUnclamped(Clamped, p.xy / 2),
    Image.CalculateLevelOfDetail(Clamped, p.xy * 8), 0);
}

/* [
  {
    "has": {"wgsl": ["'lodRange':[0,32]"]},
    "job": {
      "draw": {"vertices": 3, "target": {"name": "Target", "format": "Float32", "channels": 4, "size": [1, 1]}},
      "resources": [
        {
          "name": "Image",
          "kind": "Texture2D",
          "dx": {"register": 1},
          "format": "Float32",
          "data": [
            0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
            0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
            1, 1, 2, 2, 2, 2, 3
          ],
          "channels": 1,
          "size": [8, 8],
          "mips": 4
        },
        {"name": "Clamped", "kind": "SamplerState", "dx": {"register": 2}, "sampler": {"address": "clamp"}}
      ],
      "expect": [{"name": "Target", "data": [2, 2, 3, 0], "rule": "epsilon", "tolerance": 0.001}]
    }
  },
  {
    "refused": {"webgpu": "give it [0,1] in wgsl.lodRanges"},
    "job": {
      "draw": {"vertices": 3, "target": {"name": "Target", "format": "Float32", "channels": 4, "size": [1, 1]}},
      "resources": [
        {
          "name": "Image",
          "kind": "Texture2D",
          "dx": {"register": 1},
          "format": "Float32",
          "data": [
            0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
            0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
            1, 1, 2, 2, 2, 2, 3
          ],
          "channels": 1,
          "size": [8, 8],
          "mips": 4
        },
        {"name": "Clamped", "kind": "SamplerState", "dx": {"register": 2}, "sampler": {"address": "clamp", "maxLOD": 1}}
      ],
      "expect": [{"name": "Target", "data": [1, 2, 1, 0]}]
    }
  },
  {
    "options": {"wgsl": {"lodRanges": {"s2": [0, 1]}}},
    "job": {
      "draw": {"vertices": 3, "target": {"name": "Target", "format": "Float32", "channels": 4, "size": [1, 1]}},
      "resources": [
        {
          "name": "Image",
          "kind": "Texture2D",
          "dx": {"register": 1},
          "format": "Float32",
          "data": [
            0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
            0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
            1, 1, 2, 2, 2, 2, 3
          ],
          "channels": 1,
          "size": [8, 8],
          "mips": 4
        },
        {"name": "Clamped", "kind": "SamplerState", "dx": {"register": 2}, "sampler": {"address": "clamp", "maxLOD": 1}}
      ],
      "expect": [{"name": "Target", "data": [1, 2, 1, 0], "rule": "epsilon", "tolerance": 0.001}]
    }
  }
] */
