// The diffuse light model, in which every surface is Lambert, and either opaque or a hole.
#pragma once

#include "assets/model.h"

namespace aglow::assets {

/// Reduces a model's materials to that, before its textures are decoded. What is mostly glass, or has less than half
/// alpha, becomes a hole.
void makeLambert(Model& model);

} // namespace aglow::assets
