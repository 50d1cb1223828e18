#pragma once

#include <aglow/ddgi.h>

#include "probes/field.h"

namespace aglow::ddgi {

/// The probes' records, offsets, cells and atlases: all that a lookup reads.
class ProbeStorage {
public:
    /// All probes start empty.
    ProbeStorage(gpu::Recorder& recorder, const DdgiOptions& options, uint32_t cascadeProbeCount);

    /// The cascades' probes, the sky probe and the pool for pockets.
    uint32_t probeCount() const { return grid_.probeCount; }

    /// What tells a lookup where the probes are. `sceneBounds` are relative to the scene's origin, like the cascades.
    probes::AglowGrid describe(std::span<const probes::AglowCascade> cascades, const WorldBox& sceneBounds) const;

    probes::LiveResources resources;
    gpu::Buffer offsetTable; ///< The OFFSET_COUNT offsets among which relocation chooses.

private:
    probes::AglowGrid grid_;
};

} // namespace aglow::ddgi
