#pragma once

#include "ddgi/probe_set.h"

namespace aglow::ddgi {

/// The inside of a Ddgi: keeps probes that suit the scene, the options and the foci.
///
/// When the `current_` probes no longer do, it fits the `next_` ones, and gives them the rays of every second frame.
/// Readers see the current ones until the next are lit, so the light never goes out.
class DdgiImpl {
    scene::SceneView scene_; // First, so that the device outlives the buffers.

public:
    DdgiImpl(scene::SceneView scene, const DdgiOptions& options);

    void setOptions(const DdgiOptions& options);
    void compile() const;

    void record(VkCommandBuffer commands, const std::vector<dvec3>& foci);
    ProbeRays recordRays(VkCommandBuffer commands, const std::vector<dvec3>& foci);
    void recordBlend(VkCommandBuffer commands);
    void invalidate(const WorldBox& box);
    DdgiStatistics statistics() const;

    void recordSnapshot(VkCommandBuffer commands);
    std::vector<std::byte> snapshot();
    void restore(std::span<const std::byte> bytes);

    probes::Field field;

private:
    void beginFrame(gpu::Recorder& recorder, std::span<const dvec3> foci);
    void followFocusCount(uint32_t count);
    void refit(gpu::Recorder& recorder);
    bool adapt(gpu::Recorder& recorder, ProbeSet& probes, std::span<const Cascade> fitted) const;
    bool isCurrentDisposable() const;
    bool isNextReady() const;
    bool isTurnOfNext();

    DdgiOptions options_;
    std::unique_ptr<ProbeSet> current_, next_;
    std::optional<uint32_t> fittedVersion_; // Of the scene's extent. Empty if anything else calls for a fit.
    uint32_t focusCount_ = 1;               // The number of foci that the probes are fitted to.
    uint32_t framesWithFewerFoci_ = 0;
    uint32_t firstVersionAfterRestoring_ = 0; // Earlier versions of the extent may be of the previous level.
    bool currentFallsShort_ = false;          // The current probes miss a part of the scene or a focus.
    bool wasTurnOfNext_ = false;
    uint64_t recordedInFrame_ = 0;
    ProbeSet* exporting_ = nullptr; // Between `recordRays` and `recordBlend`.
    std::optional<Snapshot> restoring_;
    std::optional<SnapshotCopy> copy_;
};

} // namespace aglow::ddgi
