// What the CPU needs to know of an atmosphere.
#pragma once

#include <aglow/atmosphere.h>

#include "base/math.h"

namespace aglow::scene {

/// Why it must be refused, or null. The functions below take only one that has no fault.
const char* faultOf(const Atmosphere& atmosphere);

/// The unit vector in XZ toward the sun.
vec2 sunwardOf(const Atmosphere& atmosphere);

/// What `twilightAdaptation` multiplies the sky by: 1 or more.
float twilightGain(const Atmosphere& atmosphere);

/// An estimate of the fraction of the sky's light that is new, 0 to 1.
float changedFraction(const Atmosphere& before, const Atmosphere& after);

} // namespace aglow::scene
