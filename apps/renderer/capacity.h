// Checks that refuse a scene or an image that is too large for the device, before any work is spent on it.
#pragma once

#include "assets/model.h"

namespace aglow::renderer {

/// Creates an empty scene with options that suit the model. Throws if the model exceeds the device's buffer limits.
Scene createSceneFor(const assets::Model& model, Context& context, uint64_t reservedTriangles = 0);

/// Returns `size`, or throws if an image of that size has too many pixels.
uvec2 checkedImageSize(uvec2 size);

} // namespace aglow::renderer
