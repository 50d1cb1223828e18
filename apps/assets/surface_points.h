// Points on a model's triangles, for what is decided about a scene on the CPU.
#pragma once

#include "assets/model.h"

namespace aglow::assets {

struct SurfacePoint {
    size_t instance = 0;
    size_t triangle = 0;
    vec3 barycentrics{0};
    dvec3 position{0};
    dvec3 normal{0}; ///< Of the triangle's front, and of unit length.
};

/// In world space, counter-clockwise from the front.
std::array<dvec3, 3> cornersOf(const Model& model, size_t instance, size_t triangle);

SurfacePoint pointOn(const Model& model, size_t instance, size_t triangle, const vec3& barycentrics);

const Material& materialAt(const Model& model, const SurfacePoint& point);

// Textures are read at their nearest texel.
vec3 albedoAt(const Model& model, const SurfacePoint& point);
vec3 emissionAt(const Model& model, const SurfacePoint& point);
/// Whether most of the light passes through the point: it is in a hole, or on glass.
bool isSeeThrough(const Model& model, const SurfacePoint& point);

/// Point `index` of Roberts' R2 low-discrepancy sequence in the unit square.
glm::dvec2 r2Point(size_t index);

/// Maps the unit square uniformly to the unit sphere.
dvec3 spherePoint(const glm::dvec2& u);

struct SurfaceSamples {
    std::vector<SurfacePoint> points;
    double total = 0; ///< The sum over all triangles of area times weight.
};

/// Spreads `count` points over some instances, with a pdf by area that is in proportion to `weightOf(instance,
/// normal)`. There are none if all weights are 0.
SurfaceSamples sampleSurfaces(const Model& model, std::span<const size_t> instances, size_t count,
                              const std::function<double(size_t, const dvec3&)>& weightOf);

} // namespace aglow::assets
