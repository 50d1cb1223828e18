#include "scene/atmosphere/sky_view.h"

#include "scene/atmosphere/atmosphere.h"
#include "scene/atmosphere/tuning.h"
#include "scene/shaders.h"

namespace aglow::scene {

SkyView::SkyView(gpu::Device& device)
    : multipleScattering_(
          device, "scene.sky",
          {.format = VK_FORMAT_R16G16B16A16_SFLOAT, .width = SCATTERING_SUNS, .height = SCATTERING_HEIGHTS + 1}),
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
    if (!isSameAir) {
        recorder.pass(shaders::multiple_scattering)
            .writes(multipleScattering_)
            .constants(now)
            .runGroups(SCATTERING_SUNS, SCATTERING_HEIGHTS + 1);
    }
    recorder.pass(shaders::sky_view)
        .reads(multipleScattering_, gpu::Binding(recorder.device().linearSampler()))
        .writes(image_)
        .constants(now)
        .run(AGLOW_SKY_COLUMNS, AGLOW_SKY_ROWS);
    drawn_ = now;
}

} // namespace aglow::scene
