#pragma once

#include "ddgi/probe_set.h"

namespace aglow::ddgi {

/// The inside of a Ddgi: keeps probes that suit the scene, the options and the foci.
///
/// When the current ones no longer do, it fits others, and lights those in every second frame. The current ones go on
/// serving until then, so the light never goes out.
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
    uint32_t focusCount_ = 1;               // That they are fitted to.
    uint32_t framesWithFewerFoci_ = 0;
    uint32_t firstVersionAfterRestoring_ = 0; // Earlier ones may be of the level before.
    bool currentFallsShort_ = false;          // Of the scene or of a focus, and not only of the options.
    bool wasTurnOfNext_ = false;
    uint64_t recordedInFrame_ = 0;
    ProbeSet* exporting_ = nullptr; // Between `recordRays` and `recordBlend`.
    std::optional<Snapshot> restoring_;
    std::optional<SnapshotCopy> copy_;
};

} // namespace aglow::ddgi
