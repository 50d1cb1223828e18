#pragma once

#include "assets/rig.h"

namespace aglow::assets {

/// The cubic Hermite curve between two values, at `t` from 0 to 1. The slopes are per unit of `t`.
inline double hermite(double from, double to, double slopeOut, double slopeIn, double t) {
    return from + t * t * (3 - 2 * t) * (to - from) + t * (1 - t) * ((1 - t) * slopeOut - t * slopeIn);
}

/// Throws unless its keys are whole, finite and in order.
void requireValid(const Track& track);

/// Exporters write keys for what never moves, too.
bool isConstant(const Track& track);

/// Sets the node's property to the track's value at that time.
void play(const Track& track, double seconds, Node& node);

} // namespace aglow::assets
