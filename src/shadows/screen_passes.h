#pragma once

#include <aglow/shadows.h>

#include "shadows/records.h"
#include "view/screen.h"

namespace aglow::shadows {

/// Begins the passes over one frame's screen, with the bindings and the constants that taps.glsl declares.
struct ScreenPasses {
    gpu::Recorder& recorder;
    view::Screen screen;
    gpu::Binding output;
    gpu::Buffer samplerTable{};
    gpu::SpecConstants options{};
    gpu::Binding highlights = output; ///< Only written with SPEC_HIGHLIGHTS.

    gpu::Pass withTaps(const gpu::Shader& shader) const {
        gpu::Pass pass = screen.pass(recorder, shader);
        pass.specialise(options).reads(samplerTable);
        return pass;
    }

    /// For a pass that also writes the application's image, as its next binding.
    gpu::Pass withOutput(const gpu::Shader& shader) const {
        gpu::Pass pass = withTaps(shader);
        pass.writes(output);
        return pass;
    }
};

} // namespace aglow::shadows
