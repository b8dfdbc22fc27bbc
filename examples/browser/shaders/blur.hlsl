// One direction of a Gaussian blur. It grows away from the rows in focus, as with a tilted lens.

cbuffer Lens : register(b0) {
  int2 direction;
  float focusRow;
  float sharpRows;
  float sigmaPerRow;
};

Texture2D<float4> Source : register(t0);
RWTexture2D<unorm float4> Target : register(u0);

[RootSignature("RootConstants(num32BitConstants = 5, b0), DescriptorTable(SRV(t0), UAV(u0))")]
[numthreads(8, 8, 1)]
void CSMain(int2 pixel : SV_DispatchThreadID) {
  int2 size;
  Source.GetDimensions(size.x, size.y);
  float sigma = max(abs(pixel.y - focusRow) - sharpRows, 0) * sigmaPerRow;
  int radius = ceil(3 * sigma);

  float4 sum = float4(Source[pixel].rgb, 1);
  for (int i = 1; i <= radius; i++) {
    float3 before = Source[max(pixel - i * direction, 0)].rgb;
    float3 after = Source[min(pixel + i * direction, size - 1)].rgb;
    sum += float4(before + after, 2) * exp(-i * i / (2 * sigma * sigma));
  }
  Target[pixel] = sum / sum.w;
}
