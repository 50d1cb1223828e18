#pragma once

#include "gpu/mirrored_buffer.h"
#include "prt/data/baked.h"
#include "prt/relight/records.h"
#include "scene/scene_view.h"

namespace aglow::prt {

/// Matches the scene's instances with a bake's. It gives the baked surfels their current colours, and lists what the
/// bake does not hold: the movers, and the emitters that the light sampler must find.
class InstanceMatch {
public:
    explicit InstanceMatch(gpu::Device& device)
        : materials(device, "prt.constants"), unbaked(device, "prt.constants"),
          bakedEmitterBits(device, "prt.constants") {}

    /// Takes note of a change of the scene, for the next `update`.
    void note(const scene::Change& change);

    /// Uploads what has changed. Returns whether the static instances have, which the change log does not always say.
    bool update(gpu::Recorder& recorder, const scene::SceneView& scene, const Index& index);

    bool hasMovers() const { return hasMovers_; }
    bool hasSampledEmitters() const { return hasSampledEmitters_; }

    gpu::MirroredBuffer<SurfelMaterial> materials; ///< For each of the bake's.
    gpu::MirroredBuffer<UnbakedInstance> unbaked;
    gpu::MirroredBuffer<uint32_t> bakedEmitterBits; ///< A bit for each instance whose emission its surfels send out.

private:
    /// The instance that a baked material was baked from.
    struct Source {
        std::optional<uint32_t> instance; ///< Empty while the scene lacks it.
        uint64_t meshFingerprint = 0;
        bool hasMoved = false; ///< It is no longer where its surfels are.
    };

    void findSources(const scene::SceneView& scene, const Index& index);
    void uploadMaterials(gpu::Recorder& recorder, const scene::SceneView& scene, const Index& index);
    void uploadBounds(gpu::Recorder& recorder, const scene::SceneView& scene);

    // What is out of date. Each implies the next, and costs more.
    bool areSourcesStale_ = true;
    bool areMaterialsStale_ = true;
    bool areBoundsStale_ = true;

    uint64_t staticVersion_ = 0;
    dvec3 origin_{};
    std::vector<Source> sources_;
    std::vector<scene::ActiveInstance> active_;
    bool hasMovers_ = false;
    bool hasSampledEmitters_ = false;
};

} // namespace aglow::prt
