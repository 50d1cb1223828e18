#pragma once

#include "scene/accel/accel.h"
#include "scene/lights/light_bvh.h"
#include "scene/materials/materials.h"

#include <map>

namespace aglow::scene {

/// The emissive triangles, in a light BVH of two levels. An instance that moves refits its own tree, and the path above
/// that. The list is empty unless someone holds a lease, and an emitter that is not listed is still found by rays.
class EmitterList {
public:
    EmitterList(gpu::Device& device, LightBvhNodes& nodes, const Meshes& meshes, const Materials& materials,
                Instances& instances, Accel& accel);

    std::shared_ptr<const void> lease() { return lease_; }

    /// These take note of an edit of any instance, and cannot fail. The first is for one that keeps its triangles and
    /// textures.
    void movedOrDimmed(uint32_t instance) noexcept { note(instance, false); }
    void changed(uint32_t instance) noexcept { note(instance, true); }
    void invalidateAll() { allStale_ = true; }

    void update(const dvec3& origin);
    uint32_t root() const { return top_.root(); }
    uint64_t updatedTriangles() const { return updatedTriangles_; } ///< By all updates so far.

    gpu::MirroredBuffer<Emitter> triangles;

private:
    struct Listed {
        explicit Listed(LightBvhNodes& nodes) : bvh(nodes) {}

        Range triangles;
        std::vector<float> textureMeans; ///< The emissive texture's luminance over each triangle, if there is one.
        LightBvh bvh;
        uint32_t lightInTop = 0;
    };

    void note(uint32_t instance, bool isNew) noexcept;
    bool glows(const InstanceData& instance) const;
    void setFirstEmitter(uint32_t instance, uint32_t first);
    bool list(uint32_t instance, const dvec3& origin);
    void unlist(uint32_t instance);
    std::vector<float> textureMeansOf(const InstanceData& instance) const;
    std::vector<LightBvh::Leaf> place(uint32_t instance, const Listed& listed, const dvec3& origin);
    void buildTop();

    gpu::Device& device_;
    LightBvhNodes& nodes_;
    const Meshes& meshes_;
    const Materials& materials_;
    Instances& instances_;
    Accel& accel_;
    std::shared_ptr<const void> lease_ = std::make_shared<bool>(); // Only its count of owners matters.
    std::map<uint32_t, Listed> listed_;
    std::map<uint32_t, bool> stale_; // True for an instance that must be listed anew.
    LightBvh top_;
    uint32_t listedTriangles_ = 0;
    uint64_t updatedTriangles_ = 0;
    bool allStale_ = true;
    bool hasWarned_ = false;
};

} // namespace aglow::scene
