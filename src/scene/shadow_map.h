#pragma once

#include <aglow/images.h>

#include "scene/math.h"
#include "scene/view_records.h"

namespace aglow::scene {

/// Checks the host's cascades, and describes them for positions that are relative to `origin`.
MapConstants describeShadowMap(const ShadowMap& map, const dvec3& origin, const vec3& toSun);

} // namespace aglow::scene
