#pragma once

#include <aglow/prt.h>

#include "prt/data/store.h"
#include "prt/relight/instances.h"
#include "prt/relight/pacing.h"
#include "scene/scene_view.h"

namespace aglow::prt {

/// The implementation of Prt. It follows the scene's changes, and records the passes until the light has converged.
/// relighter.cpp describes the method.
class Relighter {
    scene::SceneView scene_; // First, so that the device outlives the buffers.

public:
    Relighter(scene::SceneView scene, std::shared_ptr<const Index> index, const PrtOptions& options);

    void setOptions(const PrtOptions& options);
    void reset() { resetPending_ = true; }
    void invalidate() { invalidated_ = true; }
    void compile() const;
    void record(VkCommandBuffer commands, const std::vector<dvec3>& foci, const std::optional<ShadowMap>& sunMap);
    PrtStatistics statistics() const;
    const scene::SceneView& scene() const { return scene_; }

    Store store;

private:
    /// A copy of one frame's RelightActivity, which the CPU reads once that frame has finished.
    struct Readback {
        gpu::Buffer activity;
        uint32_t frame = 0; ///< 0 if it holds nothing.
        bool ranSurfelPass = false;
    };

    void followScene(gpu::Recorder& recorder, const std::optional<ShadowMap>& sunMap);
    /// Uploads what has changed, and returns whether anything had.
    bool updateSunMap(gpu::Recorder& recorder, const std::optional<ShadowMap>& sunMap);
    uint32_t budget() const;
    void readActivity();
    /// Sets the count in `constants`, which must last until the pass runs.
    gpu::Pass beginPass(gpu::Recorder& recorder, const gpu::Shader& shader, RelightConstants& constants,
                        uint32_t count) const;
    void recordProbePasses(gpu::Recorder& recorder, RelightConstants constants);
    void recordPasses(gpu::Recorder& recorder, RelightConstants constants, const gpu::Binding& sunMap);

    PrtOptions options_;
    bool resetPending_ = false;
    bool invalidated_ = false;
    uint64_t changeCursor_ = 0;
    uint64_t skyVersion_ = 0;
    Pacing pacing_;
    InstanceMatch instances_;
    std::vector<std::byte> sunMapBytes_; ///< As last uploaded.
    std::vector<dvec3> foci_;
    bool strengthChanged_ = false;
    uint32_t phase_ = 0; ///< Of the staggered passes.
    float sweeps_ = 0;   ///< How many times the budget has covered all probes since the last change or waking.

    /// Passes are recorded until a frame after the last change, and after the last waking, is known to have been idle.
    uint32_t lastRecordedFrame_ = 0;
    uint32_t lastWokenFrame_ = 0; ///< Probes that were stale, but had to wait, may now run.
    uint32_t lastIdleFrame_ = 0;  ///< Its passes found nothing to relight.

    RelightActivity latestActivity_{};
    gpu::Buffer activity_, jobs_, sunMapConstants_;
    gpu::Image emptySunMap_;
    std::vector<Readback> readbacks_; // One for each frame in flight.
};

} // namespace aglow::prt
