// dxc -T vs_6_0 -E vs streams.hlsl -Fo streams-vs.dxil
// dxc -T gs_6_0 -E gs streams.hlsl -Fo streams-gs.dxil
uint vs(uint id : SV_VertexID) : ID { return id; }

struct Even { uint id : ID; uint2 pair : PAIR; };
struct Odd { uint square : SQUARE; };

[maxvertexcount(1)]
void gs(point uint id[1] : ID, inout PointStream<Even> even, inout PointStream<Odd> odd) {
  Even e = {id[0], id[0] + 10, id[0] + 20};
  Odd o = {id[0] * id[0]};
  if (id[0] % 2 == 0) even.Append(e);
  else odd.Append(o);
}
