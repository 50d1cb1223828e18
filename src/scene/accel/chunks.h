#pragma once

#include "scene/accel/stale_records.h"
#include "scene/geometry/instances.h"
#include "scene/geometry/meshes.h"

#include <future>
#include <map>

namespace aglow::scene {

/// Static instances that lie close together, merged into one BLAS. Their boxes may overlap at no cost, as they could
/// not in the TLAS. Its quads are relative to an anchor, so moving the scene's origin leaves them as they are.
struct Chunk {
    std::vector<uint32_t> members; ///< As it was built. Those that have left since are hidden from all rays.
    WorldBox bounds{};
    dvec3 anchor{0};
    uint64_t triangleCount = 0;
    uint64_t liveTriangleCount = 0;
    double triangleWidth = 0; ///< A typical one.

    std::future<BuiltBlas> building{};
    Blas blas{};
    bool isTraced = false;         ///< It has been built, uploaded and swapped in.
    uint32_t record = NO_INSTANCE; ///< The InstanceRecord that places it, unless it is the main chunk.
    bool flagsAreStale = false;    ///< Those of its quads, on the GPU.
    bool flagsHaveChanged = false; ///< Since it was built.
    uint32_t successor = 0;        ///< The chunk that is being built to replace it, or a part of it.
};

/// Merges static instances into chunks.
///
/// All that the scene has at its first frame becomes the *main chunk*, which rays enter without the TLAS. An instance
/// that is added later waits in the TLAS, while a task builds a chunk of it and its neighbours. A scene that is known
/// to stream begins with small chunks too, since a large one would have to be rebuilt as it is left behind. With ray
/// queries, so does one of over two million triangles, whose single build would hold a slow GPU for too long.
class Chunks {
public:
    Chunks(BlasStore& store, Meshes& meshes, Instances& instances, StaleRecords& stale, bool streams)
        : store_(store), meshes_(meshes), instances_(instances), stale_(stale), streams_(streams) {}

    /// After it, the three calls below cannot fail for that instance.
    void reserve(uint32_t instance);
    void offer(uint32_t instance);    ///< It is merged in time, if it is suitable.
    void withdraw(uint32_t instance); ///< It leaves its chunk, if it has one.
    void flagsChanged(uint32_t instance);

    /// With `isLoading` it builds all at once. Otherwise it takes what it uploads from `budget`.
    void update(const dvec3& origin, bool isLoading, uint64_t& budget);
    /// After the InstanceRecords have been uploaded.
    void recordFlags(gpu::Recorder& recorder, const gpu::Buffer& records, const gpu::SpecConstants& specConstants);

    uint32_t chunkOf(uint32_t instance) const { return memberships_[instance].chunk; } ///< Its number, or 0.
    bool willMerge(uint32_t instance) const;
    Chunk* placedBy(uint32_t record); ///< Null if that record is no chunk's.
    Chunk* main() { return main_ != 0 ? &chunks_.at(main_) : nullptr; }
    uint64_t version() const { return version_; } ///< Grows when a chunk comes or goes.
    uint32_t pendingCount() const;
    void describe(SceneConstants& constants) const;

private:
    struct Membership {
        uint32_t chunk = 0;
        uint32_t nextChunk = 0; ///< One that is being built with it.
        uint32_t triangleCount = 0;
        uint32_t placedChunk = 0; ///< In place of the above, if this index is lent to a chunk.
        bool isWaiting = false;   ///< It is listed in `waiting_`.
    };

    bool isSuitable(uint32_t instance) const;
    uint64_t triangleCountOf(std::span<const uint32_t> group) const;
    WorldBox boundsOf(std::span<const uint32_t> group) const;
    double excessOf(const Chunk& chunk) const;
    bool isWornOut(const Chunk& chunk) const;
    void appendLiveMembers(uint32_t number, std::vector<uint32_t>& group) const;
    double typicalTriangleWidthOf(std::span<const uint32_t> group) const;
    std::vector<uint32_t> compactPartOf(std::span<uint32_t> group, uint64_t maxTriangles) const;
    std::vector<uint32_t> nextGroup(uint64_t maxTriangles);

    void plan(bool isLoading);
    void build(std::vector<uint32_t> group, bool isImmediate);
    void advance(uint32_t number, uint64_t& budget);
    void advanceIfThereIsRoom(uint32_t number, uint64_t& budget);
    void abandon(uint32_t number);
    void swapIn(uint32_t number);
    void releaseOwnBlases(uint32_t number);
    void forgetSuccessor(uint32_t number) noexcept;
    void dropEmptyChunks() noexcept;

    BlasStore& store_;
    Meshes& meshes_;
    Instances& instances_;
    StaleRecords& stale_;
    bool streams_;
    dvec3 origin_{0};

    std::map<uint32_t, Chunk> chunks_; // By numbers from 1, which are never used again.
    uint32_t lastNumber_ = 0;
    uint32_t main_ = 0;
    std::vector<Membership> memberships_; // By instance.
    std::vector<uint32_t> waiting_;
    uint64_t version_ = 0;
    bool mustPlan_ = false;
};

} // namespace aglow::scene
