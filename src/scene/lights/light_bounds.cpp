#include "scene/lights/light_bounds.h"

#include <glm/packing.hpp>

namespace aglow::scene {
namespace {

// These cover the rounding of the axis and of the cosine to 16 bits.
constexpr float conePadding = 1e-3F;
constexpr float emissionPadding = 0.02F;

// Widens the cone of `wide` as little as it must to hold that of `narrow`.
void growCone(LightBounds& wide, const LightBounds& narrow) {
    if (wide.coneRadians >= LightBounds::allDirections) {
        return;
    }
    const float cosine = glm::dot(wide.axis, narrow.axis);
    const vec3 across = narrow.axis - cosine * wide.axis;
    const float sine = glm::length(across);
    const float farSide = std::atan2(sine, cosine) + narrow.coneRadians;
    if (farSide <= wide.coneRadians) {
        return;
    }
    // The axis turns by half of what is missing, unless the two are parallel and there is no way to turn it.
    const float turn = sine > 1e-3F ? (farSide - wide.coneRadians) / 2 : 0;
    wide.axis = glm::normalize(std::cos(turn) * wide.axis + std::sin(turn) / std::max(sine, 1e-3F) * across);
    wide.coneRadians = std::min(farSide - turn, LightBounds::allDirections);
}

} // namespace

LightBounds unionOf(const LightBounds& a, const LightBounds& b) {
    if (a.intensity == 0 || b.intensity == 0) {
        return a.intensity == 0 ? b : a;
    }
    const bool isFirstWider = a.coneRadians >= b.coneRadians;
    LightBounds both = isFirstWider ? a : b;
    growCone(both, isFirstWider ? b : a);
    both.box = unionOf(a.box, b.box);
    both.emissionRadians = std::max(a.emissionRadians, b.emissionRadians);
    both.intensity = a.intensity + b.intensity;
    both.bouncedIntensity = a.bouncedIntensity + b.bouncedIntensity;
    both.range = std::max(a.range, b.range);
    return both;
}

void store(const LightBounds& bounds, LightBvhNode& node) {
    const Aabb box = bounds.box.empty() ? Aabb{vec3(0), vec3(0)} : bounds.box;
    node.centre = box.centre();
    node.radius = glm::length(box.size()) / 2;
    node.intensity = bounds.intensity;
    node.bouncedIntensity = bounds.bouncedIntensity;
    node.range = node.radius + bounds.range;
    const float cosEmission = std::max(std::cos(bounds.emissionRadians + emissionPadding), 0.0F);
    node.axisAndCosEmission = {glm::packSnorm2x16(vec2(bounds.axis)),
                               glm::packSnorm2x16(vec2(bounds.axis.z, cosEmission))};
    node.cosCone = std::cos(std::min(bounds.coneRadians + conePadding, LightBounds::allDirections));
}

} // namespace aglow::scene
