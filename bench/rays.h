// The rays that both tracers get, relative to the scene's origin.
#pragma once

#include "assets/model.h"

namespace aglow::bench {

struct Ray {
    vec4 origin, direction;
};

/// 256 from each probe of an even grid over the box.
std::vector<Ray> probeRays(const Aabb& box, uint32_t probesAlongEdge);

/// From where rays hit, toward the sun.
std::vector<Ray> shadowRays(std::span<const Ray> rays, std::span<const float> distances, const vec3& toSun, float gap);

/// In tiles of 8 x 8 pixels.
std::vector<Ray> primaryRays(const assets::Viewpoint& viewpoint, uvec2 size, const dvec3& origin);

} // namespace aglow::bench
