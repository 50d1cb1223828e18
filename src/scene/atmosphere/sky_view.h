#pragma once

#include <aglow/atmosphere.h>

#include "gpu/recorder.h"
#include "scene/atmosphere/records.h"

#include <optional>

namespace aglow::scene {

#include "aglow/shaders/detail/sky_layout.glsl"

/// An atmosphere's sky as an image. It is relative to the sun's azimuth and irradiance, so those redraw nothing.
class SkyView {
public:
    explicit SkyView(gpu::Device& device);

    /// Records only the passes whose inputs have changed.
    void draw(gpu::Recorder& recorder, const Atmosphere& atmosphere);
    const gpu::Image& image() const { return image_; }

private:
    gpu::Image guess_, multipleScattering_, image_;
    std::optional<AtmosphereConstants> drawn_; // What the images hold.
};

} // namespace aglow::scene
