// Structs by value, as results, packed, and in unions.
typedef struct { char tag; long wide; float3 v; short list[3]; } Record;
typedef struct __attribute__((packed)) { char c; int n; short s; } Packed;
typedef union { float f; uchar bytes[4]; } Pun;

__attribute__((noinline)) Record changed(Record r, int n) {
  r.list[n % 3] = n;
  r.wide += r.tag;
  return r;
}

kernel void test_structs(ARGUMENTS) {
  BEGIN;
  Record r = {i, a[i], vload3(i, x), {1, 2, 3}}, s = changed(r, i);
  I(r.list[i % 3]); I(s.list[i % 3]); I(s.wide); F(s.v.z); I(sizeof r);
  Packed p = ((global const Packed *)a)[i];
  p.n ^= p.c;
  ((global Packed *)out)[2] = p;
  Pun pun = {x[i]};
  I(pun.bytes[i & 3]);
}
