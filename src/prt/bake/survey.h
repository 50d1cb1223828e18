// What a probe learns of its surroundings from the uniform rays of its survey.
#pragma once

#include "prt/bake/records.h"
#include "prt/data/baked.h"

#include <span>

namespace aglow::prt {

/// Filters the rays' lengths into a map.
DistanceMap distanceMapOf(const ProbeRecord& probe, std::span<const CaptureHit> captureHits);

/// The value of ProbeRecord::surfaceNormal.
uint32_t surfaceNormalOf(const ProbeRecord& probe, std::span<const CaptureHit> captureHits);

} // namespace aglow::prt
