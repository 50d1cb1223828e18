#pragma once

#include "assets/images.h"
#include "renderer/bloom.h"
#include "renderer/look.h"
#include "renderer/records.h"

#include <optional>

namespace aglow::renderer {

class VulkanDevice;

/// What Display makes a picture from. The images are of one size.
struct DisplayFrame {
    const gpu::Image* colors = nullptr;    ///< Linear, and premultiplied if there are `alphas`.
    const gpu::Image* radiances = nullptr; ///< The part of that light which may burn out: sky, emitters and glints.
    const gpu::Image* alphas = nullptr;    ///< Null for an opaque picture.
    uint32_t encoding = ENCODES_LIGHT;
    Look look{};
    std::optional<float> exposureStops; ///< Empty for auto-exposure.
    float adaptation = 1;               ///< As in ViewParams.
};

/// Turns linear light into sRGB bytes. meter.comp and expose.comp choose the exposure, Bloom makes the glow, and
/// tonemap.comp applies them both, with the white balance and the tone map.
class Display {
public:
    Display(gpu::Device& device, uvec2 size);

    /// Call this before anything reads `exposure` for the first time. Later calls do nothing.
    void prepare(gpu::Recorder& recorder);
    void record(gpu::Recorder& recorder, const DisplayFrame& frame);

    const gpu::Image& screenImage() const { return screen_; } ///< Opaque, with a checkerboard behind what is not.
    const gpu::Buffer& exposure() const { return exposure_; } ///< One float: a factor, without the compensation.

    /// These read the last frame back, and wait for the GPU to do so.
    assets::ByteImage download(VulkanDevice& vulkan) const; ///< With straight alpha.
    std::optional<float> exposureStops(VulkanDevice& vulkan) const;

private:
    gpu::Device& device_;
    gpu::Buffer histograms_, exposure_;
    gpu::Image screen_;
    gpu::Image cutout_; // One pixel large for an opaque picture.
    Bloom bloom_;
    bool isPrepared_ = false;
    bool hasAlpha_ = false;
};

} // namespace aglow::renderer
