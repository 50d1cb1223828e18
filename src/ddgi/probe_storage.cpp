#include "ddgi/probe_storage.h"

#include "ddgi/records.h"

#include <numbers>

namespace aglow::ddgi {
namespace {

using probes::AGLOW_ATLAS_COLUMNS;

// The square of texels that holds one probe's octahedral map.
struct Tile {
    uint32_t size = 0;
    // The texels that the map spans. With `size - 1`, texel centres lie on its edges and on the six axes. With
    // `size - 2` it has a border of one texel, as in Majercik et al. 2019.
    uint32_t span = 0;

    float radius() const { return static_cast<float>(span) / static_cast<float>(2 * size); }
};

// No offset, then 64 Fibonacci directions at each of four lengths, less the last. Lengths are in probe spacings.
std::array<vec4, OFFSET_COUNT> candidateOffsets() {
    std::array<vec4, OFFSET_COUNT> table{};
    for (uint32_t entry = 1; entry < OFFSET_COUNT; ++entry) {
        const uint32_t shell = (entry - 1) / 64;
        const uint32_t point = (entry - 1) % 64;
        const double z = 1 - (2 * point + 1) / 64.0;
        // An angle of 0 would leave a probe in the plane of a floor that lies on the grid, to see both of its sides.
        const double angle = std::max(2 * std::numbers::pi * point / std::numbers::phi + shell, 0.1);
        const double radius = std::sqrt(1 - z * z);
        table[entry] =
            glm::dvec4(radius * std::cos(angle), radius * std::sin(angle), z, 0) * (MAX_OFFSET * (shell + 1) / 4);
    }
    return table;
}

} // namespace

ProbeStorage::Shape::Shape(bool isClassic, uint32_t cascadeProbeCount) {
    const Tile irradianceTile = isClassic ? Tile{8, 6} : Tile{7, 6};
    const Tile distanceTile = isClassic ? Tile{16, 14} : Tile{9, 8};
    const uint32_t firstPocket = cascadeProbeCount + (isClassic ? 0 : 1);
    const uint32_t pocketCount =
        isClassic ? 0 : std::clamp(cascadeProbeCount / PROBES_PER_POCKET, MIN_POCKETS, MAX_POCKETS);
    const uint32_t probeCount = firstPocket + pocketCount;
    const uint32_t atlasRows = ceilDiv(probeCount, AGLOW_ATLAS_COLUMNS);
    grid = {.tileUv = 1.0F / vec2(AGLOW_ATLAS_COLUMNS, atlasRows),
            .irradianceRadius = irradianceTile.radius(),
            .distanceRadius = distanceTile.radius(),
            .hasCells = isClassic ? 0U : 1U,
            .probeCount = probeCount,
            .skyProbe = cascadeProbeCount,
            .firstPocket = firstPocket,
            .pocketCount = pocketCount};
    const auto atlasOf = [&](VkFormat format, Tile tile) {
        return gpu::ImageShape{format, AGLOW_ATLAS_COLUMNS * tile.size, atlasRows * tile.size};
    };
    irradiance = atlasOf(VK_FORMAT_R16G16B16A16_SFLOAT, irradianceTile);
    distances = atlasOf(VK_FORMAT_R16G16_SFLOAT, distanceTile);
}

ProbeStorage::ProbeStorage(gpu::Recorder& recorder, const DdgiOptions& options, uint32_t cascadeProbeCount) {
    const bool isClassic = options.preset == DdgiPreset::Classic;
    const Shape shape(isClassic, cascadeProbeCount);
    const uint32_t probeCount = shape.grid.probeCount;
    grid_ = shape.grid;
    grid_.hasByteOffsets = options.byteOffsets ? 1 : 0;

    const auto atlas = [&](const char* name, const gpu::ImageShape& itsShape) {
        gpu::Image made(recorder.device(), name, itsShape);
        recorder.clear(made);
        return made;
    };
    resources.records = recorder.clearedBuffer("probes.records", probeCount * sizeof(uint32_t));
    resources.offsets =
        recorder.clearedBuffer("probes.offsets", (options.byteOffsets ? OFFSET_COUNT : probeCount) * sizeof(vec4));
    resources.cells = recorder.clearedBuffer("probes.cells", isClassic ? 0 : probeCount * sizeof(probes::AglowCell));
    resources.irradiance = atlas("probes.irradiance", shape.irradiance);
    resources.distances = atlas("probes.distances", shape.distances);

    const std::array<vec4, OFFSET_COUNT> table = candidateOffsets();
    offsetTable = recorder.clearedBuffer("ddgi.schedule", sizeof(table));
    recorder.uploadValue(offsetTable, table);
    if (options.byteOffsets) {
        recorder.uploadValue(resources.offsets, table);
    }
}

void ProbeStorage::uploadOffsets(gpu::Recorder& recorder, std::span<const uint32_t> records) const {
    if (grid_.hasByteOffsets == 0) {
        const std::array<vec4, OFFSET_COUNT> table = candidateOffsets();
        std::vector<vec4> offsets(records.size());
        std::ranges::transform(records, offsets.begin(),
                               [&](uint32_t record) { return table.at(record & probes::AGLOW_OFFSET_BITS); });
        recorder.upload(resources.offsets, std::as_bytes(std::span(offsets)));
    }
}

probes::AglowGrid ProbeStorage::describe(std::span<const probes::AglowCascade> cascades,
                                         const WorldBox& sceneBounds) const {
    probes::AglowGrid grid = grid_;
    grid.cascadeCount = static_cast<uint32_t>(cascades.size());
    std::ranges::copy(cascades, std::begin(grid.cascades));

    // Without a sky probe, no point is outside.
    grid.innerMax = vec3(std::numeric_limits<float>::max());
    grid.innerMin = -grid.innerMax;
    if (grid.hasCells != 0 && !cascades.empty()) {
        const probes::AglowCascade& last = cascades.back();
        const double spacing = last.minSpacing;
        WorldBox inner{last.firstPosition, last.firstPosition + vec3(last.size - 1) * last.spacing};
        const WorldBox scene = sceneBounds.empty() ? WorldBox{inner.centre(), inner.centre()} : sceneBounds;
        inner.grow(scene.padded(MIN_SKY_FADE_DISTANCE * spacing));
        const WorldBox solid = scene.padded(MIN_SCENE_THICKNESS * spacing / 2);
        grid.sceneMin = solid.min;
        grid.sceneMax = solid.max;
        grid.innerMin = inner.min;
        grid.innerMax = inner.max;
    }
    return grid;
}

} // namespace aglow::ddgi
