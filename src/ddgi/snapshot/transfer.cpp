#include "ddgi/snapshot/snapshot.h"

#include "ddgi/options.h"
#include "ddgi/records.h"

namespace aglow::ddgi {
namespace {

size_t halfCountOf(const gpu::ImageShape& shape) {
    return size_t{shape.width} * shape.height * (shape.format == VK_FORMAT_R16G16_SFLOAT ? 2 : 4);
}

SavedState saved(const ProbeState& state) {
    return {{state.gridCoord.x, state.gridCoord.y, state.gridCoord.z},
            state.flags,
            state.history.blendWeight,
            state.history.bouncesPending,
            state.updateCount,
            state.detector.mean,
            state.detector.variance,
            state.detector.peak};
}

ProbeState restored(const SavedState& state) {
    return {.gridCoord = {state.gridCoord[0], state.gridCoord[1], state.gridCoord[2]},
            .flags = state.flags,
            .history = {state.blendWeight, state.bouncesPending},
            .updateCount = state.updateCount,
            .detector = {.mean = state.mean, .latest = state.mean, .variance = state.variance, .peak = state.peak}};
}

template <typename T>
void readInto(std::vector<T>& items, const gpu::Buffer& readback) {
    std::ranges::copy(readback.mapped<T>().first(items.size()), items.begin());
}

} // namespace

void Snapshot::makeRoom() {
    const bool isClassic = options.preset == DdgiPreset::Classic;
    const ProbeStorage::Shape shape(isClassic, probeCountOf(cascades));
    records.resize(shape.grid.probeCount);
    cells.resize(isClassic ? 0 : records.size());
    states.resize(records.size());
    irradiance.resize(halfCountOf(shape.irradiance));
    distances.resize(halfCountOf(shape.distances));
}

DdgiOptions Snapshot::optionsWith(DdgiOptions others) const {
    if (others.preset != options.preset) {
        others = options.preset == DdgiPreset::Classic ? implied(DdgiOptions::classic()) : DdgiOptions();
    }
    others.spacing = options.spacing;
    others.volume = options.volume;
    others.maxProbes = options.maxProbes;
    return others;
}

SnapshotCopy::SnapshotCopy(gpu::Recorder& recorder, Snapshot layout, const ProbeStorage& storage,
                           const gpu::Buffer& states)
    : layout_(std::move(layout)),
      isPending_(recorder.device(), "ddgi.snapshot", sizeof(uint32_t), gpu::Memory::Readback) {
    const auto copyOf = [&](const auto& source, size_t bytes) {
        gpu::Buffer readback(recorder.device(), "ddgi.snapshot", bytes, gpu::Memory::Readback);
        if (bytes != 0) {
            recorder.copy(source, readback);
        }
        return readback;
    };
    const probes::DdgiResources& resources = storage.resources;
    records_ = copyOf(resources.records, resources.records.size());
    cells_ = copyOf(resources.cells, resources.cells.size());
    states_ = copyOf(states, states.size());
    irradiance_ = copyOf(resources.irradiance, sizeof(uint16_t) * halfCountOf(resources.irradiance.shape()));
    distances_ = copyOf(resources.distances, sizeof(uint16_t) * halfCountOf(resources.distances.shape()));
    isPending_.mapped<uint32_t>()[0] = 1;
    recorder.waitForAll();
    recorder.clear(isPending_);
}

Snapshot SnapshotCopy::read() const {
    require(isPending_.mapped<uint32_t>()[0] == 0, "the frame of recordSnapshot has not finished on the GPU");
    Snapshot snapshot = layout_;
    snapshot.makeRoom();
    readInto(snapshot.records, records_);
    readInto(snapshot.cells, cells_);
    readInto(snapshot.irradiance, irradiance_);
    readInto(snapshot.distances, distances_);
    std::ranges::transform(states_.mapped<ProbeState>(), snapshot.states.begin(), saved);
    return snapshot;
}

void upload(gpu::Recorder& recorder, const Snapshot& snapshot, const ProbeStorage& storage, const gpu::Buffer& states) {
    std::vector<ProbeState> whole(snapshot.states.size());
    std::ranges::transform(snapshot.states, whole.begin(), restored);
    recorder.upload(states, std::as_bytes(std::span(whole)));
    recorder.upload(storage.resources.records, std::as_bytes(std::span(snapshot.records)));
    recorder.upload(storage.resources.cells, std::as_bytes(std::span(snapshot.cells)));
    recorder.upload(storage.resources.irradiance, std::as_bytes(std::span(snapshot.irradiance)));
    recorder.upload(storage.resources.distances, std::as_bytes(std::span(snapshot.distances)));
    storage.uploadOffsets(recorder, snapshot.records);
}

} // namespace aglow::ddgi
