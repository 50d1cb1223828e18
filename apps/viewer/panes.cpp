#include "viewer/panes.h"

namespace aglow::app {

using renderer::Gi;

Panes::Panes(Scene& scene, const Settings& settings, const std::optional<Bake>& bake) {
    add(scene, settings.gi, settings, bake);
    if (settings.wipe) {
        add(scene, *settings.wipe, settings, bake);
    }
}

void Panes::add(Scene& scene, Gi gi, const Settings& settings, const std::optional<Bake>& bake) {
    if (gi == Gi::Prt && bake) {
        panes_.emplace_back(scene, *bake, settings.prt);
        return;
    }
    const Gi shown = gi == Gi::Prt ? Gi::None : gi;
    const DdgiOptions options = settings.liveOptions();
    panes_.emplace_back(scene, shown, options);
}

void Panes::dropRenderers() {
    for (Pane& pane : panes_) {
        pane.renderer.reset();
    }
}

void Panes::prepare(renderer::Host& host, const Settings& settings, uvec2 size) {
    if (right() != nullptr && left()->hasPicture()) {
        leftExposure_ = left()->exposureStops(host);
    }
    for (Pane& pane : panes_) {
        renderer::RendererOptions options = settings.renderer;
        if (Prt* prt = pane.lighting.prt()) {
            orThrow(prt->setOptions(settings.prt));
        } else {
            options.resolve.lookup = Lookup::Fast;
        }
        if (!pane.renderer || pane.renderer->size() != size) {
            pane.renderer.emplace(pane.lighting, size, options);
        }
    }
}

void Panes::record(VkCommandBuffer commands, const renderer::Shot& shot) {
    orThrow(lighting().scene().record(commands));
    for (Pane& pane : panes_) {
        renderer::Shot own = shot;
        own.aov = renderer::canShow(pane.lighting.gi(), shot.aov) ? shot.aov : renderer::Aov::Color;
        own.exposureStops = &pane == &panes_.front() || shot.exposureStops ? shot.exposureStops : leftExposure_;
        pane.lighting.recordTechnique(commands, shot.viewpoint.eye);
        pane.renderer->record(commands, own);
    }
}

const renderer::Renderer* Panes::left() const {
    return panes_.front().renderer ? &*panes_.front().renderer : nullptr;
}

const renderer::Renderer* Panes::right() const {
    return panes_.size() > 1 && panes_.back().renderer ? &*panes_.back().renderer : nullptr;
}

} // namespace aglow::app
