// dxc -T lib_6_3 open.hlsl -Fo open-generate.dxil
StructuredBuffer<uint> Many[];
StructuredBuffer<uint> One;
RWStructuredBuffer<uint> Out;

struct Flags { bool2x2 m; min16float behind; };

[shader("callable")]
void flip(inout Flags f) {
  f.m._12 = !f.m._21;
  f.behind += 1;
}

[shader("raygeneration")]
void generate() {
  Flags f = {bool2x2(false, false, false, true), 8};
  CallShader(0, f);
  Out[0] = Many[1][0] + One[0];
  Out[1] = f.m._12;
  Out[2] = f.m._21;
  Out[3] = f.behind;
}
