// The probes' descriptor set, and reading one probe. Part of irradiance.glsl, and no interface of its own.
#ifndef AGLOW_PROBE_ACCESS_GLSL
#define AGLOW_PROBE_ACCESS_GLSL

#include "octahedral.glsl"
#include "probe_layout.glsl"

// clang-format off
#ifdef AGLOW_HLSL
[[vk::binding(0, AGLOW_SET)]] cbuffer AglowUniforms { AglowGrid aglowGrid; };
[[vk::binding(1, AGLOW_SET)]] StructuredBuffer<uint> aglowRecords;
[[vk::binding(2, AGLOW_SET)]] StructuredBuffer<vec4> aglowOffsets;
[[vk::binding(3, AGLOW_SET)]] StructuredBuffer<AglowCell> aglowCells;
[[vk::binding(4, AGLOW_SET)]] Texture2D<vec4> aglowIrradianceAtlas;
[[vk::binding(5, AGLOW_SET)]] Texture2D<vec4> aglowDistanceAtlas;
[[vk::binding(6, AGLOW_SET)]] SamplerState aglowSampler;
[[vk::binding(7, AGLOW_SET)]] StructuredBuffer<uvec4> aglowTree;
[[vk::binding(8, AGLOW_SET)]] StructuredBuffer<AglowBakedProbe> aglowBakedProbes;
#define AGLOW_SAMPLE(atlas, uv) atlas.SampleLevel(aglowSampler, uv, 0.0)
#else
layout(set = AGLOW_SET, binding = 0) uniform AglowUniforms { AglowGrid aglowGrid; };
layout(set = AGLOW_SET, binding = 1, std430) readonly buffer AglowRecords { uint aglowRecords[]; };
layout(set = AGLOW_SET, binding = 2, std430) readonly buffer AglowOffsets { vec4 aglowOffsets[]; };
layout(set = AGLOW_SET, binding = 3, std430) readonly buffer AglowCells { AglowCell aglowCells[]; };
layout(set = AGLOW_SET, binding = 4) uniform texture2D aglowIrradianceAtlas;
layout(set = AGLOW_SET, binding = 5) uniform texture2D aglowDistanceAtlas;
layout(set = AGLOW_SET, binding = 6) uniform sampler aglowSampler;
layout(set = AGLOW_SET, binding = 7, std430) readonly buffer AglowTree { uvec4 aglowTree[]; };
layout(set = AGLOW_SET, binding = 8, std430) readonly buffer AglowBakedProbes { AglowBakedProbe aglowBakedProbes[]; };
#define AGLOW_SAMPLE(atlas, uv) textureLod(sampler2D(atlas, aglowSampler), uv, 0.0)
#endif
// clang-format on

#define AGLOW_ZERO3 vec3(0.0, 0.0, 0.0)
#define AGLOW_ZERO4 vec4(0.0, 0.0, 0.0, 0.0)

// The floor under the variance of a probe's distances. Higher softens the Chebyshev test, which then leaks more.
const float AGLOW_MIN_VARIANCE = 1e-4;

// How far rounding may put a point behind its flat wall: in cells, and as a fraction of its coordinates. More forgives
// coarser positions, and takes a point in mid-air through a wall that it faces.
const float AGLOW_ROUNDING_IN_CELLS = 1e-3;
const float AGLOW_ROUNDING_OF_POSITION = 1e-6;

float aglowRoundingDepth(vec3 position, float cellWidth) {
    vec3 size = abs(position);
    return AGLOW_ROUNDING_IN_CELLS + AGLOW_ROUNDING_OF_POSITION * max(size.x, max(size.y, size.z)) / cellWidth;
}

struct AglowQuery {
    vec3 position;
    vec3 normal;
    vec3 toViewer;  // The offset to any point that sees this one, or 0.
    bool isCoarse;  // Skips the Chebyshev test, and usually reads only one cascade.
    vec3 facing;    // The direction for which irradiance is wanted. `normal` only weighs the probes.
    bool wantsMean; // Asks for the mean over all directions instead.
    bool mayBorrow; // A region that sees no corner of its cell reads a fallback probe. Otherwise it has no light.
};

AglowQuery aglowQuery(vec3 position, vec3 normal, vec3 toViewer, bool isCoarse) {
    AglowQuery query = {position, normal, toViewer, isCoarse, normal, false, true};
    return query;
}

