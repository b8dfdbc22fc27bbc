// -T cs_6_0
#include "check.hlsli"
namespace shapes {
enum Flags { None, Round = 2, Large = 4, Next };
enum class Side : uint { Left = 7, Right };
struct Base {
  int id;
  static const int most = 9;
  void bump() { id++; }
  int name() { return 1; }
};
struct Box : Base {
  float2 size;
  int name() { return 10 + Base::name(); }
  float area();
  static Box square(float side) { Box b = { 0, side, side }; return b; }
};
float Box::area() { return size.x * this.size.y; }
int idOf(Base b) { return b.id; }
}
int kind(shapes::Flags) { return 1; }
int kind(int) { return 2; }
struct Bits { uint low : 4; int middle : 6; uint : 2; uint high : 20; uint next : 1; };
typedef float2 Corners[2];
enum Mode { Ninth = 9 };
struct Packed { uint low : 4; int middle : 4; Mode mode : 4; };

MAIN {
  shapes::Box box = shapes::Box::square(In[3]);
  box.bump();
  CHECK(box.area() == 9 && box.name() == 11 && idOf(box) == 1 && box.most == 9);
  shapes::Box boxes[2] = { box, box };
  boxes[In[1]].bump();
  CHECK(boxes[0].id == 1 && boxes[1].id == 2);
  using namespace shapes;
  Flags flags = Round | Large;
  CHECK(flags == 6 && Next == 5 && (uint)Side::Right == 8);
  CHECK(kind(Round | Large) == 1 && kind(Round + 1) == 2);
  Bits bits = (Bits)0;
  bits.low = In[18];
  bits.middle = In[63];
  bits.high = 5;
  CHECK(bits.low == 2 && bits.middle == -1 && bits.high == 5 && sizeof(Bits) == 8);
  int größe = In[2], gr_e = In[3], 変数 = größe * gr_e;
  CHECK(変数 == 6);
  Corners corners = { 1, 2, 3, In[4] };
  CHECK(corners[In[1]].y == 4);
  Packed unpacked = (Packed)(0x9F1 * In[1]);
  CHECK(unpacked.low == 1 && unpacked.middle == -1 && unpacked.mode == Ninth);
  unpacked.low = 2;
  CHECK((uint)unpacked == 0x9F2);
}
