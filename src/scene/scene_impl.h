#pragma once

#include "scene/bindings.h"
#include "scene/lights/lights.h"
#include "scene/lights/sky.h"
#include "scene/mesh_editor.h"

namespace aglow::scene {

/// The inside of a Scene: it owns the parts, and updates them in the right order once a frame.
/// Only src/scene includes it. Techniques see it through a SceneView.
class SceneImpl {
public:
    SceneImpl(std::shared_ptr<gpu::Device> sharedDevice, const SceneOptions& options);
    SceneImpl(const SceneImpl&) = delete;
    SceneImpl& operator=(const SceneImpl&) = delete;
    ~SceneImpl() = default;

    void setMaterial(MaterialHandle handle, const Material& material);
    void setOrigin(const dvec3& origin);
    const dvec3& origin() const { return origin_; } ///< As of the last `record`.

    void compile();
    void record(VkCommandBuffer commands);

    // A part refers only to those above it. The device comes first, so that it outlives all their buffers.
    const std::shared_ptr<gpu::Device> device;
    ChangeLog changes;

    // What the application gave.
    Materials materials;
    LightBvhNodes lightBvhNodes; ///< Of the lights, and of the emitters below.
    Lights lights;
    SkyLight sky;
    Meshes meshes;
    Instances instances{"instance"};

    // What is derived from that.
    Accel accel;
    EmitterList emitters;
    ExtentTracker extent;
    SceneBindings bindings;

    // The edits that touch several parts.
    InstanceEditor instanceEditor;
    MeshEditor meshEditor;

private:
    std::vector<gpu::Binding> boundResources() const;
    SceneConstants constants() const;
    void reserve();
    gpu::SpecConstants geometryConstants() const;

    SceneOptions options_;
    dvec3 origin_{0};
    dvec3 nextOrigin_{0};
};

} // namespace aglow::scene
