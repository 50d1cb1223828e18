#pragma once

#include "base/math.h"
#include "scene/records.h"

#include <numbers>

namespace aglow::scene {

/// Where some lights are, which way they shine, and how strongly. The default value holds no light.
struct LightBounds {
    static constexpr float allDirections = std::numbers::pi_v<float>;
    static constexpr float hemisphere = allDirections / 2;
    static constexpr float unlimitedRange = 1e15F;
    static constexpr float maxIntensity = 1e25F; ///< Leaves room for sums, and for dividing by squared distances.

    Aabb box{};
    vec3 axis{0, 1, 0};
    float coneRadians = allDirections;  ///< Every normal lies within this angle of the axis,
    float emissionRadians = hemisphere; ///< and light leaves within this angle of a normal.
    float intensity = 0;                ///< Luminous: the irradiance at distance 1, along a normal.
    float bouncedIntensity = 0;
    float range = unlimitedRange;
};

LightBounds unionOf(const LightBounds& a, const LightBounds& b);

/// Writes the bounds into a node, and leaves its links as they are.
void store(const LightBounds& bounds, LightBvhNode& node);

} // namespace aglow::scene
