#pragma once

#include "ddgi/passes.h"
#include "ddgi/placement/cascades.h"
#include "ddgi/schedule/boost.h"
#include "scene/scene_view.h"

#include <optional>

namespace aglow::ddgi {

/// The inside of a Ddgi: keeps cascades fitted to the scene and the focus, and tells the passes what has changed.
class DdgiImpl {
    scene::SceneView scene_; // First, so that the device outlives the buffers.

public:
    DdgiImpl(scene::SceneView scene, const DdgiOptions& options);

    void record(VkCommandBuffer commands, const dvec3& focus);
    ProbeRays recordRays(VkCommandBuffer commands, const dvec3& focus);
    void recordBlend(VkCommandBuffer commands);
    void invalidate(const WorldBox& box);
    DdgiStatistics statistics() const { return statistics_; }

    probes::Field field;

private:
    bool generateRays(gpu::Recorder& recorder, const gpu::SharedSet& scene, const dvec3& focus, bool ownTracer);
    void recordRound(gpu::Recorder& recorder, const gpu::SharedSet& scene, const dvec3& focus, uint32_t round);
    void refit(gpu::Recorder& recorder);
    FrameConstants frameConstants(const dvec3& focus) const;
    bool scrollCascades(gpu::Recorder& recorder, const dvec3& focus, FrameConstants& frame);
    void readStatistics(gpu::Recorder& recorder);

    DdgiOptions options_;
    std::vector<Cascade> cascades_;
    std::vector<CascadePlacement> placements_;
    std::optional<Passes> passes_;
    std::optional<uint32_t> fittedVersion_;
    uint64_t changeCursor_ = 0;
    std::vector<WorldBox> invalidated_;
    bool rescanDue_ = false; // It stays set if a frame fails to record.
    uint32_t frameNumber_ = 0;
    uint32_t detectionFramesLeft_ = 0;
    uint32_t idleFrames_ = 0;     // Consecutive frames in which nothing changed and no probe had work.
    uint32_t finishedFrames_ = 0; // Consecutive frames in which all probes were placed and lit.
    size_t staleReadbacks_ = 0;   // Those that are still to come from before the last refit.
    Boost boost_;
    bool isBoosted_ = false;
    float restartingFraction_ = 0; // Of the probes, in the newest finished frame.
    vec3 lastFocus_{0};
    uint64_t recordedInFrame_ = 0;
    std::optional<uint64_t> exportedInFrame_;
    std::vector<gpu::Buffer> readbacks_; // One for each frame in flight.
    DdgiStatistics statistics_;
};

} // namespace aglow::ddgi
