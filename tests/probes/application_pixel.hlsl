// A forward pass that uses each of the other HLSL includes, so that they keep compiling.
[[vk::binding(0, 0)]] StructuredBuffer<uint> samplerTable;
[[vk::binding(1, 0)]] Texture2D<float4> radianceMap;
[[vk::binding(4, 0)]] Texture2D<float4> skyImage;
[[vk::binding(5, 0)]] SamplerState bilinear;

#define AGLOW_SET 1
#define AGLOW_SAMPLER_TABLE(index) samplerTable[index]
#define AGLOW_RADIANCE_MAP(texel) radianceMap.Load(int3(texel, 0))
#define AGLOW_SKY_IMAGE(uv) skyImage.SampleLevel(bilinear, uv, 0.0)
#include <aglow/shaders/probe_rays.hlsl>
#include <aglow/shaders/radiance.hlsl>
#include <aglow/shaders/rays.hlsl>
#include <aglow/shaders/shadow_sampler.hlsl>
#include <aglow/shaders/sky.hlsl>

[[vk::binding(2, 0)]] StructuredBuffer<AglowHit> hits;
[[vk::binding(3, 0)]] StructuredBuffer<AglowRay> probeRays;

float4 main(float4 pixel : SV_Position) : SV_Target {
    AglowHit hit = hits[uint(pixel.x)];
    float2 offset = aglowDiscSample(AGLOW_BLUE, uint2(pixel.xy), 0u, 0u, 4u) +
                    aglowSquareSample(AGLOW_SOBOL, uint2(pixel.xy), 0u, 0u, 4u);
    float3 sky = aglowSkyRadiance(hit.normal, probeRays[0].direction, hit.position) +
                 aglowSunRadiance(hit.normal, probeRays[0].direction, hit.position, offset.y);
    return float4(sky + aglowRadiance(hit.position, hit.normal, probeRays[0].direction, offset.x, probeRays[0].origin),
                  1.0);
}
