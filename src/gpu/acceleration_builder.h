#pragma once

#include "gpu/recorder.h"

#include <deque>

namespace aglow::gpu {

/// Builds, refits and compacts the driver's acceleration structures. Its commands are timed as "scene.build".
class AccelerationBuilder {
public:
    using Shared = std::shared_ptr<AccelerationStructure>;

    struct Job {
        Shared target; ///< It keeps its storage if that is large enough.
        AccelerationBuild description;
        bool refits = false; ///< That needs the counts of the last build.
    };

    /// Records them in batches, whose builds run side by side in parts of one scratch buffer. No job may read another's
    /// target. If it fails, a target that had no storage before must be dropped.
    void build(Recorder& recorder, std::span<const Job> jobs);

    /// Copies some structures whose builds have finished into storage of their real size, often half. Each of those
    /// then has a new address, and is appended to `moved`, even if a later one fails.
    void compact(Recorder& recorder, std::vector<Shared>& moved);

private:
    struct Batch;

    // A batch's structures, whose compacted sizes the GPU writes after it has built them.
    struct SizeQuery {
        std::shared_ptr<Resource> pool;
        std::vector<std::weak_ptr<AccelerationStructure>> structures;
        uint64_t readyInFrame = 0;
    };

    struct Compaction {
        std::weak_ptr<AccelerationStructure> structure;
        VkDeviceSize bytes = 0;
    };

    void record(Recorder& recorder, Batch& batch);
    void querySizes(Recorder& recorder, std::span<const Job> jobs);
    void readSizes(Device& device);

    Buffer scratch_;
    std::deque<SizeQuery> queries_;
    std::deque<Compaction> compactions_;
};

} // namespace aglow::gpu
