// The scene's depth as the sun sees it. Without a pixel shader, the pipeline draws only depth.

#include "common.hlsli"

[RootSignature(SceneRootSignature)]
float4 VSMain(float3 position : POSITION) : SV_Position {
  return mul(worldToShadow, ObjectToWorld(position));
}
