// -T cs_6_0
#include "check.hlsli"
int find(int wanted) {
  for (int i = 0; i < In[10]; i++) {
    for (int j = 0; j < i; j++) {
      if (i * j == wanted) return 10 * i + j;
    }
  }
  return -1;
}
int falls(int x) {
  int sum = 0;
  switch (x) {
    case 0: sum += 1;
    case 1: sum += 10; break;
    default: sum += 100;
    case 5: { int local = 1000; sum += local; }
  }
  return sum;
}
static int calls = 0;
bool counted() { return ++calls; }

MAIN {
  CHECK(find(12) == 43 && find(97) == -1);
  CHECK(int4(falls(In[0]), falls(In[1]), falls(In[2]), falls(In[5])) == int4(11, 10, 1100, 1000));
  CHECK(falls(2) == 1100);
  int odd = 0, n = 0;
  do {
    if (++n % 2 == 0) continue;
    [branch] if (n > In[6]) break;
    odd += n;
  } while (true);
  CHECK(odd == 9);
  int unrolled = 0, limited = 0, nine = In[9];
  [unroll] for (int i = 0; i < 4; i++) { if (i == In[2]) continue; unrolled += i; }
  [unroll(3)] for (int i = 0; i < nine; i++) limited++;
  CHECK(unrolled == 4 && limited == 3);
  float2x2 m = { 1, In[1], 0, 1 }, power = m;
  [loop] for (int i = 0; i < In[3]; i++) power = mul(power, m);
  CHECK(power._12 == 4);
  bool skipped = In[0] && counted() || In[1] || counted();
  int chosen = In[1] ? 5 : counted();
  CHECK(skipped && chosen == 5 && calls == 0);
}
