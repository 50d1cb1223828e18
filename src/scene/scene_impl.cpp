#include "scene/scene_impl.h"

namespace aglow::scene {

SceneImpl::SceneImpl(std::shared_ptr<gpu::Device> sharedDevice, const SceneOptions& options)
    : device(std::move(sharedDevice)), materials(*device, options), lightBvhNodes(*device, "scene.lights"),
      lights(*device, lightBvhNodes, changes), sky(*device, changes), meshes(*device),
      accel(*device, meshes, instances), hardwareAccel(*device),
      emitters(*device, lightBvhNodes, meshes, materials, instances), extent(meshes, instances),
      bindings(*device, boundResources(), options.specialise),
      instanceEditor(instances, meshes, materials, {accel, emitters, extent, changes}),
      meshEditor(*device, meshes, accel, instanceEditor, options.uploadBytes) {}

// In the order of scene/bindings.glsl.
std::vector<gpu::Binding> SceneImpl::boundResources() const {
    std::vector<gpu::Binding> resources{accel.nodes.buffer(),
                                        accel.triangles.buffer(),
                                        accel.instanceRecords.buffer(),
                                        meshes.indices.buffer(),
                                        meshes.vertices.buffer(),
                                        materials.records.buffer(),
                                        lights.distant.buffer(),
                                        lights.local.buffer(),
                                        lightBvhNodes.buffer(),
                                        emitters.triangles.buffer(),
                                        sky.cdf.buffer(),
                                        materials.atlas.image(),
                                        sky.image(),
                                        gpu::Binding(device->linearSampler()),
                                        gpu::Binding::secondViewOf(materials.atlas.image()),
                                        materials.lobeTable.image()};
    if (device->vk.rayQuery) {
        resources.emplace_back(hardwareAccel.tlas());
    }
    return resources;
}

SceneConstants SceneImpl::constants() const {
    SceneConstants values{.staticRoot = accel.staticBlas().root(),
                          .tlasRoot = accel.tlasRoot(),
                          .atlasTexels = static_cast<float>(materials.atlas.layerSize()),
                          .staticOpaqueCount = accel.staticBlas().opaqueCount};
    lights.describe(values);
    emitters.describe(values);
    sky.describe(values);
    return values;
}

void SceneImpl::setMaterial(MaterialHandle handle, const Material& material) {
    const Material before = materials[handle].description;
    materials.set(handle, material);
    if (material != before) {
        instanceEditor.materialChanged(handle, before);
    }
}

void SceneImpl::setOrigin(const dvec3& origin) {
    require(isPosition(origin), "the origin is NaN or beyond 1e12");
    nextOrigin_ = origin;
}

void SceneImpl::record(VkCommandBuffer commands) {
    gpu::Recorder recorder(*device, commands, "scene.upload");
    bindings.beginUpdate();

    // Bring the CPU's copies up to date.
    if (std::exchange(origin_, nextOrigin_) != nextOrigin_) {
        accel.originMoved();
        lights.originMoved();
        emitters.invalidateAll();
    }
    meshEditor.update();
    extent.endFrame();
    instanceEditor.followExtent();
    emitters.update(origin_);
    accel.update(origin_);
    lights.update(origin_);

    // Send them to the GPU, and run the passes that work on them there.
    const auto upload = [&](auto&... parts) { (parts.upload(recorder), ...); };
    upload(accel.nodes, accel.triangles, accel.instanceRecords, meshes.indices, meshes.vertices, materials.records,
           materials.atlas, materials.lobeTable, lights.distant, lights.local, lightBvhNodes, emitters.triangles, sky);
    meshEditor.recordPoses(recorder);
    if (device->vk.rayQuery) {
        hardwareAccel.record(recorder, accel, meshes, instances);
    }
    bindings.endUpdate(recorder, constants(),
                       {accel.hasInstances(), lights.hasHadAreaLights(), instanceEditor.flagsSoFar()});

    // Nothing can fail from here on.
    instanceEditor.firstFrameRecorded();
    changes.publish();
}

} // namespace aglow::scene
