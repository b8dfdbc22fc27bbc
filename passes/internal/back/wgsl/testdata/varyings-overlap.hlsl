// vk.ll: pixel -O3
// Clang counts one location for the array, and puts the next variable in its second.
struct Two { float x : X; float y : Y; };
float4 main(Two both[1] : BOTH, float after : AFTER) : SV_Target { return both[0].x + both[0].y + after; }

/* [{"refused": {"spirv": "both take location 1", "wgsl": "both take location 1"}}] */
