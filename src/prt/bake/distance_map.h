#pragma once

#include "prt/bake/records.h"
#include "prt/data/baked.h"

#include <span>

namespace aglow::prt {

/// Filters the distances of a probe's uniform rays into its map.
DistanceMap distanceMapOf(const ProbeRecord& probe, std::span<const CaptureHit> captureHits);

} // namespace aglow::prt
