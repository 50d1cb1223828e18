#include "scene/accel/chunks.h"

#include "base/workers.h"
#include "scene/shaders.h"

#include <numeric>

namespace aglow::scene {
namespace {

// Further instances of a mesh may add this many triangles to the chunks. Beyond that they all share the mesh's own
// BLAS, which saves memory and traces more slowly.
constexpr uint64_t maxCopiedTriangles = 32768;

// The limits of a streamed chunk. Larger ones trace faster, take longer to arrive, and are sooner partly removed.
constexpr uint64_t maxChunkTriangles = 131072;
constexpr size_t maxChunkInstances = 2048;
// A chunk below this is absorbed by a new one that overlaps it, and a group below it is never split.
constexpr uint64_t smallChunkTriangles = 16384;
constexpr uint32_t maxPendingChunks = 3;

// With ray queries one command builds a chunk, and the GPU cannot be interrupted in it. So the first frame's chunks
// have a limit too.
constexpr uint64_t maxTrianglesOfOneCommand = gpu::workPerSlice / gpu::workPerBuiltTriangle;

// A chunk is anchored anew once its anchor is this many of its triangles' widths further from the origin than it need
// be. Rays then start 0.04% of that width further from their surfaces.
constexpr double maxAnchorExcess = 1000;

} // namespace

void Chunks::reserve(uint32_t instance) {
    stale_.reserve(instance);
    waiting_.reserve(std::bit_ceil(size_t{instance} + 1));
    memberships_.resize(std::max<size_t>(memberships_.size(), instance + 1));
}

bool Chunks::isSuitable(uint32_t instance) const {
    const InstanceData* data = instances_.at(instance);
    if (data == nullptr || data->description.dynamic) {
        return false;
    }
    const MeshData& mesh = meshes_[data->description.mesh];
    return !mesh.keepsOwnBlas && mesh.triangleCount() != 0 &&
           uint64_t{mesh.users.count - 1} * mesh.triangleCount() <= maxCopiedTriangles;
}

void Chunks::offer(uint32_t instance) {
    if (isSuitable(instance)) {
        if (!std::exchange(memberships_[instance].isWaiting, true)) {
            waiting_.push_back(instance);
        }
        mustPlan_ = true;
    }
}

void Chunks::flagsChanged(uint32_t instance) {
    for (const uint32_t number : {memberships_[instance].chunk, memberships_[instance].nextChunk}) {
        if (number != 0) {
            Chunk& chunk = chunks_.at(number);
            chunk.flagsAreStale = chunk.flagsHaveChanged = mustPlan_ = true;
            ++version_;
            if (chunk.record != NO_INSTANCE) {
                stale_.add(chunk.record);
            }
        }
    }
}

void Chunks::withdraw(uint32_t instance) {
    flagsChanged(instance);
    Membership& membership = memberships_[instance];
    if (membership.chunk != 0) {
        chunks_.at(membership.chunk).liveTriangleCount -= membership.triangleCount;
    }
    membership.chunk = membership.nextChunk = 0;
}

bool Chunks::willMerge(uint32_t instance) const {
    return memberships_[instance].nextChunk != 0 || (memberships_[instance].isWaiting && isSuitable(instance));
}

Chunk* Chunks::placedBy(uint32_t record) {
    return memberships_[record].placedChunk != 0 ? &chunks_.at(memberships_[record].placedChunk) : nullptr;
}

uint32_t Chunks::pendingCount() const {
    return static_cast<uint32_t>(
        std::ranges::count_if(chunks_, [](const auto& entry) { return !entry.second.isTraced; }));
}

uint64_t Chunks::triangleCountOf(std::span<const uint32_t> group) const {
    return std::accumulate(group.begin(), group.end(), uint64_t{0}, [&](uint64_t sum, uint32_t instance) {
        return sum + meshes_[instances_.at(instance)->description.mesh].triangleCount();
    });
}

WorldBox Chunks::boundsOf(std::span<const uint32_t> group) const {
    WorldBox bounds;
    std::ranges::for_each(group, [&](uint32_t instance) { bounds.grow(instances_.at(instance)->bounds); });
    return bounds;
}

// A geometric mean over the triangles, so that a wide ground does not hide the detail on it.
double Chunks::typicalTriangleWidthOf(std::span<const uint32_t> group) const {
    double sum = 0;
    for (const uint32_t& instance : group) {
        const auto count = static_cast<double>(triangleCountOf({&instance, 1}));
        sum += count * std::log(instances_.at(instance)->bounds.halfArea() / count) / 2;
    }
    return std::exp(sum / static_cast<double>(triangleCountOf(group)));
}

// By how much a point's coordinates in the chunk can exceed those relative to the origin, and with them its rounding.
double Chunks::excessOf(const Chunk& chunk) const {
    return std::max(glm::distance(chunk.anchor, origin_) - distanceTo(chunk.bounds, origin_), 0.0);
}

// The driver's BLAS takes quads for opaque, so once their flags have changed every hit must ask the shader.
bool Chunks::isWornOut(const Chunk& chunk) const {
    return chunk.isTraced && chunk.successor == 0 &&
           (2 * chunk.liveTriangleCount < chunk.triangleCount ||
            excessOf(chunk) > maxAnchorExcess * chunk.triangleWidth ||
            (store_.device.vk.rayQuery && chunk.flagsHaveChanged));
}

void Chunks::appendLiveMembers(uint32_t number, std::vector<uint32_t>& group) const {
    std::ranges::copy_if(chunks_.at(number).members, std::back_inserter(group),
                         [&](uint32_t instance) { return memberships_[instance].chunk == number; });
}

// Halves the instances in space, until the larger half is small enough and in one piece.
std::vector<uint32_t> Chunks::compactPartOf(std::span<uint32_t> group, uint64_t maxTriangles) const {
    for (uint64_t triangles = triangleCountOf(group); group.size() > 1;) {
        const bool isTooLarge = triangles > maxTriangles || group.size() > maxChunkInstances;
        const WorldBox bounds = boundsOf(group);
        const int axis = longestAxis(bounds.size());
        const auto upper = std::partition(group.begin(), group.end(), [&](uint32_t instance) {
            return instances_.at(instance)->bounds.centre()[axis] < bounds.centre()[axis];
        });
        const size_t split = upper == group.end() || upper == group.begin() ? group.size() / 2 : group.end() - upper;
        const std::array halves{group.last(split), group.first(group.size() - split)};
        const bool isScattered =
            boundsOf(halves[0]).halfArea() + boundsOf(halves[1]).halfArea() < bounds.halfArea() / 2;
        if (!isTooLarge && !(isScattered && triangles > smallChunkTriangles)) {
            break;
        }
        const uint64_t inFirst = triangleCountOf(halves[0]);
        group = halves.at(2 * inFirst >= triangles ? 0 : 1);
        triangles = std::max(inFirst, triangles - inFirst);
    }
    return {group.begin(), group.end()};
}

std::vector<uint32_t> Chunks::nextGroup(uint64_t maxTriangles) {
    std::vector<uint32_t> chosen = compactPartOf(waiting_, maxTriangles);
    const WorldBox bounds = boundsOf(chosen);
    uint64_t absorbed = 0;
    for (const auto& [number, chunk] : chunks_) {
        if (chunk.isTraced && chunk.successor == 0 && absorbed + chunk.liveTriangleCount < smallChunkTriangles &&
            chunk.bounds.overlaps(bounds)) {
            appendLiveMembers(number, chosen);
            absorbed += chunk.liveTriangleCount;
        }
    }
    return chosen;
}

// It begins one build at most, so that a frame's work stays small.
void Chunks::plan(bool isLoading) {
    std::erase_if(waiting_, [&](uint32_t instance) {
        Membership& membership = memberships_[instance];
        membership.isWaiting = membership.chunk == 0 && membership.nextChunk == 0 && isSuitable(instance);
        return !membership.isWaiting;
    });
    const uint64_t waitingTriangles = triangleCountOf(waiting_);
    uint64_t allTriangles = waitingTriangles;
    std::ranges::for_each(chunks_, [&](const auto& entry) { allTriangles += entry.second.liveTriangleCount; });
    const auto worn = std::ranges::find_if(chunks_, [&](const auto& entry) { return isWornOut(entry.second); });

    std::vector<uint32_t> group;
    const bool loadsAll = isLoading && !streams_;
    const bool fitsOneBuild = !store_.device.vk.rayQuery || allTriangles <= maxTrianglesOfOneCommand;
    const bool mergesAll =
        ((loadsAll && fitsOneBuild) || allTriangles <= maxTrianglesBuiltAtOnce) && pendingCount() == 0;
    if (mergesAll && (!waiting_.empty() || worn != chunks_.end())) {
        group = waiting_;
        std::ranges::for_each(chunks_, [&](const auto& entry) { appendLiveMembers(entry.first, group); });
        std::ranges::sort(group);
    } else if (waitingTriangles > maxTrianglesBuiltAtOnce) {
        group = nextGroup(loadsAll ? maxTrianglesOfOneCommand : maxChunkTriangles);
    } else if (worn != chunks_.end()) {
        appendLiveMembers(worn->first, group);
        group = compactPartOf(group, maxChunkTriangles);
    }
    mustPlan_ = !group.empty();
    if (mustPlan_) {
        build(std::move(group), mergesAll || isLoading);
    }
}

void Chunks::build(std::vector<uint32_t> group, bool isImmediate) {
    Chunk chunk{.bounds = boundsOf(group),
                .triangleCount = triangleCountOf(group),
                .triangleWidth = typicalTriangleWidthOf(group)};
    const bool isNearOrigin = distanceTo(chunk.bounds, origin_) < largest(chunk.bounds.size());
    chunk.anchor = isNearOrigin ? origin_ : glm::clamp(origin_, chunk.bounds.min, chunk.bounds.max);
    std::vector<BlasPart> parts;
    parts.reserve(group.size());
    uint64_t quadCount = 0;
    for (const uint32_t index : group) {
        const InstanceData& instance = *instances_.at(index);
        const MeshData& mesh = meshes_[instance.description.mesh];
        parts.push_back({mesh.geometry, relativeTo(instance.worldFromMesh(), chunk.anchor), mesh.indices.range.first,
                         index, instance.flags});
        quadCount += mesh.geometry->quads.size();
    }
    store_.quads.requireRoom(quadCount);
    const bool hasRoomForDuplicates = 2 * quadCount <= store_.quads.capacity();
    const auto preference = store_.orNone(hasRoomForDuplicates ? bvh::BvhPreference::Fast : bvh::BvhPreference::Small);

    const Workers workers = store_.device.workers();
    if (isImmediate) {
        if (chunk.triangleCount > maxTrianglesBuiltAtOnce) {
            store_.device.log(LogLevel::Info,
                              "building the BLAS of " + std::to_string(chunk.triangleCount) + " static triangles");
        }
        std::promise<BuiltBlas> built;
        built.set_value(buildBlas(parts, preference, workers));
        chunk.building = built.get_future();
    } else {
        chunk.building = workers.start([all = std::move(parts), preference]() mutable {
            return buildBlas(std::exchange(all, {}), preference, Workers::none());
        });
    }
    chunk.members = std::move(group);
    const uint32_t number = ++lastNumber_;
    for (const uint32_t instance : chunks_.emplace(number, std::move(chunk)).first->second.members) {
        memberships_[instance].nextChunk = number;
        if (const uint32_t old = memberships_[instance].chunk; old != 0) {
            chunks_.at(old).successor = number;
        }
    }
    if (isImmediate) {
        uint64_t unlimited = ~uint64_t{0};
        advance(number, unlimited);
    }
}

void Chunks::forgetSuccessor(uint32_t number) noexcept {
    for (auto& [other, chunk] : chunks_) {
        chunk.successor = chunk.successor == number ? 0 : chunk.successor;
    }
}

// Its members go back to where they were.
void Chunks::abandon(uint32_t number) {
    const auto found = chunks_.find(number);
    for (const uint32_t instance : found->second.members) {
        if (memberships_[instance].nextChunk == number) {
            memberships_[instance].nextChunk = 0;
            offer(instance);
        }
    }
    forgetSuccessor(number);
    store_.release(found->second.blas);
    chunks_.erase(found);
}

void Chunks::advance(uint32_t number, uint64_t& budget) {
    Chunk& chunk = chunks_.at(number);
    try {
        if (isReady(chunk.building)) {
            chunk.blas = store_.add(chunk.building.get(), 0);
        }
        if (chunk.blas && store_.send(chunk.blas, budget)) {
            reserve(instances_.reserve());
            swapIn(number);
        }
    } catch (...) {
        abandon(number);
        throw;
    }
}

// Rays are right without it, so a device that cannot hold it beside what it replaces is no error.
void Chunks::advanceIfThereIsRoom(uint32_t number, uint64_t& budget) {
    try {
        advance(number, budget);
    } catch (const Failure& failure) {
        if (failure.code() != ErrorCode::LimitExceeded) {
            throw;
        }
        mustPlan_ = false;
    }
}

void Chunks::swapIn(uint32_t number) {
    Chunk& chunk = chunks_.at(number);
    for (const uint32_t instance : chunk.members) {
        if (Membership& membership = memberships_[instance]; membership.nextChunk == number) {
            membership.nextChunk = 0;
            withdraw(instance);
            membership.chunk = number;
            membership.triangleCount = static_cast<uint32_t>(triangleCountOf({&instance, 1}));
            chunk.liveTriangleCount += membership.triangleCount;
            stale_.add(instance);
        }
    }
    forgetSuccessor(number);
    releaseOwnBlases(number);
    dropEmptyChunks();
    chunk.isTraced = mustPlan_ = true;
    if (main_ == 0) {
        main_ = number;
    } else {
        chunk.record = instances_.lendIndex();
        memberships_[chunk.record].placedChunk = number;
        stale_.add(chunk.record);
    }
    ++version_;
}

void Chunks::releaseOwnBlases(uint32_t number) {
    for (const uint32_t instance : chunks_.at(number).members) {
        if (chunkOf(instance) == 0) {
            continue;
        }
        if (MeshData& mesh = meshes_[instances_.at(instance)->description.mesh];
            mesh.blas && !mesh.keepsOwnBlas && std::exchange(mesh.lastAskedByChunk, number) != number) {
            bool isNeeded = false;
            meshes_.userLinks.forEach(mesh.users, [&](uint32_t user) { isNeeded |= chunkOf(user) == 0; });
            if (!isNeeded) {
                store_.release(mesh.blas);
            }
        }
    }
}

void Chunks::dropEmptyChunks() noexcept {
    for (auto entry = chunks_.begin(); entry != chunks_.end();) {
        Chunk& chunk = entry->second;
        if (!chunk.isTraced || chunk.liveTriangleCount != 0) {
            ++entry;
            continue;
        }
        if (chunk.record != NO_INSTANCE) {
            memberships_[chunk.record].placedChunk = 0;
            stale_.add(chunk.record);
            instances_.takeBack(chunk.record);
        }
        main_ = main_ == entry->first ? 0 : main_;
        store_.release(chunk.blas);
        entry = chunks_.erase(entry);
        ++version_;
    }
}

void Chunks::update(const dvec3& origin, bool isLoading, uint64_t& budget) {
    if (std::exchange(origin_, origin) != origin) {
        mustPlan_ = true;
        ++version_;
    }
    std::array<uint32_t, maxPendingChunks> pending{};
    for (size_t count = 0; const auto& [number, chunk] : chunks_) {
        if (!chunk.isTraced) {
            pending.at(count++) = number;
        }
    }
    for (const uint32_t number : pending) {
        if (number != 0) {
            advanceIfThereIsRoom(number, budget);
        }
    }
    dropEmptyChunks();
    if (mustPlan_ && !isLoading && pendingCount() < maxPendingChunks) {
        plan(false);
    }
    while (mustPlan_ && isLoading) {
        plan(true);
    }
}

void Chunks::recordFlags(gpu::Recorder& recorder, const gpu::Buffer& records, const gpu::SpecConstants& specConstants) {
    constexpr uint32_t maxThreads = 1U << 23U;
    for (auto& [number, chunk] : chunks_) {
        if (chunk.isTraced && chunk.flagsAreStale) {
            const Range quads = chunk.blas.quads.range;
            recorder.pass(shaders::chunk_flags)
                .specialise(specConstants)
                .reads(records)
                .writes(store_.quads.buffer(), store_.quads.buffer())
                .constants(ChunkFlagsConstants{quads.first, quads.count, number})
                .run(std::min(quads.count, maxThreads));
            chunk.flagsAreStale = false;
        }
    }
}

void Chunks::describe(SceneConstants& constants) const {
    constants.staticRoot = bvh::NO_CHILD;
    for (const auto& [number, chunk] : chunks_) {
        if (chunk.isTraced) {
            constants.anchorError = std::max(constants.anchorError, static_cast<float>(4e-7 * excessOf(chunk)));
        }
        if (number == main_) {
            constants.staticAnchor = chunk.anchor - origin_;
            constants.staticRoot = chunk.blas.root();
            constants.staticOpaqueCount = chunk.blas.opaqueCount;
        }
    }
}

} // namespace aglow::scene
