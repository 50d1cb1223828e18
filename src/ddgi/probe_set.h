#pragma once

#include "ddgi/passes.h"
#include "ddgi/schedule/boost.h"
#include "ddgi/snapshot/snapshot.h"

namespace aglow::ddgi {

/// The probes of one fit of cascades: it scrolls them with the foci, and tells the passes what has changed.
/// It need not advance in every frame: each time, it takes all the changes since the last.
class ProbeSet {
public:
    ProbeSet(gpu::Recorder& recorder, const scene::SceneView& scene, const DdgiOptions& options,
             std::vector<Cascade> fitted);

    void setOptions(gpu::Recorder& recorder, const DdgiOptions& options); ///< See `storeAlike`, which must hold.
    const DdgiOptions& options() const { return options_; }

    /// Whether this frame's budget may be saved for a later one, by calling `wait` in place of `advance`.
    bool canWait(std::span<const dvec3> foci) const;
    void wait(gpu::Recorder& recorder);

    /// Returns whether it recorded any passes, which it does not once all probes are known to sleep.
    bool advance(gpu::Recorder& recorder, std::span<const dvec3> foci, bool mayBoost);
    ProbeRays exportRays(gpu::Recorder& recorder, std::span<const dvec3> foci);
    void blendImportedRays(gpu::Recorder& recorder);

    void invalidate(const WorldBox& box) { invalidated_.push_back(box); }
    void publish(gpu::Recorder& recorder, probes::Field& field) const; ///< It must have advanced once.

    void restore(gpu::Recorder& recorder, const Snapshot& snapshot); ///< One of the same cascades.
    SnapshotCopy copyForSnapshot(gpu::Recorder& recorder) const;

    const DdgiStatistics& statistics() const { return statistics_; }
    bool areAllLit() const { return finishedFrames_ != 0 && statistics_.settled > 0; }
    uint32_t age() const { return age_; } ///< The frames in which it has advanced or waited.

    std::vector<Cascade> cascades; ///< Only their scroll bounds may be changed from outside.

private:
    struct Readback {
        gpu::Buffer schedule;
        bool hasWaited = false; // Its frame traced nothing, and left no schedule.
    };

    bool generateRays(gpu::Recorder& recorder, std::span<const dvec3> foci, bool ownTracer, uint32_t budgets);
    bool isChangeGentle(std::span<const dvec3> foci) const;
    void recordRound(gpu::Recorder& recorder, uint32_t round);
    FrameConstants frameConstants(uint32_t frames) const; // With the budget of so many.
    bool isAsleep() const { return idleFrames_ > 2 * readbacks_.size(); }
    void scrollCascades(gpu::Recorder& recorder, FrameConstants& frame);
    void readStatistics(gpu::Recorder& recorder, bool waits = false);
    void takeStatistics(const Schedule& finished);

    const scene::SceneView& scene_;
    DdgiOptions options_;
    probes::Field field_; // What its own passes read.
    Passes passes_;
    std::vector<CascadePlacement> placements_;
    std::vector<dvec3> foci_;
    uint64_t changeCursor_;
    std::vector<WorldBox> invalidated_;
    bool rescanDue_ = false; // It stays set if a frame fails to record.
    bool wasRestored_ = false;
    bool shadingChanged_ = false;
    uint32_t age_ = 0;
    uint32_t waitedFrames_ = 0;
    uint32_t frameNumber_ = 7; // A new probe's frame numbers are 0, which must lie well in the past.
    uint32_t detectionFramesLeft_ = 0;
    uint32_t idleFrames_ = 0;     // Consecutive frames in which nothing changed and no probe had work.
    uint32_t finishedFrames_ = 0; // Consecutive frames in which all probes were placed and lit.
    Boost boost_;
    bool isBoosted_ = false;
    float restartingFraction_ = 0;    // Of the probes, in the newest finished frame.
    std::vector<Readback> readbacks_; // One for each frame in flight.
    DdgiStatistics statistics_;
};

} // namespace aglow::ddgi
