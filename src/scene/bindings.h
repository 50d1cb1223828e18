#pragma once

#include "gpu/recorder.h"
#include "scene/records.h"

namespace aglow::scene {

/// The scene's descriptor set, as scene/bindings.glsl declares it, and the specialisation constants that go with it.
class SceneBindings {
public:
    /// What the scene has, apart from what its constants say.
    struct Contents {
        uint32_t geometryFlags = 0;
        bool areaLights = false;
        uint32_t instanceFlags = 0; ///< Those of all instances together.
    };

    /// `resources` are the bindings that follow the SceneConstants. Without `specialise`, shaders hold the code for
    /// everything that a scene can have.
    SceneBindings(gpu::Device& device, const std::vector<gpu::Binding>& resources, bool specialise);
    SceneBindings(const SceneBindings&) = delete;
    SceneBindings& operator=(const SceneBindings&) = delete;
    ~SceneBindings() = default;

    /// Between these two the GPU's copy of the scene is incomplete, and `set` refuses to bind it.
    void beginUpdate() { isComplete_ = false; }
    void endUpdate(gpu::Recorder& recorder, const SceneConstants& constants, const Contents& contents);

    void requireComplete() const;
    gpu::SharedSet set() const;
    const gpu::SpecConstants& specConstants() const { return specConstants_; }
    bool needsNextEventEstimation() const { return needsNextEventEstimation_; }

private:
    gpu::Buffer constantBuffer_;
    SceneConstants uploaded_{};
    std::vector<gpu::Binding> bindings_;
    gpu::SpecConstants specConstants_{};
    bool needsNextEventEstimation_;
    bool isComplete_ = false;
};

} // namespace aglow::scene
