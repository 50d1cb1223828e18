#pragma once

#include <aglow/ddgi.h>
#include <aglow/prt.h>

#include "renderer/vulkan_device.h"
#include "scene/scene_view.h"

#include <chrono>

namespace aglow::renderer {

using Milliseconds = std::chrono::duration<double, std::milli>;

enum class Gi { Ddgi, Prt, Reference, None };

/// A scene and the GI technique that lights it. This is the part of a frame that several cameras can share.
class Lighting {
public:
    Lighting(Scene& scene, Gi gi, const DdgiOptions& options); ///< For every technique but Gi::Prt.
    Lighting(Scene& scene, const Bake& bake, const PrtOptions& options);

    void record(VkCommandBuffer commands, const dvec3& focus); ///< Updates the scene, then the technique.
    /// Updates the technique alone, for a caller that has recorded the scene already.
    void recordTechnique(VkCommandBuffer commands, const dvec3& focus);

    Gi gi() const { return gi_; }
    Scene& scene() const { return scene_; }
    const scene::SceneView& sceneView() const { return sceneView_; } ///< For the renderer's own rays.

    // Each is null unless the technique in use is of that kind.
    Ddgi* ddgi() { return ddgi_ ? &*ddgi_ : nullptr; }
    Prt* prt() { return prt_ ? &*prt_ : nullptr; }
    const Probes* probes() { return prt_ ? static_cast<Probes*>(prt()) : ddgi(); }

    uint32_t frame() const { return frame_; }               ///< The number of frames recorded so far.
    bool sceneChanged() const { return sceneChanged_; }     ///< Whether it changed in the last recorded frame.
    bool emitterWentOut() const { return emitterWentOut_; } ///< Whether one vanished or was much dimmed in that frame.

    Milliseconds sceneTime{}; ///< The CPU time of the last Scene::record.

private:
    Scene& scene_;
    scene::SceneView sceneView_;
    Gi gi_;
    std::optional<Ddgi> ddgi_;
    std::optional<Prt> prt_;
    uint32_t frame_ = 0;
    uint64_t changeCursor_ = 0;
    bool sceneChanged_ = false;
    bool emitterWentOut_ = false;
};

} // namespace aglow::renderer
