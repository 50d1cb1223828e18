#pragma once

#include "assets/model.h"

namespace aglow::assets {

/// Gives each lamp that is sealed inside a small glowing mesh a `fixtureRadius` that clears it. Artists put a lamp
/// inside a bulb that they have modelled, and no file format says that the bulb lets it through.
/// `metre` is the length of one in scene units.
void clearFixtures(Model& model, double metre);

} // namespace aglow::assets
