// The scene's static geometry as the baker reads it, and the fingerprints that tie a bake to that geometry.
#pragma once

#include "scene/scene_view.h"

namespace aglow::prt {

/// A static instance that takes part in indirect light.
struct BakedInstance {
    uint64_t fingerprint = 0;  ///< A hash of its triangles and its transform, which does not depend on handles.
    uint32_t instance = 0;     ///< Its index in the scene.
    bool isSeeThrough = false; ///< Its material lets most light through, whatever its textures say.
};

std::vector<BakedInstance> bakedInstancesOf(const scene::SceneView& scene);

/// A hash of all the instances, which does not depend on their order.
uint64_t fingerprintOf(std::span<const BakedInstance> instances);

/// The instances' triangles, relative to `origin`.
std::vector<bvh::Triangle> trianglesOf(const scene::SceneView& scene, std::span<const BakedInstance> instances,
                                       const dvec3& origin);

/// Whether a triangle overlaps a box.
bool touches(const bvh::Triangle& triangle, const Aabb& box);

} // namespace aglow::prt
