#include "renderer/display.h"

#include "assets/color_temperature.h"
#include "base/math.h"
#include "renderer/frame_images.h"
#include "renderer/readback.h"
#include "renderer/shaders.h"
#include "renderer/tuning.h"

namespace aglow::renderer {
namespace {

static_assert(static_cast<uint32_t>(ToneMap::Agx) == TONE_MAP_AGX &&
              static_cast<uint32_t>(ToneMap::Neutral) == TONE_MAP_NEUTRAL);

// Chromatic adaptation: scales the responses of the Bradford transform's cones, so that a black body turns white.
// Lam 1985, "Metamerism and Colour Constancy".
glm::mat3 balancedFromSrgb(float kelvin) {
    if (kelvin == Look().whiteBalanceKelvin) {
        return glm::mat3(1);
    }
    const dmat3 xyzFromSrgb(0.4124, 0.2126, 0.0193, 0.3576, 0.7152, 0.1192, 0.1805, 0.0722, 0.9505);
    const dmat3 conesFromXyz(0.8951, -0.7502, 0.0389, 0.2664, 1.7135, -0.0685, -0.1614, 0.0367, 1.0296);
    const dmat3 conesFromSrgb = conesFromXyz * xyzFromSrgb;
    const dvec3 gains = (conesFromSrgb * dvec3(1)) / (conesFromSrgb * dvec3(assets::blackbodyColor(kelvin)));
    return glm::inverse(conesFromSrgb) * dmat3(gains.x, 0, 0, 0, gains.y, 0, 0, 0, gains.z) * conesFromSrgb;
}

// Makes the image anew unless it has that size already.
void fitByteImage(gpu::Device& device, gpu::Image& image, uvec2 size) {
    if (!image || sizeOf(image) != size) {
        image = gpu::Image(device, "renderer.images", {VK_FORMAT_R8G8B8A8_UNORM, size.x, size.y});
    }
}

} // namespace

Display::Display(gpu::Device& device, uvec2 size)
    : device_(device), histograms_(device, "renderer.exposure", sizeof(uint32_t) * 2 * HISTOGRAM_BINS),
      exposure_(device, "renderer.exposure", sizeof(float)) {
    fitByteImage(device, screen_, size);
}

void Display::prepare(gpu::Recorder& recorder) {
    if (!isPrepared_) {
        recorder.clear(histograms_);
        recorder.clear(exposure_);
        isPrepared_ = true;
    }
}

void Display::record(gpu::Recorder& recorder, const DisplayFrame& frame) {
    prepare(recorder);
    const gpu::Image& colors = *frame.colors;
    const uvec2 size = sizeOf(colors);
    hasAlpha_ = frame.alphas != nullptr;
    fitByteImage(device_, screen_, size);
    fitByteImage(device_, cutout_, hasAlpha_ ? size : uvec2(1));

    const glm::mat3 balanceRows = glm::transpose(balancedFromSrgb(frame.look.whiteBalanceKelvin));
    const DisplayConstants constants{
        .balanceR = vec4(balanceRows[0], 0),
        .balanceG = vec4(balanceRows[1], 0),
        .balanceB = vec4(balanceRows[2], 0),
        .size = size,
        .encoding = frame.encoding,
        .toneMap = static_cast<uint32_t>(frame.look.toneMap),
        .exposure = frame.exposureStops ? std::exp2(*frame.exposureStops) : 0,
        .adaptation = frame.adaptation,
        .compensation = std::exp2(frame.look.exposureCompensation),
        .bloom = bloom_.record(recorder, colors, frame.encoding == ENCODES_LIGHT ? frame.look.bloom : 0),
        .hasAlpha = hasAlpha_ ? 1U : 0U};
    if (!frame.exposureStops) {
        recorder.pass(shaders::meter)
            .reads(colors, *frame.radiances)
            .writes(histograms_)
            .constants(constants)
            .run(std::min(size.x, METER_GRID), std::min(size.y, METER_GRID));
    }
    recorder.pass(shaders::expose).writes(histograms_, exposure_).constants(constants).runGroups(1);
    // `colors` stands in for the images that the shader will not read.
    recorder.pass(shaders::tonemap)
        .reads(constants.bloom > 0 ? bloom_.glow() : colors, colors, exposure_, hasAlpha_ ? *frame.alphas : colors)
        .writes(screen_, cutout_)
        .constants(constants)
        .run(size.x, size.y);
}

assets::ByteImage Display::download(VulkanDevice& vulkan) const {
    const gpu::Buffer readback = readBack(vulkan, hasAlpha_ ? cutout_ : screen_, 4);
    const std::span<uint8_t> bytes = readback.mapped<uint8_t>();
    return {screen_.shape().width, screen_.shape().height, {bytes.begin(), bytes.end()}};
}

std::optional<float> Display::exposureStops(VulkanDevice& vulkan) const {
    const float factor = isPrepared_ ? readBack(vulkan, exposure_).mapped<float>()[0] : 0;
    return factor > 0 ? std::optional(std::log2(factor)) : std::nullopt;
}

} // namespace aglow::renderer
