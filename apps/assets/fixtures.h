#pragma once

#include "assets/model.h"

namespace aglow::assets {

/// Lets out the light of each lamp that is sealed inside a small glowing mesh. Artists put a lamp inside a bulb that
/// they have modelled, and no file format says that the bulb lets it through. A bulb that is an object of its own then
/// casts no shadow. For one that is part of a larger object, the lamp gets a `fixtureRadius` that stops short of any
/// wall. `metre` is the length of one in scene units.
void clearFixtures(Model& model, double metre);

} // namespace aglow::assets
