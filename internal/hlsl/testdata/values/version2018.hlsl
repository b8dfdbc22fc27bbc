// -T cs_6_0 -HV 2018
#include "check.hlsli"
struct A { int x; };
struct B { int y; };
int takesB(B b) { return b.y; }
static int calls = 0;
bool counted() { return ++calls; }

MAIN {
  bool both = In[0] && counted();
  int chosen = In[1] ? 5 : counted();
  CHECK(!both && chosen == 5 && calls == 2);
  int3 v = int3(In[0], 1, 2);
  CHECK((v > 0 && v < 2 ? v : -1) == int3(-1, 1, -1));
  for (int i = 0; i < In[3]; i++) {}
  CHECK(i == 3);
  A a = { In[4] };
  CHECK(takesB(a) == 4);
  chosen = true ? counted() : counted();
  CHECK(calls == 3);
}
