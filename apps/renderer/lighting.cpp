#include "renderer/lighting.h"

#include "base/overloaded.h"
#include "renderer/tuning.h"

namespace aglow::renderer {
namespace {

bool putsOutEmitter(const scene::Change& change) {
    return std::visit(Overloaded{[](const scene::InstanceRemoved& removed) { return removed.instance.emission > 0; },
                                 [](const scene::MaterialChanged& material) {
                                     return largest(material.emissionBefore) >
                                            TAA_STALE_RATIO * largest(material.emissionAfter);
                                 },
                                 [](const auto&) { return false; }},
                      change);
}

} // namespace

Lighting::Lighting(Scene& scene, Gi gi, const DdgiOptions& options)
    : scene_(scene),
      sceneView_(gi == Gi::Reference ? scene::SceneView::withEmitterList(scene) : scene::SceneView(scene)), gi_(gi) {
    if (gi == Gi::Ddgi) {
        ddgi_ = orThrow(Ddgi::create(scene, options));
    }
}

Lighting::Lighting(Scene& scene, const Bake& bake, const PrtOptions& options)
    : scene_(scene), sceneView_(scene), gi_(Gi::Prt), prt_(orThrow(Prt::create(scene, bake, options))) {}

void Lighting::record(VkCommandBuffer commands, const dvec3& focus) {
    const auto start = std::chrono::steady_clock::now();
    orThrow(scene_.record(commands));
    sceneTime = std::chrono::steady_clock::now() - start;
    recordTechnique(commands, focus);
}

void Lighting::recordTechnique(VkCommandBuffer commands, const dvec3& focus) {
    if (ddgi_) {
        orThrow(ddgi_->record(commands, toPosition(focus)));
    }
    if (prt_) {
        orThrow(prt_->record(commands, toPosition(focus)));
    }
    emitterWentOut_ = false;
    sceneView_.changes().forEachSince(changeCursor_,
                                      [&](const scene::Change& change) { emitterWentOut_ |= putsOutEmitter(change); });
    sceneChanged_ = std::exchange(changeCursor_, sceneView().changes().newest()) != sceneView().changes().newest();
    ++frame_;
}

} // namespace aglow::renderer
