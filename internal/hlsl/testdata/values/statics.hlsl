// -T cs_6_6
#include "check.hlsli"

static int count = 1;
int bump() { return ++count; }

// Nothing reads these, but their initializers run.
static int unread = bump();
struct Holder {
  static int member;
  static const int fixed;
};
int Holder::member = bump();
const int Holder::fixed = bump();

MAIN { CHECK(count == 4); }
