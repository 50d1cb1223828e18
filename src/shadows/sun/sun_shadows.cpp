#include "shadows/sun/sun_shadows.h"

#include "scene/lights/local_light.h"
#include "shadows/shaders.h"
#include "view/shadow_map.h"

namespace aglow::shadows {

SunPasses::SunPasses(const scene::SceneView& scene, const ShadowOptions& options)
    : scene_(scene), options_(options), cascades_(scene, options),
      map_(scene.device(), "shadows.constants", sizeof(view::ShadowMapConstants)),
      constants_(scene.device(), "shadows.constants", std::max(sizeof(FilterConstants), sizeof(SunConstants))) {}

bool SunPasses::filters(const ShadowFrame& frame) const {
    return frame.map || options_.radius || options_.sun == SunShadows::Filtered;
}

void SunPasses::listPipelines(gpu::PipelineList& pipelines, const gpu::SpecConstants& constants,
                              const ShadowFrame& frame) const {
    if (!filters(frame)) {
        pipelines.add({&shaders::sun, &shaders::share_rays}, constants);
    } else if (frame.map) {
        pipelines.add({&shaders::filter}, constants);
    } else {
        pipelines.add({&shaders::filter, &shaders::trace}, constants);
    }
}

ShadowStatistics SunPasses::record(const ScreenPasses& passes, const ShadowFrame& frame) {
    if (filters(frame)) {
        return filter(passes, frame);
    }
    trace(passes, frame);
    return {};
}

void SunPasses::trace(const ScreenPasses& passes, const ShadowFrame& frame) {
    const scene::DistantLight sun = scene::distantLightOf(scene_.sun());
    const float sinRadius = std::sqrt(sun.versine * (2 - sun.versine));
    const auto [width, height] = frame.size;
    passes.recorder.uploadValue(constants_, SunConstants{sun.toLight, sun.versine, sinRadius, options_.bias});
    samples_.growTo(scene_.device(), "shadows.sun", size_t{width} * height * sizeof(uint32_t));
    passes.withTaps(shaders::sun).uses(scene_.bindings()).reads(constants_).writes(samples_).run(width, height);
    passes.withOutput(shaders::share_rays).reads(samples_).run(width, height);
}

ShadowStatistics SunPasses::filter(const ScreenPasses& passes, const ShadowFrame& frame) {
    const dvec3 eye = toGlm(frame.camera.worldFromView.origin);
    const Sun& sun = scene_.sun();
    FilterConstants constants{.toSun = unitVector(sun.toSun),
                              .tangent = std::tan(std::min(sun.diameterRadians, MAX_SUN_RADIANS) / 2),
                              .exit = vec3(farthestCoordinate),
                              .radius = options_.radius.value_or(0),
                              .bias = options_.bias};

    gpu::Recorder& recorder = passes.recorder;
    if (frame.map) {
        recorder.uploadValue(map_, view::describeShadowMap(*frame.map, eye, constants.toSun));
    } else {
        const WorldBox bounds = scene_.bounds().empty() ? WorldBox{eye, eye} : scene_.bounds();
        const dvec3 crossings = bounds.size() / glm::max(glm::abs(dvec3(constants.toSun)), 1e-9);
        const double longestRay = std::min({crossings.x, crossings.y, crossings.z});
        cascades_.record(recorder, frame.camera, frame.size,
                         options_.radius ? *options_.radius : 1.01 * constants.tangent * longestRay);
        recorder.uploadValue(map_, cascades_.describe(eye));
        constants.exit = glm::mix(bounds.min, bounds.max, glm::greaterThan(constants.toSun, vec3(0))) - eye;
    }
    recorder.uploadValue(constants_, constants);
    passes.withOutput(shaders::filter)
        .reads(map_, constants_, frame.map ? gpu::bindingOf(frame.map->depth, "shadow map") : cascades_.heights())
        .run(frame.size.width, frame.size.height);
    return frame.map ? ShadowStatistics{static_cast<uint32_t>(frame.map->cascades.size())} : cascades_.statistics();
}

} // namespace aglow::shadows
