#pragma once

#include <aglow/ddgi.h>

#include "probes/field.h"

namespace aglow::ddgi {

/// The probes' records, offsets, cells and atlases: all that a lookup reads.
class ProbeStorage {
public:
    /// The sizes of what so many probes take.
    struct Shape {
        Shape(bool isClassic, uint32_t cascadeProbeCount);

        probes::AglowGrid grid; ///< Without any cascade.
        gpu::ImageShape irradiance, distances;
    };

    /// All probes start empty.
    ProbeStorage(gpu::Recorder& recorder, const DdgiOptions& options, uint32_t cascadeProbeCount);

    /// The cascades' probes, the sky probe and the pool for pockets.
    uint32_t probeCount() const { return grid_.probeCount; }

    /// What tells a lookup where the probes are. `sceneBounds` are relative to the scene's origin, like the cascades.
    probes::AglowGrid describe(std::span<const probes::AglowCascade> cascades, const WorldBox& sceneBounds) const;

    /// Where offsets are not kept in the records, it writes those that the records name.
    void uploadOffsets(gpu::Recorder& recorder, std::span<const uint32_t> records) const;

    probes::DdgiResources resources;
    gpu::Buffer offsetTable; ///< The OFFSET_COUNT offsets among which relocation chooses.

private:
    probes::AglowGrid grid_;
};

} // namespace aglow::ddgi
