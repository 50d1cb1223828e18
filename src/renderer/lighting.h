#pragma once

#include <aglow/ddgi.h>

#include "renderer/host.h"
#include "scene/world.h"

namespace aglow::renderer {

enum class Gi { Ddgi, Reference, None };

/// A scene and the technique that lights it: the part of a frame that no camera owns.
class Lighting {
public:
    Lighting(Scene& scene, Gi gi, const DdgiOptions& options);

    void record(VkCommandBuffer commands, const dvec3& focus);

    Gi gi() const { return gi_; }
    Scene& scene() const { return scene_; }
    scene::World& world() const { return *scene_.internal(); }
    Ddgi* ddgi() { return ddgi_ ? &*ddgi_ : nullptr; } ///< Null unless it is the technique.

    uint32_t frame() const { return frame_; }           ///< Counts from 1.
    bool sceneChanged() const { return sceneChanged_; } ///< In this frame.

private:
    Scene& scene_;
    Gi gi_;
    std::optional<Ddgi> ddgi_;
    uint32_t frame_ = 0;
    bool sceneChanged_ = false;
};

} // namespace aglow::renderer
