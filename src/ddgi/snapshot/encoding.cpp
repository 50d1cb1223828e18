// Version 1 holds the probes' records, cells and atlases as the GPU does. A change to any of those, or to the meaning
// of a flag, needs a new version here, and a conversion from this one. tests/ddgi/version-1.snapshot must still light
// its room.
#include "ddgi/snapshot/snapshot.h"

#include "ddgi/records.h"
#include "ddgi/tuning.h"

#include <cstring>

namespace aglow::ddgi {
namespace {

constexpr std::array<char, 8> magic{'A', 'G', 'L', 'O', 'W', 'L', 'I', 'V'};
constexpr uint32_t currentVersion = 1;

struct Header {
    std::array<char, 8> magic{};
    uint32_t version = 0;
    uint32_t unused = 0;
    uint64_t checksum = 0; // Of all that follows.
};

struct DiskLayout {
    uint32_t cascadeCount = 0, isClassic = 0, maxProbes = 0, hasVolume = 0;
    double spacing = 0;
    dvec3 volumeMin{0}, volumeMax{0};
};

struct DiskCascade {
    dvec3 spacing{0}, anchor{0}, scrollMin{0}, scrollMax{0};
    Cell firstCell{0};
    ivec3 size{0};
    uvec3 spansScene{0};
    uint32_t level = 0, focus = 0;
};

static_assert(std::endian::native == std::endian::little && sizeof(Header) == 24 && sizeof(DiskLayout) == 72 &&
              sizeof(DiskCascade) == 152 && sizeof(SavedState) == 40 && sizeof(probes::AglowCell) == 64);

void requireIntact(bool holds, const char* what) {
    if (!holds) {
        throw Failure(ErrorCode::BadFile, std::string("the snapshot is damaged: ") + what);
    }
}

// Each step is one to one, so any change within one word changes it.
uint64_t checksumOf(std::span<const std::byte> bytes) {
    uint64_t sum = bytes.size();
    for (size_t at = 0; at < bytes.size(); at += sizeof(uint64_t)) {
        uint64_t word = 0;
        std::memcpy(&word, &bytes[at], std::min(sizeof(word), bytes.size() - at));
        sum = (sum ^ word) * 0x9E3779B97F4A7C15U;
        sum ^= sum >> 29U;
    }
    return sum;
}

void append(std::vector<std::byte>& bytes, std::span<const std::byte> more) {
    const size_t start = bytes.size();
    bytes.resize(start + more.size());
    std::ranges::copy(more, bytes.data() + start);
}

template <typename T>
void take(std::span<const std::byte>& bytes, std::span<T> items) {
    requireIntact(items.size_bytes() <= bytes.size(), "it is cut short");
    std::ranges::copy(bytes.first(items.size_bytes()), std::as_writable_bytes(items).begin());
    bytes = bytes.subspan(items.size_bytes());
}

template <typename T>
T take(std::span<const std::byte>& bytes) {
    T item;
    take(bytes, std::span(&item, 1));
    return item;
}

DdgiOptions optionsOf(const DiskLayout& layout) {
    const Box volume{toPosition(layout.volumeMin), toPosition(layout.volumeMax)};
    requireIntact(layout.cascadeCount >= 1 && layout.cascadeCount <= (layout.isClassic != 0 ? 1 : AGLOW_MAX_CASCADES) &&
                      layout.maxProbes <= 262144 && layout.spacing >= 0 && layout.spacing <= 1e9 && isBox(volume),
                  "its options are out of range");
    return {.preset = layout.isClassic != 0 ? DdgiPreset::Classic : DdgiPreset::Default,
            .spacing = static_cast<float>(layout.spacing),
            .volume = layout.hasVolume != 0 ? std::optional(volume) : std::nullopt,
            .maxProbes = layout.maxProbes};
}

Cascade cascadeOf(const DiskCascade& disk, uint32_t maxProbes) {
    constexpr double maxCell = 1e18;
    const double far = 4 * farthestCoordinate;
    const dvec3 size(disk.size);
    requireIntact(isWithin(size, 2, maxProbes) && size.x * size.y * size.z <= maxProbes &&
                      isWithin(disk.spacing, 1e-30, far) && isWithin(disk.anchor, -far, far) &&
                      isWithin(disk.scrollMin, -far, far) && isWithin(disk.scrollMax, -far, far) &&
                      isWithin((disk.scrollMin - disk.anchor) / disk.spacing, -maxCell, maxCell) &&
                      isWithin((disk.scrollMax - disk.anchor) / disk.spacing, -maxCell, maxCell) &&
                      isWithin(dvec3(disk.firstCell), -maxCell, maxCell) && disk.level < MAX_LEVELS &&
                      disk.focus < maxFoci,
                  "a cascade is out of range");
    return {disk.spacing, disk.size, disk.anchor, {disk.scrollMin, disk.scrollMax}, glm::bvec3(disk.spansScene),
            disk.level,   disk.focus};
}

void requireIntactProbes(const Snapshot& snapshot) {
    constexpr uint16_t halfInfinity = 0x7C00; // A negative half's bits are above it too.
    const auto isLight = [](uint16_t half) { return half < halfInfinity || half == 0x8000; };
    requireIntact(std::ranges::all_of(snapshot.irradiance, isLight) && std::ranges::all_of(snapshot.distances, isLight),
                  "a texel is negative or not finite");
    constexpr uint32_t maxExponent = 241U << probes::AGLOW_EXPONENT_SHIFT; // As blend.comp's sharedExponent gives it.
    for (size_t i = 0; const SavedState& state : snapshot.states) {
        requireIntact((snapshot.records[i++] & probes::AGLOW_EXPONENT_BITS) <= maxExponent &&
                          isWithin(vec3(state.blendWeight, state.bouncesPending / MAX_PENDING_BOUNCES, 0), 0, 1) &&
                          isWithin(vec3(state.mean, state.variance, state.peak), 0, std::numeric_limits<float>::max()),
                      "a probe is out of range");
    }
    const uint32_t skyProbe = probeCountOf(snapshot.cascades);
    for (size_t i = skyProbe + 1; i < snapshot.cells.size(); ++i) {
        const auto& words = snapshot.cells[i].regions;
        const auto at = [&](uint32_t axis) {
            return std::bit_cast<float>(words[probes::AGLOW_POCKET_POSITION_WORD + axis]);
        };
        requireIntact(words[probes::AGLOW_POCKET_KEY_WORD] <= skyProbe && isWithin(vec3(at(0), at(1), at(2)), -8, 8),
                      "a pocket is out of range");
    }
}

} // namespace

std::vector<std::byte> encode(const Snapshot& snapshot) {
    std::vector<std::byte> bytes(sizeof(Header));
    const auto put = [&](const auto&... arrays) { (append(bytes, std::as_bytes(std::span(arrays))), ...); };
    const DdgiOptions& options = snapshot.options;
    const WorldBox volume = toGlm(options.volume.value_or(Box()));
    put(std::array{DiskLayout{static_cast<uint32_t>(snapshot.cascades.size()),
                              options.preset == DdgiPreset::Classic ? 1U : 0U, options.maxProbes,
                              options.volume ? 1U : 0U, options.spacing, volume.min, volume.max}});
    for (size_t i = 0; const Cascade& cascade : snapshot.cascades) {
        put(std::array{DiskCascade{cascade.spacing, cascade.anchor, cascade.scrollBounds.min, cascade.scrollBounds.max,
                                   snapshot.firstCells[i++], cascade.size, uvec3(cascade.spansScene), cascade.level,
                                   cascade.focus}});
    }
    put(snapshot.records, snapshot.cells, snapshot.states, snapshot.irradiance, snapshot.distances);
    const Header header{
        .magic = magic, .version = currentVersion, .checksum = checksumOf(std::span(bytes).subspan(sizeof(Header)))};
    std::memcpy(bytes.data(), &header, sizeof(header));
    return bytes;
}

Snapshot decode(std::span<const std::byte> bytes) {
    const auto header = take<Header>(bytes);
    if (header.magic != magic) {
        throw Failure(ErrorCode::BadFile, "these bytes are no snapshot of DDGI probes");
    }
    if (header.version > currentVersion) {
        throw Failure(ErrorCode::Unsupported, "the snapshot is of version " + std::to_string(header.version) +
                                                  ", and this Aglow reads up to " + std::to_string(currentVersion));
    }
    requireIntact(header.version != 0 && header.unused == 0 && header.checksum == checksumOf(bytes),
                  "it is cut short, or does not match its checksum");

    const auto layout = take<DiskLayout>(bytes);
    Snapshot snapshot{.options = optionsOf(layout)};
    for (uint32_t i = 0; i < layout.cascadeCount; ++i) {
        const auto disk = take<DiskCascade>(bytes);
        snapshot.cascades.push_back(cascadeOf(disk, layout.maxProbes));
        snapshot.firstCells.push_back(disk.firstCell);
    }
    const uint32_t probeCount = probeCountOf(snapshot.cascades);
    requireIntact(probeCount <= layout.maxProbes && probeCount * sizeof(SavedState) <= bytes.size(),
                  "it has too many probes");
    requireIntact(layout.isClassic == 0 || probeCount <= CLASSIC_SIZE * CLASSIC_SIZE * CLASSIC_SIZE,
                  "its grid is too large");
    snapshot.makeRoom();
    const auto takeAll = [&](auto&... arrays) { (take(bytes, std::span(arrays)), ...); };
    takeAll(snapshot.records, snapshot.cells, snapshot.states, snapshot.irradiance, snapshot.distances);
    requireIntact(bytes.empty(), "it is longer than its counts say");
    requireIntactProbes(snapshot);
    return snapshot;
}

} // namespace aglow::ddgi
