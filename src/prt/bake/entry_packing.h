// Packs and unpacks transfer entries on the CPU. prt/data/patches.glsl does the same in shaders.
#pragma once

#include "prt/data/records.h"

#include <glm/geometric.hpp>
#include <glm/gtc/packing.hpp>
#include <glm/packing.hpp>

#include <algorithm>
#include <cmath>

namespace aglow::prt {

inline float weightOf(uint32_t directionAndWeight) {
    return glm::unpackHalf1x16(static_cast<uint16_t>(directionAndWeight >> 16U));
}

inline vec2 octahedralPointOf(uint32_t directionAndWeight) {
    return glm::unpackSnorm2x8(static_cast<uint16_t>(directionAndWeight));
}

/// Swaps the octahedral map's inner diamond, which holds the upper hemisphere, with its corners.
inline vec2 foldOctahedron(const vec2& p) {
    return {std::copysign(1 - std::abs(p.y), p.x), std::copysign(1 - std::abs(p.x), p.y)};
}

inline vec3 directionOf(uint32_t directionAndWeight) {
    const vec2 p = octahedralPointOf(directionAndWeight);
    const float z = 1 - std::abs(p.x) - std::abs(p.y);
    return glm::normalize(vec3(z >= 0 ? p : foldOctahedron(p), z));
}

/// The weight is rounded to seven bits of mantissa, which is finer than the rays resolve and compresses well.
inline uint32_t packDirectionAndWeight(const vec3& direction, float weight) {
    const vec2 p = vec2(direction) / std::max(glm::dot(glm::abs(direction), vec3(1)), 1e-30F);
    return glm::packSnorm2x8(direction.z >= 0 ? p : foldOctahedron(p)) | ((glm::packHalf1x16(weight) + 4U) & ~7U)
                                                                             << 16U;
}

/// The cell, in an 8 x 8 grid over the octahedral map, that holds the entry's direction.
inline uint32_t sectorOf(uint32_t directionAndWeight) {
    return (directionAndWeight >> 5U & 7U) | (directionAndWeight >> 10U & 0x38U);
}

/// 0 stands for white.
inline vec3 unpackEntryTint(uint32_t bits) {
    return bits != 0 ? 3.0F * vec3(glm::unpackUnorm4x8(bits)) : vec3(1);
}

inline uint32_t packEntryTint(const vec3& tint) {
    return glm::packUnorm4x8(vec4(tint / glm::dot(tint, vec3(1)), 0));
}

} // namespace aglow::prt
