#pragma once

#include "settings.h"

#include <memory>

namespace aglow::cli {

/// A scene on a device, lit and viewed as the settings say: what `render`, `sample` and `bench` all begin with.
class Stage {
public:
    Stage(Settings initial, bool timePasses);

    /// Makes the changes that are due, then runs a frame: the lighting's part, then what `record` adds.
    void frame(const std::function<void(VkCommandBuffer)>& record);

    /// Waits for the GPU, and fails if validation has complained.
    void finish();

    Bake bake(); ///< With a progress bar.
    renderer::Renderer createRenderer();
    renderer::Shot shot() const;
    void look(const assets::Viewpoint& viewpoint); ///< In place of the scene's own camera.
    const std::optional<BakeIndex>& baked() const { return baked_; }
    renderer::Host& host() { return *host_; }
    renderer::Lighting& lighting() { return *lighting_; }
    const assets::Model& model() const { return model_; }

    Settings settings;
    double sunTurnRadians = 0;              ///< About Y, on top of the settings.
    renderer::Milliseconds recordingTime{}; ///< On the CPU, of the last frame.

private:
    void applyLight();
    void light(std::optional<Bake> stored);

    size_t validationMessages_ = 0;
    assets::Model model_;
    assets::Viewpoint ownViewpoint_;
    bool wantsDaylight_ = false;
    std::unique_ptr<renderer::Host> host_;
    std::optional<Scene> scene_;
    assets::ModelHandles handles_;
    std::optional<renderer::Lighting> lighting_;
    std::optional<BakeIndex> baked_;
    std::string skyFile_;
    float emissiveScale_ = 1;
    std::optional<float> lampRadius_;
};

} // namespace aglow::cli
