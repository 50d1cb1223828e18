#pragma once

#include "base/shared.h"

namespace aglow::assets {

constexpr float minKelvin = 1000, maxKelvin = 15000;

/// The linear sRGB colour of a black body, at a luminance of 1. It is balanced so that 6500 K is white.
vec3 blackbodyColor(float kelvin);

} // namespace aglow::assets
