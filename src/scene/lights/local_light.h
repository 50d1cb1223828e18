#pragma once

#include <aglow/scene.h>

#include "scene/lights/light_bounds.h"

namespace aglow::scene {

/// How far a local light reaches. It is finite even for a light that has no range.
float rangeOf(const Light& light);

/// The radius of the sphere around its position that holds a local light.
float boundingRadiusOf(const Light& light);

/// A light as the GPU holds it.
LocalLight localLightOf(const Light& light, const dvec3& origin);
DistantLight distantLightOf(const Light& light);
DistantLight distantLightOf(const Sun& sun);

LightBounds boundsOf(const Light& light, const dvec3& origin);

} // namespace aglow::scene
