struct Push { int drag; float3 wind; };
cbuffer Settings : register(b0) {
  uint count;
  float scale;
  float weights[3];
  Push pushes[2];
  float2x3 byColumns;
  row_major float2x3 byRows;
  bool isOn;
};
struct Particle { float3 position; int life; uint64_t id; };
RWStructuredBuffer<Particle> Particles : register(u0);
RWStructuredBuffer<float> Sums : register(u1);

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
  if (i >= count || !isOn) return;
  Particles[i].position += scale * weights[i] * pushes[i % 2].wind;
  Particles[i].life += pushes[1].drag;
  Particles[i].id += 1;
  Sums[i] = byColumns[1][i] + byRows[1][i];
}
