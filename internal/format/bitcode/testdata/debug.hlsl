namespace shapes {
enum Level { Low = -2, High = 3 };
struct Item { float2 place; Level level; };
}

RWStructuredBuffer<float> Out;
groupshared float Shared[5];

float weigh(shapes::Item item) { return item.place.x * item.place.y + item.level; }

[numthreads(5, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  shapes::Item item = { float2(id.xy), shapes::Low };
  Shared[id.x] = weigh(item);
  GroupMemoryBarrierWithGroupSync();
  Out[id.x] = Shared[4 - id.x];
}
