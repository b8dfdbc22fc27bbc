// Common and geometric functions, with scalars spread over vectors.
kernel void test_geometry(ARGUMENTS) {
  BEGIN;
  float4 v = vload4(i, x), w = vload4(i + 1, x);
  F(dot(v, w)); F(dot(v.x, w.x)); F(cross(v.xyz, w.xyz).y); F(length(v)); F(distance(v.xy, w.xy)); F(normalize(v).z); F(fast_length(w));
  F(clamp(v, -1.0f, 1.0f).y); F(clamp(v, -fabs(w), fabs(w)).z); F(min(v, 0.5f).x); F(max(v, w).w); F(fmax(v, 0.0f).y);
  F(mix(v, w, 0.25f).z); F(step(0.5f, v).w); F(smoothstep(-2.0f, 2.0f, v).x); F(sign(v).y);
}
