// -T cs_6_0
#include "check.hlsli"
int which(float) { return 1; }
int which(int) { return 2; }
int which(uint) { return 3; }
int which(float3) { return 4; }
int which(half) { return 5; }
int precision(min16float) { return 16; }
int precision(min10float) { return 10; }
int scaled(int x, int factor = 10);
int scaled(int x, int factor) { return x * factor; }
void swap(inout int a, inout int b) { int t = a; a = b; b = t; }
void halve(float x, out float result) { result = x / 2; }
int changes(int values[2]) { values[0] = 50; return values[0] + values[1]; }
static int trail = 0;
int mark(int digit) { trail = trail * 10 + digit; return digit; }
int both(int a, int b) { return a + b; }
int counted() { static int calls = In[5]; return ++calls; }
int twice(int x) { return 2 * x; }
static const int fromCall = twice(In[4]);
groupshared int Shared[2];
int readsCopy(int copy[2]) { Shared[0] = 50; return copy[0]; }
void reverse(int from[2], out int to[2]) { to[0] = from[1]; to[1] = from[0]; }
struct Random { uint state; uint next() { state = state * 3 + 1; return state; } };
uint drawTwice(const Random random) { return random.next() + random.next(); }

MAIN {
  CHECK(which(1.f) == 1 && which(In[0]) == 2 && which(1u) == 3 && which(int3(1, 2, 3)) == 4 && which((half)1) == 5);
  min10float low = 1;
  min16float medium = 1;
  CHECK(precision(low) == 10 && precision(medium) == 16);
  CHECK(scaled(In[2]) == 20 && scaled(2, 3) == 6);
  int2 pair = int2(In[1], 2);
  swap(pair.x, pair.y);
  CHECK(pair == int2(2, 1));
  int truncated;
  halve(In[7], truncated);
  CHECK(truncated == 3);
  int values[2] = { In[1], 2 };
  CHECK(changes(values) == 52 && values[0] == 1);
  both(mark(1), mark(2));
  int2 built = int2(mark(3), mark(4));
  CHECK(trail == 2134);
  counted();
  CHECK(counted() == 7);
  CHECK(fromCall == 8);
  int a = In[1];
  (a += 2) *= 3;
  CHECK(a == 9);
  Shared[0] = In[1];
  Shared[1] = 2;
  CHECK(readsCopy(Shared) == 1);
  reverse(Shared, Shared);
  CHECK(Shared[0] == 2 && Shared[1] == 50);
  Random seeded = { In[1] };
  CHECK(drawTwice(seeded) == 17 && seeded.state == 1);
}
