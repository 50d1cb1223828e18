#pragma once

#include "comparison.h"
#include "stage.h"

namespace aglow::cli {

/// The option most likely to mend a spot that a stage has just rendered, as one would type it.
std::string adviceFor(const Spot& spot, Stage& stage);

} // namespace aglow::cli
