// Packs and unpacks transfer entries, and maps between directions and the sky's patches.
#ifndef AGLOW_PRT_DATA_PATCHES_GLSL
#define AGLOW_PRT_DATA_PATCHES_GLSL

#include "prt/data/records.h"
#include "sampling/sphere.glsl"

uint packDirectionAndWeight(vec3 direction, float solidAngle) {
    return packSnorm4x8(vec4(aglowOctahedralPoint(direction), 0.0, 0.0)) |
           packHalf2x16(vec2(0.0, solidAngle / STERADIANS_PER_UNIT));
}

vec3 directionOf(TransferEntry entry) {
    return aglowOctahedralDirection(unpackSnorm4x8(entry.directionAndWeight).xy);
}

// A solid angle in units of STERADIANS_PER_UNIT, or the relative weight of a cluster's member.
float weightOf(TransferEntry entry) {
    return unpackHalf2x16(entry.directionAndWeight).y;
}

// Square roots give dark colours more of the eight bits.
uint packTint(vec3 tint) {
    return packUnorm4x8(vec4(sqrt(tint), 0.0));
}

// The colour of glass, scaled to a mean of 1. The light that it absorbs has gone to the glass's own surfel.
uint packEntryTint(vec3 tint) {
    return packUnorm4x8(vec4(tint / max(tint.r + tint.g + tint.b, 1e-30), 0.0));
}

vec3 unpackEntryTint(uint bits) {
    return 3.0 * unpackUnorm4x8(bits).rgb;
}

// The sky's patches are cells of longitude and latitude, like the texels of its image.
uint skyPatchOf(vec3 direction) {
    float turns = direction.xz == vec2(0.0) ? 0.0 : fract(atan(direction.z, direction.x) / (2.0 * PI));
    vec2 cell = vec2(turns, acos(clamp(direction.y, -1.0, 1.0)) / PI) * vec2(SKY_COLUMNS, SKY_ROWS);
    return min(uint(cell.y), SKY_ROWS - 1u) * SKY_COLUMNS + min(uint(cell.x), SKY_COLUMNS - 1u);
}

// `within` runs from 0 to 1 across the patch.
vec3 directionInSkyPatch(uint skyPatch, vec2 within) {
    vec2 uv = (vec2(skyPatch % SKY_COLUMNS, skyPatch / SKY_COLUMNS) + within) / vec2(SKY_COLUMNS, SKY_ROWS);
    return aroundZ(sin(PI * uv.y), cos(PI * uv.y), uv.x).xzy;
}

#endif
