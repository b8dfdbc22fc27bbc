// A vertex and a pixel shader in one file draw together.
cbuffer Frame {
  float2 resolution;
  float time;
};

struct Interpolants {
  float4 position : SV_Position;
  float3 normal : NORMAL;
  float3 color : COLOR;
};

static const float2 Corners[6] = { {-1, -1}, {1, -1}, {1, 1}, {-1, -1}, {1, 1}, {-1, 1} };

float3x3 Turn(float angle) {
  float s, c;
  sincos(angle, s, c);
  return mul(float3x3(1, 0, 0, 0, 0.88, 0.48, 0, -0.48, 0.88), float3x3(c, 0, s, 0, 1, 0, -s, 0, c));
}

// Each six of the 36 vertices are a face.
Interpolants VSMain(uint id : SV_VertexID) {
  uint face = id / 6;
  float3 axis = uint3(0, 1, 2) == face % 3;
  float3 normal = face < 3 ? axis : -axis;
  float3 corner = normal + Corners[id % 6].x * axis.yzx + Corners[id % 6].y * axis.zxy;
  float3 view = mul(Turn(time + 0.6), corner) + float3(0, 0, 5);

  Interpolants output;
  output.position = float4(2.4 * view.x * resolution.y / resolution.x, 2.4 * view.y, view.z - 1, view.z);
  output.normal = mul(Turn(time + 0.6), normal);
  output.color = 0.6 + 0.4 * corner;
  return output;
}

float4 PSMain(Interpolants input) : SV_Target {
  float light = 0.3 + 0.7 * saturate(dot(input.normal, normalize(float3(-1, 2, -2))));
  return float4(input.color * light, 1);
}
