#pragma once

#include "common/settings.h"

#include <list>

namespace aglow::app {

/// The picture of a scene by one technique, or by two with a line between them.
class Panes {
public:
    /// Until there is a bake, baked probes give no light.
    Panes(Scene& scene, const Settings& settings, const std::optional<Bake>& bake);

    void dropRenderers();

    /// Between frames.
    void prepare(renderer::Host& host, const Settings& settings, uvec2 size);
    void record(VkCommandBuffer commands, const renderer::Shot& shot);

    // Null before the first frame, and the right one without a wipe.
    const renderer::Renderer* left() const;
    const renderer::Renderer* right() const;

    renderer::Lighting& lighting() { return panes_.front().lighting; }

private:
    struct Pane {
        template <typename... Arguments>
        explicit Pane(Arguments&... arguments) : lighting(arguments...) {}

        renderer::Lighting lighting;
        std::optional<renderer::Renderer> renderer;
    };

    void add(Scene& scene, renderer::Gi gi, const Settings& settings, const std::optional<Bake>& bake);

    std::list<Pane> panes_;
    std::optional<float> leftExposure_;
};

} // namespace aglow::app
