#pragma once

#include "assets/model.h"

namespace aglow::renderer {

/// A pinhole camera whose pixels are shifted by less than one.
class Lens {
public:
    Lens(const assets::Viewpoint& viewpoint, uvec2 size, glm::dvec2 jitter);

    /// Reversed Z without a far plane.
    Camera camera() const;

    /// Takes a pixel's column, row and 1 to its ray, which is one unit deep.
    dmat3 rayFromPixel() const;
    double pixelAngle() const;

private:
    dmat4 worldFromView_;
    double focal_;
    glm::dvec2 size_, jitter_;
};

/// Halton's sequence, which begins at the pixel's centre.
glm::dvec2 jitterOf(uint32_t index);

} // namespace aglow::renderer
