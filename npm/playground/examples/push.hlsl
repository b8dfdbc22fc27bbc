// Push constants reach the shader without a buffer.
struct Line {
  float slope;
  float2 origin;
  double scale;
  uint count;
};
[[vk::push_constant]] Line Params;

[[vk::binding(0)]] RWStructuredBuffer<float> Heights;

[numthreads(8, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  float height = Params.origin.y + Params.slope * (id.x - Params.origin.x);
  if (id.x < Params.count)
    Heights[id.x] = height * (float)Params.scale;
}
