// -T cs_6_0
#include "check.hlsli"
struct Record { uint a; uint2x2 m; uint list[2]; bool flag; };
RWStructuredBuffer<Record> Words : register(u1);
RWByteAddressBuffer Bytes : register(u2);
groupshared Record Shared[2];
struct Reader {
  RWByteAddressBuffer from;
  uint at;
  template <typename T> T next() { T value = from.Load<T>(at); at += sizeof(T); return value; }
};
RWStructuredBuffer<Record> records() { return Words; }

MAIN {
  Record second = Words[In[1]];
  CHECK(second.a == 8 && second.m._12 == 11 && second.list[In[1]] == 14 && second.flag);
  Words[2].m[In[1]] = uint2(70, 71);
  Words[2].list[In[0]]++;
  CHECK(Words[2].m == uint2x2(17, 19, 70, 71));
  CHECK(records()[2].list[0] == 22);
  uint count, stride, old;
  Words.GetDimensions(count, stride);
  CHECK(count == 16 && stride == 32);
  Reader reader = { Bytes, 4 };
  CHECK(reader.next<uint3>() == uint3(1, 2, 3));
  CHECK(reader.next<Record>().list[0] == 9);
  Bytes.Store2(8, uint2(50, 51));
  Bytes.InterlockedMax(12, 60, old);
  CHECK(old == 51 && Bytes.Load4(4).z == 60);
  Shared[In[1]] = second;
  InterlockedAdd(Shared[1].list[In[1]], 6, old);
  CHECK(old == 14 && Shared[1].list[1] == 20);
  InterlockedCompareExchange(Words[0].list[1], 6, 99, old);
  CHECK(old == 6 && Words[0].list[1] == 99);
}
