#pragma once

#include "scene/instances.h"
#include "scene/meshes.h"

namespace aglow::scene {

/// What rays are traced against: one tree of the static instances' triangles, and a top tree over the other
/// instances, which lead to their meshes' own trees. It hears of each edit, and catches up in `update`.
class Trees {
public:
    Trees(gpu::Device& device, Meshes& meshes, Instances& instances);

    void added(uint32_t instance);
    void moved(uint32_t instance);
    void restyled(uint32_t instance); ///< Its material or flags changed.
    void removing(uint32_t instance); ///< Also before it is added again with another mesh.
    void release(Tree& tree);
    void originMoved();

    void update(const dvec3& origin);

    uint32_t staticRoot() const { return static_.root(); }
    uint32_t topRoot() const { return top_.root(); }

    Stream<BvhNode> nodes;
    Stream<Triangle> triangles;
    Stream<InstanceRecord> records;

private:
    bool belongsInStaticTree(const InstanceData& instance) const;
    uint32_t triangleCount(const InstanceData& instance) const;
    bool staticTreeIsStale() const;
    void buildStaticTree();
    void restyleStaticTree();
    void buildTopTree();
    float refitTopTree();
    Aabb boxInTopTree(const InstanceData& instance) const;
    Tree build(std::span<const Triangle> source);
    bool writeRecord(uint32_t index, InstanceData& instance);

    Meshes& meshes_;
    Instances& instances_;
    dvec3 origin_{0};
    Tree static_;
    Tree top_;
    float topAreaWhenBuilt_ = 0;
    std::vector<uint32_t> staleRecords_;
    bool membersChanged_ = false;
    bool anyMoved_ = false;
    bool staticFlagsChanged_ = false;
};

} // namespace aglow::scene
