// -T ps_6_0
int down(int n) { return n ? down(n - 1) : 0; } // error: a shader cannot be recursive
float4 main(int n : N) : SV_Target { return down(n); }


// -T ps_6_0
float later();
float4 main() : SV_Target { return later(); } // error: declared, but never defined


// -T ps_6_0
float4 main(int n : N) : SV_Target {
  for (int i = 0; i < 4; n++) {} // error: this loop never ends
  return n;
}


// -T ps_6_0
Texture2D T;
float4 main() : SV_Target { return T.Load(0, int2(8, 0)); } // error: from -8 to 7, not 8


// -T cs_6_0
[numthreads(1, 1, 1)] void main() {
  uint local;
  InterlockedAdd(local, 1); // error: an atomic needs a number in groupshared memory
}


// -T cs_6_5
[numthreads(1, 1, 1)] void main() {
  RWBuffer<uint> b = ResourceDescriptorHeap[0]; // error: need shader model 6.6
}


// -T ps_6_0
float4 main() : SV_Target {
  Texture2D t;
  return t.Load(0); // error: a resource variable that has no value
}


// -T ps_6_0
Texture2D<uint> T;
SamplerState S;
float main() : SV_Target { return T.Sample(S, 0); } // error: needs shader model 6.7
