#pragma once

#include <aglow/prt.h>

#include "base/range_allocator.h"
#include "probes/feedback.h"
#include "probes/field.h"
#include "prt/data/baked.h"

#include <map>

namespace aglow::prt {

/// Streams a bake's blocks to the GPU. A loaded block takes one range of slots in each buffer. Blocks refer to each
/// other's probes and patches by number, and page tables map those numbers to slots, so loading one block never
/// rewrites another.
class Store {
public:
    Store(const scene::SceneView& scene, std::shared_ptr<const Index> index);

    const Index& index() const { return *index_; }
    /// These two only allocate and free slots. The next `upload` carries them out.
    void load(std::shared_ptr<const Block> block);
    void unload(uint32_t number);
    uint32_t blockCount() const { return countOf(residents_); }
    uint32_t probeCount() const;

    /// Applies the pending loads and unloads, and publishes the bake to the lookup. Returns whether the set of blocks
    /// changed.
    bool upload(gpu::Recorder& recorder, const dvec3& sceneOrigin, const PrtOptions& options);

    /// One more than the last slot in use. Slots below it may be empty.
    uint32_t probeSlots() const { return ends_[Probes]; }
    uint32_t chunkSlots() const { return ends_[Chunks]; }
    uint32_t clusterSlots() const { return ends_[Clusters]; }

    probes::Field field;
    probes::PrtResources lookup; ///< The buffers that `field` publishes to the lookup.
    probes::UsageFeedback feedback;
    gpu::Buffer probes, schedules, entries, surfels, chunks, clusters, patchStates, patchPages;
    gpu::Buffer markedRadiances; ///< Each surfel's, when it last marked its surroundings as changing.
    gpu::Buffer patchSpheres;    ///< The centre and the radius of a sphere around each patch. The sky's are 0.

private:
    /// The kinds of slot, each with an allocator of its own. Rows are those of the tree buffer.
    enum Kind : uint8_t { Rows, Probes, Entries, Chunks, Clusters, Patches, KindCount };
    using Ranges = std::array<Range, KindCount>;

    struct Resident {
        std::shared_ptr<const Block> block;
        Ranges ranges{};
        uvec4 blockRow{};
        bool isUploaded = false;
    };

    /// The rows at the start of the tree buffer that hold the table of blocks and the probes' page table.
    uint32_t tableRows() const;
    void release(const Ranges& ranges);
    void growBuffers(gpu::Recorder& recorder);
    void erase(gpu::Recorder& recorder, const Ranges& ranges) const;
    void uploadBlock(gpu::Recorder& recorder, Resident& resident) const;
    void uploadTables(gpu::Recorder& recorder) const;

    std::shared_ptr<const Index> index_;
    std::vector<RangeAllocator> allocators_;
    std::array<uint32_t, KindCount> ends_{};
    std::map<uint32_t, Resident> residents_;
    std::vector<Ranges> freedRanges_; ///< Of unloaded blocks, until they are cleared on the GPU.
    bool changed_ = true;
    /// The scene's origin, the intensity and the bounce strength, as they were last published.
    std::optional<std::pair<dvec3, vec2>> published_;
};

} // namespace aglow::prt
