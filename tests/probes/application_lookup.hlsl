// application_lookup.comp in HLSL.
#define AGLOW_SET 1
#include <aglow/shaders/irradiance.hlsl>

[[vk::binding(0, 0)]] RWStructuredBuffer<float4> answers;

[numthreads(1, 1, 1)]
void main() {
    float3 position = float3(0.0, 0.0, -1.0);
    float3 up = float3(0.0, 1.0, 0.0);
    answers[0] = float4(aglowIrradiance(position, up), 0.0);
    answers[1] = float4(aglowIrradianceSeenFrom(position, up, position + up), 0.0);
    answers[2] = float4(aglowMeanIrradiance(position + up), 0.0);
    answers[3] = float4(aglowRoughRadiance(position, up, float3(-1.0, 0.0, 0.0)), 0.0);
    answers[4] = float4(aglowRoughRadiance(position, up, float3(1.0, 0.0, 0.0)), 0.0);
    answers[5] = float4(aglowCoverage(position + up), 0.0, 0.0, 0.0);
    answers[6] = float4(aglowCoverage(position + 100.0 * up), 0.0, 0.0, 0.0);
    answers[7] = float4(aglowResolves(position, 1e-3), aglowResolves(position, 10.0), 0.0, 0.0);
}
