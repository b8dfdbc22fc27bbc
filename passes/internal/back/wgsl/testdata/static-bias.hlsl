// dxil: -T ps_6_0
// WebGPU's samplers have no bias, so the shader adds it. Each texel holds the number of its level.
Texture2D<float> Image : register(t1);
SamplerState Biased : register(s2);
[RootSignature("DescriptorTable(SRV(t1)), StaticSampler(s2, filter = FILTER_MIN_MAG_MIP_POINT, mipLODBias = 1, maxLOD = 2)")]
float4 main(float4 p : SV_Position) : SV_Target {
  return float4(Image.Sample(Biased, p.xy / 8), Image.SampleLevel(Biased, 0.5, 0),
    Image.SampleGrad(Biased, 0.5, float2(0.25, 0), 0), Image.CalculateLevelOfDetail(Biased, p.xy / 2));
}

/* [
  {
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
        }
      ],
      "expect": [{"name": "Target", "data": [1, 1, 2, 2], "rule": "epsilon", "tolerance": 0.001}]
    }
  }
] */