// The corner that bits 0, 1 and 2 name.
ivec3 aglowCorner(uint corner) {
    return ivec3(corner & 1u, (corner >> 1u) & 1u, corner >> 2u);
}

// One of the 4 x 4 x 4 probes around a cell, from the cell's lowest corner.
ivec3 aglowAroundCell(uint which) {
    return ivec3(which & 3u, (which >> 2u) & 3u, (which >> 4u) & 3u) - 1;
}

// `cell` counts from the cascade's lowest probe.
uint aglowProbeIndex(AglowCascade cascade, ivec3 cell) {
    ivec3 slot = cell + cascade.wrap;
    slot -= cascade.size * ivec3(greaterThanEqual(slot, cascade.size));
    return cascade.firstIndex + uint((slot.z * cascade.size.y + slot.y) * cascade.size.x + slot.x);
}

vec3 aglowProbeOffset(uint probe, uint record) {
    return aglowOffsets[aglowGrid.hasByteOffsets != 0u ? record & AGLOW_OFFSET_BITS : probe].xyz;
}

vec2 aglowAtlasUv(uint probe, vec2 inTile) {
    return (vec2(probe % AGLOW_ATLAS_COLUMNS, probe / AGLOW_ATLAS_COLUMNS) + 0.5 + inTile) * aglowGrid.tileUv;
}

// The factor of the exponent that a probe's irradiance texels share.
float aglowProbeScale(uint record) {
    return uintBitsToFloat((record & AGLOW_EXPONENT_BITS) << (23u - AGLOW_EXPONENT_SHIFT));
}

// From 0 for a probe that has no light yet, to 1 after its first few updates.
float aglowProbeConfidence(uint record) {
    return float((record & AGLOW_CONFIDENCE_BITS) >> AGLOW_CONFIDENCE_SHIFT) / float(AGLOW_FULL_CONFIDENCE);
}

vec3 aglowProbeIrradiance(uint probe, uint record, vec2 octahedralNormal) {
    vec2 uv = aglowAtlasUv(probe, octahedralNormal * aglowGrid.irradianceRadius);
    return AGLOW_SAMPLE(aglowIrradianceAtlas, uv).rgb * aglowProbeScale(record);
}

// The mean irradiance over the six axes. That is exact for the first nine spherical harmonics, which hold nearly all of
// it.
vec3 aglowProbeMean(uint probe, uint record) {
    vec3 sum = AGLOW_ZERO3;
    for (uint i = 0u; i < 6u; ++i) {
        vec3 axis = vec3(aglowCorner(1u << (i >> 1u))) * ((i & 1u) == 0u ? 1.0 : -1.0);
        sum += aglowProbeIrradiance(probe, record, aglowOctahedralPoint(axis));
    }
    return sum / 6.0;
}

// What a query asks of one probe. `octahedralNormal` is that of `query.facing`.
vec3 aglowProbeLight(uint probe, uint record, AglowQuery query, vec2 octahedralNormal) {
    return query.wantsMean ? aglowProbeMean(probe, record) : aglowProbeIrradiance(probe, record, octahedralNormal);
}

// Chebyshev's upper bound on the probability that a probe sees a point at the distance d, as in variance shadow maps
// (Donnelly and Lauritzen 2006). `moments` are the mean distance in that direction, and the mean of its square.
//
//     P = variance / (variance + max(d - mean, 0)^2)
float aglowChebyshevBound(vec2 moments, float d) {
    float variance = max(moments.y - moments.x * moments.x, AGLOW_MIN_VARIANCE);
    float beyond = max(d - moments.x, 0.0);
    return variance / (variance + beyond * beyond);
}

// For a DDGI probe. `toPoint` is in units of the cascade's maxDistance.
float aglowChebyshevVisibility(uint probe, vec3 toPoint) {
    vec2 uv = aglowAtlasUv(probe, aglowOctahedralPoint(toPoint) * aglowGrid.distanceRadius);
    return aglowChebyshevBound(AGLOW_SAMPLE(aglowDistanceAtlas, uv).rg, length(toPoint));
}

vec4 aglowUnpackPlane(uvec2 bits) {
    return vec4(ivec4(bits.x << 16u, bits.x, bits.y << 16u, bits.y) >> 16) / 32767.0;
}

#endif
