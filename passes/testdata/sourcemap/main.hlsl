#include "lib/light.hlsli"
#define WOBBLE(x) (cos(x) + 1)

cbuffer Settings : register(b0) { float gain; uint count; };
Texture2D<float> Heights;
SamplerState Linear;
RWStructuredBuffer<float> Results;
groupshared float partial[8];

[numthreads(8, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    float sum = Heights.SampleLevel(Linear, id.xx, 0);
    for (uint i = 0; i < count; i++) {
        if (Results[i] < 0)
            break;
        sum += falloff(Results[i]);
    }
    /* é€😀 */ float wide = exp2(sum);
    float wobbled = WOBBLE(wide);
    float eased = smoothstep(0.25, gain, wobbled);
    switch (count) {
    case 1:
        eased = floor(eased);
        break;
    }
    // The barrier makes a pass rebuild all control flow.
    while (eased > Results[id]) {
        partial[id] = eased;
        GroupMemoryBarrierWithGroupSync();
        eased -= partial[7 - id];
    }
    Results[id] = eased;
}
