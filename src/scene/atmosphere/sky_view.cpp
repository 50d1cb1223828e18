#include "scene/atmosphere/sky_view.h"

#include "scene/atmosphere/atmosphere.h"
#include "scene/atmosphere/tuning.h"
#include "scene/shaders.h"

namespace aglow::scene {
namespace {

constexpr gpu::ImageShape scatteringShape{VK_FORMAT_R16G16B16A16_SFLOAT, SCATTERING_SUNS, SCATTERING_HEIGHTS + 1};

} // namespace

SkyView::SkyView(gpu::Device& device)
    : guess_(device, "scene.sky", scatteringShape), multipleScattering_(device, "scene.sky", scatteringShape),
      image_(device, "scene.sky",
             {.format = VK_FORMAT_R16G16B16A16_SFLOAT, .width = AGLOW_SKY_COLUMNS, .height = AGLOW_SKY_ROWS}) {}

void SkyView::draw(gpu::Recorder& recorder, const Atmosphere& atmosphere) {
    const vec3 toSun = unitVector(atmosphere.toSun);
    const AtmosphereConstants now{.groundAlbedo = toGlm(atmosphere.groundAlbedo),
                                  .haze = atmosphere.haze,
                                  .toSun = {std::hypot(toSun.x, toSun.z), toSun.y},
                                  .gain = twilightGain(atmosphere)};
    const bool isSameAir = drawn_ && drawn_->groundAlbedo == now.groundAlbedo && drawn_->haze == now.haze;
    if (isSameAir && glm::distance(drawn_->toSun, now.toSun) < MIN_SUN_STEP &&
        std::abs(drawn_->gain / now.gain - 1) < MIN_GAIN_STEP) {
        return;
    }
    drawn_.reset(); // A pass may fail.
    const gpu::Binding linear(recorder.device().linearSampler());
    const auto scatter = [&](const gpu::Image& from, gpu::Image& to, uint32_t hasGuess) {
        AtmosphereConstants constants = now;
        constants.hasGuess = hasGuess;
        recorder.pass(shaders::multiple_scattering)
            .reads(from, linear)
            .writes(to)
            .constants(constants)
            .runGroups(scatteringShape.width, scatteringShape.height);
    };
    if (!isSameAir) {
        scatter(multipleScattering_, guess_, 0);
        scatter(guess_, multipleScattering_, 1);
    }
    recorder.pass(shaders::sky_view)
        .reads(multipleScattering_, linear)
        .writes(image_)
        .constants(now)
        .run(AGLOW_SKY_COLUMNS, AGLOW_SKY_ROWS);
    drawn_ = now;
}

} // namespace aglow::scene
