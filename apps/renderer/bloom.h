#pragma once

#include "base/shared.h"
#include "gpu/recorder.h"

namespace aglow::renderer {

/// Blurs a picture with a kernel that has a narrow core and a long tail. It takes no memory until it is used.
class Bloom {
public:
    /// Spreads `fraction` of the light of `colors` into `glow`. Returns how much of it that holds: a picture of few
    /// rows cannot show the kernel's core, whose share stays in its own pixel. With 0 there is no `glow`.
    float record(gpu::Recorder& recorder, const gpu::Image& colors, float fraction);

    const gpu::Image& glow() const { return levels_.front(); } ///< Smaller than the picture; see bloom.glsl.

private:
    uvec2 size_{0};
    std::vector<gpu::Image> levels_; // From the finest.
};

} // namespace aglow::renderer
