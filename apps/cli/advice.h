#pragma once

#include "cli/comparison.h"
#include "cli/stage.h"

namespace aglow::app {

/// The option most likely to mend a spot that a stage has just rendered, as one would type it.
std::string adviceFor(const Spot& spot, Stage& stage);

} // namespace aglow::app
