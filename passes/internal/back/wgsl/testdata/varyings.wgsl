struct Output {
    @location(0) SV_Target0: vec4f,
}

@fragment
fn main(
    @location(0) UV0: vec4f,
    @location(1) NORMAL0: vec4f,
    @location(2) @interpolate(flat) FLAT0_ID0: vec4u,
    @location(3) COLOR0: vec4f,
) -> Output {
    var output: Output;
    output.SV_Target0.x = UV0.y + NORMAL0.z;
    output.SV_Target0.y = bitcast<f32>(FLAT0_ID0.x);
    output.SV_Target0.z = f32(i32(FLAT0_ID0.y));
    output.SV_Target0.w = COLOR0.z;
    return output;
}
