// dxc -T vs_6_0 -E vs patches.hlsl -Fo patches-vs.dxil
// dxc -T hs_6_0 -E hs patches.hlsl -Fo patches-hs.dxil
// dxc -T ds_6_0 -E ds patches.hlsl -Fo patches-ds.dxil
RWStructuredBuffer<uint> Out : register(u0);

struct Point { float2x2 m : MATRIX; uint id : ID; };
struct Constants { float edges[4] : SV_TessFactor; float inside[2] : SV_InsideTessFactor; float sums[2] : SUMS; uint calls : CALLS; };

Point vs(uint id : SV_VertexID) {
  Point p = {float2x2(1, 2, 3, 4) * (id + 1), id};
  return p;
}

static uint calls = 5;

Constants constants(InputPatch<Point, 3> given, OutputPatch<Point, 2> made) {
  Constants c;
  for (uint i = 0; i < 4; i++) c.edges[i] = i * i + 1;
  c.inside[0] = 3;
  c.inside[1] = 1.5;
  c.sums[0] = given[4 - made[0].id].m._12;
  c.sums[1] = made[0].m._21 + made[1].m._21;
  c.calls = ++calls;
  return c;
}

[domain("quad")] [partitioning("integer")] [outputtopology("point")] [outputcontrolpoints(2)]
[patchconstantfunc("constants")] [maxtessfactor(4)]
Point hs(InputPatch<Point, 3> given, uint i : SV_OutputControlPointID) {
  calls += 100;
  Point p = given[2 - i];
  if (i == 1) return p;
  p.m._21 += calls;
  return p;
}

[domain("quad")]
float4 ds(Constants c, float2 uv : SV_DomainLocation, const OutputPatch<Point, 2> points) : SV_Position {
  if (all(uv == 0)) {
    for (uint i = 0; i < 4; i++) Out[i] = c.edges[i];
    Out[4] = c.inside[0];
    Out[5] = round(10 * c.inside[1]);
    Out[6] = c.sums[points[1].id - 1];
    Out[7] = c.sums[2 - points[1].id];
    Out[8] = c.calls;
    Out[9] = points[c.calls - 5].m._12;
  }
  return float4(uv, 0, 1);
}
