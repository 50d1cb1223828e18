#pragma once

#include "gpu/resources.h"

namespace aglow::probes {

/// The one channel from readers back to a technique, as sampler feedback is for streamed textures. It holds no light,
/// and only decides which probes are updated first. Only PRT probes have one.
struct UsageFeedback {
    gpu::Buffer lastUsedFrames; ///< A uint for each probe's slot: the last frame in which a pixel used it.
};

} // namespace aglow::probes
