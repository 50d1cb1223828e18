// Chooses the points of a leaf at which the visibility of its probes is sampled, and the planes that may divide them.
#pragma once

#include "base/math.h"
#include "scene/records.h"

#include <span>
#include <vector>

namespace aglow::prt {

constexpr size_t maxSamplesPerLeaf = 256;

/// Points and planes are relative to the leaf's centre, in leaf widths.
struct LeafSamples {
    struct Point {
        vec3 position{};
        vec3 normal{}; ///< 0 in open air.
    };
    struct Plane {
        vec4 equation{};
        bool isFlat = false; ///< See AGLOW_FLAT_PLANE.
    };

    std::vector<Point> points;
    std::vector<Plane> planes;
    bool isPlanar = true; ///< The planes hold all of the leaf's surfaces, and so can divide it exactly.
    bool hasSeveralInstances = false;
};

/// `nearby` holds the indices of the triangles that may touch the leaf.
LeafSamples sampleLeaf(const Aabb& leaf, std::span<const bvh::Triangle> triangles, std::span<const uint32_t> nearby);

} // namespace aglow::prt
