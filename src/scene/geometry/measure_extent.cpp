#include "scene/geometry/measure_extent.h"

namespace aglow::scene {
namespace {

constexpr uint64_t wantedSamples = 65536;
constexpr double outlierShare = 0.005;

struct Patch {
    WorldBox box;
    dvec3 normal{};
    double area = 0;
    bool isSliver = false; ///< As the edge of a wide slab of ground is.
};

// Every so many triangles, each standing for those skipped. Small meshes are taken whole: they hold the large walls.
std::vector<Patch> samplePatches(std::span<const ExtentPart> parts, const dvec3& centre) {
    const auto perInstance = static_cast<uint32_t>(std::max<uint64_t>(4, wantedSamples / (parts.size() + 1)));
    std::vector<Patch> patches;
    for (const ExtentPart& part : parts) {
        const uint32_t count = part.geometry->triangleCount;
        const uint32_t stride = (count / (4 * perInstance)) | 1U; // Odd, so as to meet both halves of quads.
        const dmat4 transform = relativeTo(toGlm(part.worldFromMesh), centre);
        for (uint32_t i = 0; i < count; i += stride) {
            const Triangle t = part.geometry->triangleAt(part.geometry->placeOf(i), transform);
            const dvec3 normal = glm::cross(dvec3(t.b - t.a), dvec3(t.c - t.a));
            if (const double length = glm::length(normal); length > 0) {
                Patch& patch = patches.emplace_back(Patch{{}, normal / length, length / 2 * stride});
                for (const vec3& corner : {t.a, t.b, t.c}) {
                    patch.box.grow(centre + dvec3(corner));
                }
                patch.isSliver = glm::dot(patch.box.size(), patch.box.size()) > 100 * length;
            }
        }
    }
    return patches;
}

// The axis that most area faces along.
int upAxis(const std::vector<Patch>& patches) {
    dvec3 facing(0);
    for (const Patch& patch : patches) {
        facing += patch.area * glm::abs(patch.normal);
    }
    return longestAxis(facing);
}

// Leaves each patch only the area that does not face up or down: walls count, floors do not.
double discountFloors(std::vector<Patch>& patches, int up) {
    std::erase_if(patches, [&](const Patch& patch) { return std::abs(patch.normal[up]) > 0.98 || patch.isSliver; });
    double area = 0;
    for (Patch& patch : patches) {
        patch.area *= 1 - patch.normal[up] * patch.normal[up];
        area += patch.area;
    }
    return area;
}

// The least value of `key` once `ignoredArea` of the patches with the lowest keys is set aside.
template <typename Key>
double robustMinimum(const std::vector<Patch>& patches, double ignoredArea, const Key& key) {
    std::vector<std::pair<double, double>> keyed;
    keyed.reserve(patches.size());
    for (const Patch& patch : patches) {
        keyed.emplace_back(key(patch), patch.area);
    }
    std::ranges::sort(keyed);
    return std::ranges::find_if(keyed, [&](const auto& entry) { return (ignoredArea -= entry.second) < 0; })->first;
}

} // namespace

Extent measureExtent(std::span<const ExtentPart> parts) {
    Extent extent;
    std::ranges::for_each(parts, [&](const ExtentPart& part) { extent.bounds.grow(part.bounds); });
    if (extent.bounds.empty()) {
        return extent;
    }

    std::vector<Patch> walls = samplePatches(parts, extent.bounds.centre());
    const int up = upAxis(walls);
    const double wallArea = discountFloors(walls, up);
    if (walls.empty()) {
        extent.features = extent.bounds;
        extent.freePath = largest(extent.bounds.size()) / 2;
        return extent;
    }

    dvec3 core(0);
    for (int axis = 0; axis < 3; ++axis) {
        const double ignored = outlierShare * wallArea;
        core[axis] = -robustMinimum(walls, ignored, [&](const Patch& patch) { return -patch.box.max[axis]; }) -
                     robustMinimum(walls, ignored, [&](const Patch& patch) { return patch.box.min[axis]; });
    }
    for (const Patch& wall : walls) {
        extent.features.grow(wall.box);
    }
    core = glm::max(core, core[up] / 4); // A lone wall has no thickness, yet light varies beside it.

    // Cauchy's mean chord, 4 V / A. Where surfaces face all ways alike, walls are two thirds of them.
    // In the open, ground and sky end most paths.
    extent.freePath = 4 * core.x * core.y * core.z / std::max(1.5 * wallArea, 2 * WorldBox{dvec3(0), core}.halfArea());
    return extent;
}

} // namespace aglow::scene
