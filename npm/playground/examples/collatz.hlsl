// Counts the steps that take each number to 1.
[[vk::binding(0)]] RWStructuredBuffer<uint> Numbers : register(u0);

[numthreads(8, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  uint n = Numbers[id.x];
  uint steps = 0;
  while (n != 1) {
    n = n % 2 == 0 ? n / 2 : 3 * n + 1;
    steps++;
  }
  Numbers[id.x] = steps;
}
