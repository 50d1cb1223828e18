#include "scene/bindings.h"

#include <algorithm>

namespace aglow::scene {

SceneBindings::SceneBindings(gpu::Device& device, const std::vector<gpu::Binding>& resources, bool specialise)
    : constantBuffer_(device, "scene.constants", sizeof(SceneConstants)), bindings_{constantBuffer_},
      needsNextEventEstimation_(!specialise) {
    bindings_.insert(bindings_.end(), resources.begin(), resources.end());
    if (!specialise) {
        specConstants_[SPEC_GEOMETRY] = HAS_INSTANCES;
        specConstants_[SPEC_SEE_THROUGH] = MASKS_AND_TRANSPARENCY;
        specConstants_[SPEC_LOCAL_LIGHTS] = PUNCTUAL_AND_AREA_LIGHTS;
    }
}

void SceneBindings::endUpdate(gpu::Recorder& recorder, const SceneConstants& constants, const Contents& contents) {
    if (!std::ranges::equal(std::as_bytes(std::span(&constants, 1)), std::as_bytes(std::span(&uploaded_, 1)))) {
        recorder.uploadValue(constantBuffer_, constants);
        uploaded_ = constants;
    }
    // These only ever switch on, so that a scene compiles each pass a bounded number of times.
    specConstants_[SPEC_GEOMETRY] |= contents.geometryFlags;
    const uint32_t masks = (contents.instanceFlags & ALPHA_MASKED) != 0 ? MASKS : 0;
    specConstants_[SPEC_SEE_THROUGH] = std::max(
        specConstants_[SPEC_SEE_THROUGH], (contents.instanceFlags & TRANSPARENT) != 0 ? MASKS_AND_TRANSPARENCY : masks);
    const uint32_t punctual = constants.localLightCount != 0 ? PUNCTUAL_LIGHTS : 0;
    specConstants_[SPEC_LOCAL_LIGHTS] =
        std::max(specConstants_[SPEC_LOCAL_LIGHTS], contents.areaLights ? PUNCTUAL_AND_AREA_LIGHTS : punctual);
    needsNextEventEstimation_ |= constants.emitterRoot != NO_LIGHT_INDEX || constants.skyColumns != 0;
    isComplete_ = true;
}

void SceneBindings::requireComplete() const {
    require(isComplete_, "Scene::record must succeed before anything uses the scene");
}

gpu::SharedSet SceneBindings::set() const {
    requireComplete();
    return {gpu::SCENE_SET, bindings_, specConstants_};
}

} // namespace aglow::scene
