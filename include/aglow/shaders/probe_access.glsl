// The probes' descriptor set, and reading one probe. Part of irradiance.glsl, and no interface of its own.
#ifndef AGLOW_PROBE_ACCESS_GLSL
#define AGLOW_PROBE_ACCESS_GLSL

#include "octahedral.glsl"
#include "probe_layout.glsl"

// clang-format off
layout(set = AGLOW_SET, binding = 0) uniform AglowUniforms { AglowGrid aglowGrid; };
layout(set = AGLOW_SET, binding = 1, std430) readonly buffer AglowRecords { uint aglowRecords[]; };
layout(set = AGLOW_SET, binding = 2, std430) readonly buffer AglowOffsets { vec4 aglowOffsets[]; };
layout(set = AGLOW_SET, binding = 3, std430) readonly buffer AglowCells { AglowCell aglowCells[]; };
layout(set = AGLOW_SET, binding = 7, std430) readonly buffer AglowTree { uvec4 aglowTree[]; };
layout(set = AGLOW_SET, binding = 8, std430) readonly buffer AglowBakedProbes { AglowBakedProbe aglowBakedProbes[]; };
// clang-format on
layout(set = AGLOW_SET, binding = 4) uniform texture2D aglowIrradianceAtlas;
layout(set = AGLOW_SET, binding = 5) uniform texture2D aglowDistanceAtlas;
layout(set = AGLOW_SET, binding = 6) uniform sampler aglowSampler;

struct AglowQuery {
    vec3 position;
    vec3 normal;
    vec3 toViewer; // The way to any point that sees this one, or 0.
    bool quick;    // Reads a single cascade, and no distances.
};

// The corner that bits 0, 1 and 2 name.
ivec3 aglowCorner(uint corner) {
    return ivec3(corner & 1u, (corner >> 1u) & 1u, corner >> 2u);
}

// One of the 4 x 4 x 4 probes around a cell, from the cell's lowest corner.
ivec3 aglowAround(uint which) {
    return ivec3(which & 3u, (which >> 2u) & 3u, (which >> 4u) & 3u) - 1;
}

// `cell` counts from the window's lowest probe.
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

float aglowProbeScale(uint record) {
    return uintBitsToFloat((record & AGLOW_EXPONENT_BITS) << (23u - AGLOW_EXPONENT_SHIFT));
}

vec3 aglowProbeIrradiance(uint probe, uint record, vec2 octahedralNormal) {
    vec2 uv = aglowAtlasUv(probe, octahedralNormal * aglowGrid.irradianceRadius);
    return textureLod(sampler2D(aglowIrradianceAtlas, aglowSampler), uv, 0.0).rgb * aglowProbeScale(record);
}

// Chebyshev's bound on the chance that a probe sees a point. `toPoint` is in shares of the cascade's reach.
float aglowProbeSees(uint probe, vec3 toPoint) {
    vec2 uv = aglowAtlasUv(probe, aglowOctahedralPoint(toPoint) * aglowGrid.distanceRadius);
    vec2 moments = textureLod(sampler2D(aglowDistanceAtlas, aglowSampler), uv, 0.0).rg;
    float variance = max(moments.y - moments.x * moments.x, 1e-4);
    float beyond = max(length(toPoint) - moments.x, 0.0);
    return variance / (variance + beyond * beyond);
}

// Which side of a cell's planes a point is on, built up a plane at a time.
struct AglowSides {
    uint region;
    uint ownPlane; // A bit for the plane that the point's surface lies in, if any.
    uint ownSide;
    float nearest;
};

const AglowSides AGLOW_NO_SIDES = AglowSides(0u, 0u, 0u, AGLOW_ON_PLANE);

// The normal picks the side of the surface's own plane. No bias moves the point, so none can cross a wall.
void aglowAddSide(inout AglowSides sides, uint index, vec4 plane, vec3 point, vec3 normal) {
    float height = dot(plane, vec4(point, 1.0));
    float alignment = dot(plane.xyz, normal);
    sides.region |= height > 0.0 ? 1u << index : 0u;
    if (abs(alignment) > 0.5 && abs(height) < sides.nearest) {
        sides = AglowSides(sides.region, 1u << index, alignment > 0.0 ? 1u << index : 0u, abs(height));
    }
}

uint aglowRegion(AglowSides sides) {
    return (sides.region & ~sides.ownPlane) | sides.ownSide;
}

vec4 aglowUnpackPlane(uvec2 bits) {
    return vec4(ivec4(bits.x << 16u, bits.x, bits.y << 16u, bits.y) >> 16) / 32767.0;
}

#endif
