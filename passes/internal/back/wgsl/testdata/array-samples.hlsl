// dxil: -T ps_6_0
// Each pixel takes one sample from its own texture, at the level that the quad's derivatives give.
Texture2D<float> Maps[3] : register(t1);
SamplerState Point : register(s0);
cbuffer Material : register(b0) { uint index; };
float4 main(float4 p : SV_Position) : SV_Target {
  uint own = (uint)p.x + (uint)p.y;
  return float4(Maps[index].Sample(Point, p.xy), Maps[NonUniformResourceIndex(own)].Sample(Point, p.xy),
    Maps[NonUniformResourceIndex(own)].SampleBias(Point, p.xy, -1), 0);
}

/* [
  {
    "snapshot": true,
    "has": {"wgsl": ["switch ", "textureSampleGrad"]},
    "job": {
      "draw": {"vertices": 3, "target": {"name": "Target", "format": "Float32", "channels": 4, "size": [2, 2]}},
      "resources": [
        {
          "name": "Maps",
          "kind": "Texture2D",
          "dx": {"register": 1},
          "format": "Float32",
          "data": [[0, 0, 0, 0, 1], [10, 10, 10, 10, 11], [20, 20, 20, 20, 21]],
          "channels": 1,
          "size": [2, 2],
          "mips": 2
        },
        {"name": "Point", "kind": "SamplerState", "dx": {"register": 0}, "sampler": {"address": "clamp"}},
        {"name": "Material", "kind": "ConstantBuffer", "dx": {"register": 0}, "data": [2, 0, 0, 0]}
      ],
      "expect": [{"name": "Target", "data": [21, 1, 0, 0, 21, 11, 10, 0, 21, 11, 10, 0, 21, 21, 20, 0]}]
    }
  }
] */
