#include "scene/scene_view.h"

#include "base/access.h"
#include "scene/scene_impl.h"

namespace aglow::scene {

SceneView::SceneView(const Scene& scene) : scene_(implOf(scene)) {}

SceneView SceneView::withEmitterList(Scene& scene) {
    SceneView view(scene);
    view.keepEmitterList();
    return view;
}

void SceneView::keepEmitterList() {
    emitterLease_ = scene_->emitters.lease();
}

const gpu::SpecConstants& SceneView::specConstants() const {
    return scene_->bindings.specConstants();
}

gpu::Device& SceneView::device() const {
    return *scene_->device;
}

void SceneView::requireRecorded() const {
    scene_->bindings.requireComplete();
}

gpu::SharedSet SceneView::bindings() const {
    return scene_->bindings.set();
}

const ChangeLog& SceneView::changes() const {
    return scene_->changes;
}

const dvec3& SceneView::origin() const {
    return scene_->origin();
}

WorldBox SceneView::bounds() const {
    return scene_->extent.bounds();
}

const Extent& SceneView::extent() const {
    return scene_->extent.measured();
}

uint32_t SceneView::extentVersion() const {
    return scene_->extent.version();
}

bool SceneView::isMeasuringExtent() const {
    return scene_->extent.isMeasuring();
}

const MaterialFeatures& SceneView::materialFeatures() const {
    return scene_->materials.features();
}

const Sun& SceneView::sun() const {
    return scene_->lights.sun();
}

const Light& SceneView::light(LightHandle handle) const {
    return scene_->lights[handle];
}

bool SceneView::hasLights() const {
    return scene_->lights.any();
}

uint32_t SceneView::shiningLocalLights() const {
    return scene_->lights.shiningLocalLights();
}

bool SceneView::hasSoftLocalLights() const {
    return scene_->lights.hasSoftLocalLights();
}

const gpu::Buffer& SceneView::localLights() const {
    return scene_->lights.local.buffer();
}

uint64_t SceneView::skyVersion() const {
    return scene_->sky.version();
}

bool SceneView::needsNextEventEstimation() const {
    return scene_->bindings.needsNextEventEstimation() || scene_->emitters.isAboutToBeListed();
}

uint64_t SceneView::staticVersion() const {
    return scene_->instanceEditor.staticVersion();
}

std::vector<StaticInstance> SceneView::staticInstances() const {
    std::vector<StaticInstance> found;
    scene_->instances.forEach([&](uint32_t index, const InstanceData& instance) {
        const MeshData& mesh = scene_->meshes[instance.description.mesh];
        if (instance.isBakeable() && mesh.triangleCount() != 0) {
            found.push_back({index, instance.worldFromMesh(), mesh.geometry->fingerprint});
        }
    });
    return found;
}

std::vector<ActiveInstance> SceneView::activeInstances() const {
    std::vector<ActiveInstance> found;
    scene_->instances.forEach([&](uint32_t index, const InstanceData& instance) {
        const Instance& description = instance.description;
        const bool isActive = description.dynamic || materialOf(index)->emission != Rgb{};
        if (isActive && (instance.flags & INDIRECT_RAY) == 0 && scene_->meshes[description.mesh].triangleCount() != 0) {
            found.push_back({index, scene_->instanceEditor.snapshotOf(instance), description.dynamic,
                             (instance.flags & TRANSPARENT) != 0});
        }
    });
    return found;
}

InstanceSnapshot SceneView::snapshotOf(uint32_t instance) const {
    return scene_->instanceEditor.snapshotOf(*scene_->instances.at(instance));
}

Extent SceneView::measureStaticExtent() const {
    std::vector<ExtentPart> parts;
    scene_->instances.forEach([&](uint32_t, const InstanceData& instance) {
        if (instance.isBakeable()) {
            parts.emplace_back(scene_->meshes, instance);
        }
    });
    return measureExtent(parts);
}

void SceneView::appendTriangles(uint32_t instance, const dvec3& origin, std::vector<bvh::Triangle>& triangles) const {
    const InstanceData& data = *scene_->instances.at(instance);
    const MeshGeometry& mesh = *scene_->meshes[data.description.mesh].geometry;
    const dmat4 transform = relativeTo(data.worldFromMesh(), origin);
    mesh.forEachTriangle([&](uint32_t place) { triangles.push_back(mesh.triangleAt(place, transform, instance)); });
}

const Material* SceneView::materialOf(uint32_t instance) const {
    const InstanceData* data = scene_->instances.at(instance);
    return data != nullptr ? &scene_->materials[data->description.material].description : nullptr;
}

uint64_t SceneView::meshFingerprintOf(uint32_t instance) const {
    const InstanceData* data = scene_->instances.at(instance);
    return data != nullptr ? scene_->meshes[data->description.mesh].geometry->fingerprint : 0;
}

const gpu::Buffer& SceneView::instanceRecords() const {
    return scene_->accel.instanceRecords.buffer();
}

uint64_t SceneView::instanceRecordsVersion() const {
    return scene_->accel.version();
}

std::vector<Range> SceneView::deformingTriangles() const {
    std::vector<Range> ranges;
    scene_->meshes.pool.forEach([&](uint32_t, const MeshData& mesh) {
        if (mesh.deforms && mesh.blas) {
            ranges.push_back({2 * mesh.blas.quads.range.first, 2 * mesh.blas.quads.range.count});
        }
    });
    return ranges;
}

uint64_t SceneView::poseVersion() const {
    return scene_->meshEditor.poseVersion();
}

} // namespace aglow::scene
