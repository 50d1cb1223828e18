// The options that both kinds of probe have.
#pragma once

#include "base/failure.h"
#include "base/math.h"

#include <optional>

namespace aglow::probes {

inline void requireValidGrid(float spacing, const std::optional<Box>& volume) {
    require(spacing == 0 || (spacing >= 1e-9F && spacing <= 1e9F),
            "the probe spacing must be 1e-9 to 1e9, or 0 to fit it");
    require(!volume || isVolume(*volume), "the probe volume is empty, inside out or NaN");
}

} // namespace aglow::probes
