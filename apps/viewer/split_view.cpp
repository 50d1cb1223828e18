#include "viewer/split_view.h"

namespace aglow::app {

using renderer::Gi;

SplitView::SplitView(Scene& scene, const Settings& settings, const std::optional<Bake>& bake) : scene_(scene) {
    choose(settings, bake);
}

SplitView::Pane& SplitView::paneFor(Gi gi, const Settings& settings, const std::optional<Bake>& bake) {
    if (gi == Gi::Prt && bake) {
        return panes_.try_emplace(gi, scene_, *bake, settings.prt).first->second;
    }
    const Gi shown = gi == Gi::Prt ? Gi::None : gi;
    return panes_.try_emplace(shown, scene_, shown, settings.ddgiOptions()).first->second;
}

void SplitView::choose(const Settings& settings, const std::optional<Bake>& bake) {
    Pane* left = &paneFor(settings.gi, settings, bake);
    Pane* right = settings.wipe ? &paneFor(*settings.wipe, settings, bake) : left;
    shown_ = left == right ? std::vector{left} : std::vector{left, right};
    for (auto& [gi, pane] : panes_) {
        if (&pane != left && &pane != right) {
            pane.renderer.reset();
        }
    }
}

std::optional<DdgiStatistics> SplitView::ddgiStatistics() const {
    for (Pane* pane : shown_) {
        if (const Ddgi* ddgi = pane->lighting.ddgi(); ddgi != nullptr) {
            return ddgi->statistics();
        }
    }
    return std::nullopt;
}

uint32_t SplitView::columnAt(float fraction) const {
    return static_cast<uint32_t>(std::lround(fraction * static_cast<float>(left()->size().x)));
}

void SplitView::dropRenderers() {
    for (Pane* pane : shown_) {
        pane->renderer.reset();
    }
}

void SplitView::prepare(renderer::VulkanDevice& vulkan, const Settings& settings, uvec2 size) {
    if (shown_.size() > 1 && left() != nullptr) {
        leftExposure_ = left()->exposureStops(vulkan);
    }
    for (Pane* pane : shown_) {
        renderer::RendererOptions options = settings.renderer;
        if (Prt* prt = pane->lighting.prt()) {
            orThrow(prt->setOptions(settings.prt));
        } else {
            options.resolve.lookup = Lookup::Fast;
        }
        if (pane->renderer) {
            pane->renderer->resize(size);
        } else {
            pane->renderer.emplace(pane->lighting, size, options);
        }
    }
}

void SplitView::record(VkCommandBuffer commands, const renderer::ViewParams& viewParams) {
    orThrow(scene_.record(commands));
    for (Pane* pane : shown_) {
        renderer::ViewParams own = viewParams;
        own.aov = renderer::canShow(pane->lighting.gi(), viewParams.aov) ? viewParams.aov : renderer::Aov::Color;
        own.exposureStops =
            pane == shown_.front() || viewParams.exposureStops ? viewParams.exposureStops : leftExposure_;
        pane->lighting.recordTechnique(commands, viewParams.viewpoint.eye);
        if (pane->renderer) {
            pane->renderer->record(commands, own);
        }
    }
}

} // namespace aglow::app
