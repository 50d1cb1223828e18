#pragma once

#include "scene/geometry/instances.h"
#include "scene/geometry/meshes.h"
#include "scene/lights/light_bvh.h"
#include "scene/materials/materials.h"

#include <map>

namespace aglow::scene {

/// The emissive triangles, in a light BVH of two levels. An instance that moves refits its own tree, and the path above
/// that. The list is empty unless someone holds a lease, and an emitter that is not listed is still found by rays.
class EmitterList {
public:
    EmitterList(gpu::Device& device, LightBvhNodes& nodes, const Meshes& meshes, const Materials& materials,
                const Instances& instances);

    std::shared_ptr<const void> lease() const { return lease_; }

    /// These take note of an edit of any instance, and cannot fail. The first is for one that keeps its triangles and
    /// textures.
    void movedOrDimmed(uint32_t instance) { note(instance, false); }
    void changed(uint32_t instance) { note(instance, true); }

    void update(const dvec3& origin);
    bool isAboutToBeListed() const; ///< Whether the next `update` will find emitters for a new lease.
    void describe(SceneConstants& constants) const;
    uint64_t updatedTriangles() const { return updatedTriangles_; } ///< By all updates so far.

    gpu::MirroredBuffer<Emitter> triangles;

private:
    struct Listed {
        explicit Listed(LightBvhNodes& nodes) : bvh(nodes) {}

        Range triangles; ///< By their places in the mesh.
        uint32_t triangleCount = 0;
        std::vector<float> textureMeans; ///< The emissive texture's luminance over each triangle, if there is one.
        LightBvh bvh;
        uint32_t lightInTop = 0;
    };

    void markStale(uint32_t instance, bool isNew) noexcept;
    void note(uint32_t instance, bool isNew);
    bool glows(const InstanceData& instance) const;
    bool list(uint32_t instance, const dvec3& origin);
    void unlist(uint32_t instance);
    std::vector<float> textureMeansOf(const InstanceData& instance) const;
    std::vector<LightBvh::Leaf> place(uint32_t instance, const Listed& listed, const dvec3& origin);
    void buildTop();

    gpu::Device& device_;
    LightBvhNodes& nodes_;
    const Meshes& meshes_;
    const Materials& materials_;
    const Instances& instances_;
    std::shared_ptr<const void> lease_ = std::make_shared<bool>(); // Only its count of owners matters.
    std::map<uint32_t, Listed> listed_;
    std::map<uint32_t, bool> stale_; // True for an instance that must be listed anew.
    LightBvh top_;
    Range copies_; // Of each listed instance's first emitter. A ray's hit finds its own emitter by them.
    uint32_t listedTriangles_ = 0;
    uint64_t updatedTriangles_ = 0;
    dvec3 origin_{0};
    bool allStale_ = true;
    bool hasWarned_ = false;
};

} // namespace aglow::scene
