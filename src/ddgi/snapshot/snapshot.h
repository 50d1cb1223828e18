// DDGI probes and their light, on the CPU. transfer.cpp takes them from the GPU and back, and encoding.cpp turns them
// into bytes, whose format docs/ddgi.md describes.
#pragma once

#include "ddgi/placement/cascades.h"
#include "ddgi/probe_storage.h"

namespace aglow::ddgi {

/// What is kept of a ProbeState. The guides are not: they are learnt again within a few updates.
struct SavedState {
    std::array<int32_t, 3> gridCoord{};
    uint32_t flags = 0;
    float blendWeight = 0, bouncesPending = 0;
    uint32_t updateCount = 0;
    float mean = 0, variance = 0, peak = 0;
};

struct Snapshot {
    DdgiOptions options; ///< Only the fields that `placeAlike` compares are saved.
    std::vector<Cascade> cascades;
    std::vector<Cell> firstCells{};

    // By probe. Classic probes have no cells.
    std::vector<uint32_t> records{};
    std::vector<probes::AglowCell> cells{};
    std::vector<SavedState> states{};
    std::vector<uint16_t> irradiance{}, distances{}; ///< The atlases' half floats.

    /// Gives the arrays the lengths that the cascades call for.
    void makeRoom();
    /// Its own options where they place the probes, and the given ones for the rest.
    DdgiOptions optionsWith(DdgiOptions others) const;
};

/// A snapshot on its way from the GPU.
class SnapshotCopy {
public:
    /// `layout` lacks only the arrays.
    SnapshotCopy(gpu::Recorder& recorder, Snapshot layout, const ProbeStorage& storage, const gpu::Buffer& states);

    Snapshot read() const; ///< Throws unless the GPU has made the copy.

private:
    Snapshot layout_;
    gpu::Buffer records_, cells_, states_, irradiance_, distances_;
    gpu::Buffer isPending_;
};

void upload(gpu::Recorder& recorder, const Snapshot& snapshot, const ProbeStorage& storage, const gpu::Buffer& states);

std::vector<std::byte> encode(const Snapshot& snapshot);
/// It checks every number that a shader will use as an index or a bound, and that all light is finite.
Snapshot decode(std::span<const std::byte> bytes);

} // namespace aglow::ddgi
