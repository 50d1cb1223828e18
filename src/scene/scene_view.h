#pragma once

#include <aglow/scene.h>

#include "base/range_allocator.h"
#include "gpu/recorder.h"
#include "scene/change_log.h"
#include "scene/extent.h"
#include "scene/material_features.h"
#include "scene/records.h"

namespace aglow::scene {

class SceneImpl;

/// A static instance that takes part in indirect light, as a bake holds it.
struct StaticInstance {
    uint32_t index = 0; ///< Among all instances, as shaders know it.
    dmat4 worldFromMesh{1};
    uint64_t meshFingerprint = 0; ///< A hash of its triangles' corners.
};

/// An instance that takes part in indirect light, and that is dynamic or emits.
struct ActiveInstance {
    uint32_t index = 0;
    InstanceSnapshot state;
    bool isDynamic = false;
    bool isTransparent = false;
};

/// All that a technique may know of a scene. It cannot edit the scene.
///
/// It keeps the scene and its device alive, so declare it before the buffers that it should outlive.
class SceneView {
public:
    explicit SceneView(const Scene& scene);

    /// For shaders that sample emissive triangles. The scene keeps a list of them for as long as such a view exists.
    static SceneView withEmitterList(Scene& scene);

    void keepEmitterList(); ///< The same for a view that exists.

    bool isSameScene(const SceneView& other) const { return scene_ == other.scene_; }
    gpu::Device& device() const;

    /// Throws unless the scene's last `record` succeeded.
    void requireRecorded() const;
    /// The descriptor set of scene/bindings.glsl. It throws likewise.
    gpu::SharedSet bindings() const;
    const gpu::SpecConstants& specConstants() const; ///< Those that go with it.
    const ChangeLog& changes() const;

    /// Shaders work relative to this point. It is as of the scene's last `record`.
    const dvec3& origin() const;
    WorldBox bounds() const;
    const Extent& extent() const;
    /// Grows when `extent` has been measured again, which in a large scene is some frames after much has changed.
    uint32_t extentVersion() const;
    bool isMeasuringExtent() const;

    const MaterialFeatures& materialFeatures() const;

    const Sun& sun() const;
    const Light& light(LightHandle handle) const;
    bool hasLights() const; ///< Besides the sun.
    /// How many local lights shine, whether one of those has a size, and the LocalLights on the GPU. All are as of the
    /// scene's last `record`.
    uint32_t shiningLocalLights() const;
    bool hasSoftLocalLights() const;
    const gpu::Buffer& localLights() const;
    uint64_t skyVersion() const; ///< Grows with each change of the sky that reaches the GPU.
    /// Whether next-event estimation has ever had an emitter or a sky image to sample.
    bool needsNextEventEstimation() const;

    /// Grows whenever a static instance is added, removed, moved or reshaped.
    uint64_t staticVersion() const;
    std::vector<StaticInstance> staticInstances() const;  ///< Those with triangles, by rising index.
    std::vector<ActiveInstance> activeInstances() const;  ///< Likewise.
    InstanceSnapshot snapshotOf(uint32_t instance) const; ///< The instance must exist.
    Extent measureStaticExtent() const;
    /// Appends an instance's triangles, relative to `origin`.
    void appendTriangles(uint32_t instance, const dvec3& origin, std::vector<bvh::Triangle>& triangles) const;
    const Material* materialOf(uint32_t instance) const; ///< Null if there is no such instance.
    uint64_t meshFingerprintOf(uint32_t instance) const; ///< 0 if there is no such instance.

    /// The InstanceRecords on the GPU, and a number that grows whenever they may have changed.
    const gpu::Buffer& instanceRecords() const;
    uint64_t instanceRecordsVersion() const;

    /// Where the deforming meshes lie among the scene's triangles, and a number that grows whenever one takes a pose.
    std::vector<Range> deformingTriangles() const;
    uint64_t poseVersion() const;

private:
    std::shared_ptr<const SceneImpl> scene_;
    std::shared_ptr<const void> emitterLease_;
};

} // namespace aglow::scene
