// Images and cameras as an application passes them to the library.
#pragma once

#include "support/support.h"

namespace aglow::tests {

class TestImage {
public:
    /// One float to a pixel. With `layered`, its view is an array of one layer.
    TestImage(uvec2 size, std::span<const float> values, bool layered = false);
    /// Four half floats to a pixel.
    TestImage(uvec2 size, std::span<const vec4> values);
    explicit TestImage(uvec2 size, const vec4& value = vec4(0));

    ImageView view() const { return {image_.view(), VK_IMAGE_LAYOUT_GENERAL}; }

    /// Of a half-float image.
    std::vector<vec4> pixels() const;
    std::vector<vec3> colors() const; ///< Without alpha.

private:
    gpu::Image image_;
};

Camera cameraOf(const dmat4& viewFromWorld, const dmat4& clipFromView, bool flipped = false);

/// Orthographic, from `height` above the origin, over a square of `width`. Depth is 1 at twice that distance.
Camera cameraAbove(double height, double width);

} // namespace aglow::tests
