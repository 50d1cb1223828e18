#pragma once

#include "probes/layout.h"
#include "scene/scene_view.h"

namespace aglow::probes {

/// What <aglow/shaders/detail/probe_access.glsl> reads of DDGI probes.
struct DdgiResources {
    gpu::Buffer records, offsets, cells;
    gpu::Image irradiance, distances;
};

/// The same for PRT probes.
struct PrtResources {
    gpu::Buffer tree, probes;
};

/// The descriptor set behind <aglow/shaders/irradiance.glsl>: what probes of either kind look like from outside.
///
/// A technique owns its resources, and publishes them here. A reader gets read-only bindings and nothing else.
class Field {
public:
    Field(scene::SceneView scene, bool isBaked);
    Field(const Field&) = delete;
    Field& operator=(const Field&) = delete;
    ~Field() = default;

    /// Readers see these from now on. If it throws, they go on seeing what they saw.
    void publish(gpu::Recorder& recorder, const DdgiResources& resources, const AglowGrid& grid);
    void publish(gpu::Recorder& recorder, const PrtResources& resources, const AglowBake& bake);

    const scene::SceneView& scene() const { return scene_; } ///< Whose light it holds.
    void requireScene(const scene::SceneView& scene) const {
        require(scene_.isSameScene(scene), "these probes belong to another Scene");
    }
    bool isBaked() const { return isBaked_; }

    /// Those of the scene and of these probes together.
    gpu::SpecConstants specConstants() const;
    /// For the library's own passes. Throws if nothing has been published.
    gpu::SharedSet bindings() const;
    VkDescriptorSetLayout applicationLayout() const { return *applicationLayout_; }
    VkDescriptorSet applicationSet() const;

private:
    void uploadGrid(gpu::Recorder& recorder, const AglowGrid& grid);

    scene::SceneView scene_;
    gpu::Buffer grid_;
    DdgiResources ddgi_;
    PrtResources prt_;
    bool isBaked_;
    std::array<gpu::Binding, 9> bindings_;
    gpu::Owned<VkDescriptorSetLayout> applicationLayout_;
};

/// Checks the places that a technique is asked to centre on.
std::vector<dvec3> checkedFoci(std::span<const Position> foci);

} // namespace aglow::probes
