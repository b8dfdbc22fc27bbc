diagnostic(off, derivative_uniformity);

@group(0) @binding(0) var<uniform> Material: array<vec4u, 1>;
@group(0) @binding(129) var Maps_0: texture_2d<f32>;
@group(0) @binding(130) var Maps_1: texture_2d<f32>;
@group(0) @binding(131) var Maps_2: texture_2d<f32>;
@group(0) @binding(384) var Point: sampler;

struct Output {
    @location(0) SV_Target0: vec4f,
}

@fragment
fn main(@builtin(position) SV_Position0: vec4f) -> Output {
    var output: Output;
    var v5: f32;
    var v15: f32;
    var v22: f32;
    let v1 = select(u32(max(SV_Position0.y, 0.0f)), 0xffffffffu, SV_Position0.y >= 4.2949673e+09f) + select(u32(max(SV_Position0.x, 0.0f)), 0xffffffffu, SV_Position0.x >= 4.2949673e+09f);
    let v2 = Material[0].x;
    let v3 = vec2f(SV_Position0.x, SV_Position0.y);
    switch select(select(1u, 0u, v2 == 1u), 2u, v2 == 2u) {
        case 0u {
            let v4 = textureSample(Maps_1, Point, v3).x;
            v5 = v4;
        }
        case 1u {
            let v6 = textureSample(Maps_0, Point, v3).x;
            v5 = v6;
        }
        default {
            let v7 = textureSample(Maps_2, Point, v3).x;
            v5 = v7;
        }
    }
    let v8 = select(select(1u, 0u, v1 == 1u), 2u, v1 == 2u);
    let v9 = dpdxCoarse(SV_Position0.x);
    let v10 = dpdxCoarse(SV_Position0.y);
    let v11 = vec2f(v9, v10);
    let v12 = dpdyCoarse(SV_Position0.x);
    let v13 = dpdyCoarse(SV_Position0.y);
    let v14 = vec2f(v12, v13);
    switch v8 {
        case 0u {
            v15 = textureSampleGrad(Maps_1, Point, v3, v11, v14).x;
        }
        case 1u {
            v15 = textureSampleGrad(Maps_0, Point, v3, v11, v14).x;
        }
        default {
            v15 = textureSampleGrad(Maps_2, Point, v3, v11, v14).x;
        }
    }
    let v16 = dpdxCoarse(SV_Position0.x);
    let v17 = dpdxCoarse(SV_Position0.y);
    let v18 = vec2f(v16 * 0.5f, v17 * 0.5f);
    let v19 = dpdyCoarse(SV_Position0.x);
    let v20 = dpdyCoarse(SV_Position0.y);
    let v21 = vec2f(v19 * 0.5f, v20 * 0.5f);
    switch v8 {
        case 0u {
            v22 = textureSampleGrad(Maps_1, Point, v3, v18, v21).x;
        }
        case 1u {
            v22 = textureSampleGrad(Maps_0, Point, v3, v18, v21).x;
        }
        default {
            v22 = textureSampleGrad(Maps_2, Point, v3, v18, v21).x;
        }
    }
    output.SV_Target0.x = v5;
    output.SV_Target0.y = v15;
    output.SV_Target0.z = v22;
    output.SV_Target0.w = 0.0f;
    return output;
}
