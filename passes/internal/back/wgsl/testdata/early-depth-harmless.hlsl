// dxil: -T ps_6_0
[earlydepthstencil]
float4 main(uint unused : SV_SampleIndex) : SV_Target { return 0.5; }

/* [
  {
    "job": {
      "draw": {"vertices": 3, "target": {"name": "Target", "format": "Float32", "channels": 4, "size": [1, 1]}},
      "resources": [],
      "expect": [{"name": "Target", "data": [0.5, 0.5, 0.5, 0.5]}]
    }
  }
] */
