#pragma once

#include "gpu/recorder.h"

namespace aglow::scene {

/// The albedo of the BRDF's specular lobe, by the angle of view and the roughness. It has no closed form, so
/// lobe_table.comp integrates it, once.
class LobeTable {
public:
    void upload(gpu::Recorder& recorder);
    const gpu::Image& image() const { return image_; }

private:
    gpu::Image image_;
};

} // namespace aglow::scene
