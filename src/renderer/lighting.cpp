#include "renderer/lighting.h"

namespace aglow::renderer {

Lighting::Lighting(Scene& scene, Gi gi, const DdgiOptions& options) : scene_(scene), gi_(gi) {
    if (gi == Gi::Ddgi) {
        ddgi_ = orThrow(Ddgi::create(scene, options));
    } else if (gi == Gi::Reference) {
        world().wantEmitters();
    }
}

Lighting::Lighting(Scene& scene, const Bake& bake, const PrtOptions& options)
    : scene_(scene), gi_(Gi::Prt), prt_(orThrow(Prt::create(scene, bake, options))) {}

void Lighting::record(VkCommandBuffer commands, const dvec3& focus) {
    const uint64_t changesBefore = world().changes.newest();
    const auto start = std::chrono::steady_clock::now();
    orThrow(scene_.record(commands));
    sceneTime = std::chrono::steady_clock::now() - start;
    if (ddgi_) {
        orThrow(ddgi_->record(commands, toPosition(focus)));
    }
    if (prt_) {
        orThrow(prt_->record(commands, toPosition(focus)));
    }
    sceneChanged_ = world().changes.newest() != changesBefore;
    ++frame_;
}

} // namespace aglow::renderer
