// dxil: -T ps_6_0
// The stand-in vertex shader's triangle is clockwise, which in a job is the back. npm/test/draws.test.js draws it too.
float4 main(bool front : SV_IsFrontFace) : SV_Target { return front ? 2 : 1; }

/* [
  {
    "job": {
      "draw": {"vertices": 3, "target": {"name": "Target", "format": "Float32", "channels": 4, "size": [1, 1]}},
      "resources": [],
      "expect": [{"name": "Target", "data": [1, 1, 1, 1]}]
    }
  }
] */
