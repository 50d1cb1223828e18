#include "prt/data/geometry.h"

#include "base/fingerprint.h"

namespace aglow::prt {

std::vector<BakedInstance> bakedInstancesOf(const scene::SceneView& scene) {
    std::vector<BakedInstance> instances;
    for (const scene::StaticInstance& instance : scene.staticInstances()) {
        uint64_t fingerprint = instance.meshFingerprint;
        // The translation is hashed as a coarse double and a float remainder. A float alone would miss a small move far
        // from the origin.
        const dvec3 coarseOrigin = 1024.0 * glm::round(dvec3(instance.worldFromMesh[3]) / 1024.0);
        for (int column = 0; column < 4; ++column) {
            fingerprint = fingerprinted(fingerprint, relativeTo(instance.worldFromMesh, coarseOrigin)[column]);
        }
        const Material& material = *scene.materialOf(instance.index);
        const bool isGlass =
            !material.transmissionTexture.texture && material.transmission * (1 - material.metallic) >= 0.5F;
        instances.push_back({fingerprinted(fingerprint, coarseOrigin), instance.index,
                             isGlass || (material.blendsAlpha && material.alpha < 0.5F)});
    }
    return instances;
}

uint64_t fingerprintOf(std::span<const BakedInstance> instances) {
    uint64_t sum = 0;
    for (const BakedInstance& baked : instances) {
        sum += baked.fingerprint;
    }
    return sum;
}

std::vector<bvh::Triangle> trianglesOf(const scene::SceneView& scene, std::span<const BakedInstance> instances,
                                       const dvec3& origin) {
    std::vector<bvh::Triangle> triangles;
    for (const BakedInstance& baked : instances) {
        scene.appendTriangles(baked.instance, origin, triangles);
    }
    return triangles;
}

// The separating-axis test of Akenine-Moller 2001, "Fast 3D Triangle-Box Overlap Testing".
bool touches(const bvh::Triangle& triangle, const Aabb& box) {
    if (!box.overlaps(boundsOfTriangle(triangle.a, triangle.b, triangle.c))) {
        return false;
    }
    if (box.contains({triangle.a, triangle.a}) || box.contains({triangle.b, triangle.b})) {
        return true;
    }
    const dvec3 centre = box.centre();
    const dvec3 half = dvec3(box.size()) / 2.0;
    const dmat3 corners(dvec3(triangle.a) - centre, dvec3(triangle.b) - centre, dvec3(triangle.c) - centre);
    const auto separates = [&](const dvec3& axis) {
        const dvec3 projections = axis * corners;
        return std::max(-largest(projections), -largest(-projections)) > glm::dot(glm::abs(axis), half);
    };
    const std::array edges{corners[1] - corners[0], corners[2] - corners[1], corners[0] - corners[2]};
    return !separates(glm::cross(edges[0], edges[1])) && std::ranges::none_of(edges, [&](const dvec3& edge) {
        return separates({0, -edge.z, edge.y}) || separates({edge.z, 0, -edge.x}) || separates({-edge.y, edge.x, 0});
    });
}

} // namespace aglow::prt
