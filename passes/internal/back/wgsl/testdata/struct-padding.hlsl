// dxil: -T cs_6_2 -enable-16bit-types
// vk.ll: compute -O3 -fnative-half-type -fnative-int16-type
// Clang packs the struct in its IR, but the buffer has each member aligned.
struct Record { uint16_t tag; uint count; uint pad; uint64_t total; };
StructuredBuffer<Record> In : register(t1);
RWStructuredBuffer<uint> Out : register(u0);
[numthreads(2, 1, 1)]
void main(uint t : SV_GroupIndex) { Out[t] = In[t].tag + In[t].count + (uint)(In[t].total >> 32); }

/* [
  {
    "job": {
      "resources": [
        {"name": "In", "kind": "StructuredBuffer", "dx": {"register": 1}, "data": [1, 20, 0, 0, 0, 300, 4, 50, 0, 0, 0, 600]},
        {"name": "Out", "kind": "RWStructuredBuffer", "dx": {"register": 0}, "count": 2}
      ],
      "expect": [{"name": "Out", "data": [321, 654]}]
    }
  }
] */
