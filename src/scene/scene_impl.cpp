#include "scene/scene_impl.h"

#include "scene/shaders.h"

namespace aglow::scene {
namespace {

// What was built in the background is in no hurry, so it gets only a part of `uploadBytes`. It gets less still in a
// frame that has new meshes to upload.
constexpr uint64_t backgroundDivisor = 4;
constexpr uint64_t backgroundDivisorWhenBusy = 32;

} // namespace

SceneImpl::SceneImpl(std::shared_ptr<gpu::Device> sharedDevice, const SceneOptions& options)
    : device(std::move(sharedDevice)), materials(*device, options), lightBvhNodes(*device, "scene.lights"),
      lights(*device, lightBvhNodes, changes), sky(*device, changes), meshes(*device),
      accel(*device, meshes, instances, options.reservedTriangles != 0),
      emitters(*device, lightBvhNodes, meshes, materials, instances), extent(*device, meshes, instances),
      bindings(*device, boundResources(), options.specialise),
      instanceEditor(instances, meshes, materials, {accel, emitters, extent, changes}),
      meshEditor(meshes, accel, instanceEditor), options_(options) {
    require(options.uploadBytes >= 4096, "uploadBytes must be 4,096 or more");
    accel.store.quads.requireRoom(std::min<uint64_t>(options.reservedTriangles, UINT32_MAX) / 2);
}

// A mesh as artists make them has about so much for each triangle. A streamed one has two BLASes for a while.
void SceneImpl::reserve() {
    const uint64_t triangles = options_.reservedTriangles;
    meshes.vertices.reserve(triangles);
    meshes.indices.reserve(triangles * 5 / 8);
    accel.store.quads.reserve(triangles);
    accel.store.nodes.reserve(triangles / 4);
    device->reserveStaging(triangles != 0 ? 2 * std::min(options_.uploadBytes, gpu::maxKeptStaging) : 0);
}

gpu::SpecConstants SceneImpl::geometryConstants() const {
    gpu::SpecConstants all{};
    for (const gpu::PoolBuffer* pool : {&accel.store.nodes, &accel.store.quads, &meshes.indices, &meshes.vertices}) {
        all[SPEC_GEOMETRY] |= pool->needsTexels() ? READS_TEXELS : 0;
    }
    return all;
}

void SceneImpl::compile() {
    using namespace shaders;
    gpu::PipelineList pipelines;
    pipelines.add(
        {&deform, &refit, &chunk_flags, &tile, &lobe_table, &unwrap, &sky_cdf, &multiple_scattering, &sky_view},
        geometryConstants());
    device->compile(pipelines);
}

// In the order of scene/bindings.glsl.
std::vector<gpu::Binding> SceneImpl::boundResources() const {
    std::vector<gpu::Binding> resources{accel.store.nodes.buffer(),
                                        accel.store.quads.buffer(),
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
                                        materials.lobeTable.image(),
                                        accel.store.nodes.buffer(),
                                        accel.store.quads.buffer(),
                                        meshes.indices.buffer(),
                                        meshes.vertices.buffer()};
    if (device->vk.rayQuery) {
        resources.emplace_back(accel.hardwareTlas());
    }
    return resources;
}

SceneConstants SceneImpl::constants() const {
    SceneConstants values{.atlasTexels = static_cast<float>(materials.atlas.layerSize())};
    accel.describe(values);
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
        lights.originMoved();
    }
    if (accel.isLoading()) {
        reserve();
    }
    uint64_t budget = options_.uploadBytes;
    meshEditor.update(budget);
    extent.endFrame();
    instanceEditor.followExtent();
    emitters.update(origin_);
    const uint64_t divisor = meshes.indices.hasQueue() ? backgroundDivisorWhenBusy : backgroundDivisor;
    accel.update(origin_, std::min(budget, options_.uploadBytes / divisor));
    lights.update(origin_);

    // Send them to the GPU, and run the passes that work on them there.
    const auto upload = [&](auto&... parts) { (parts.upload(recorder), ...); };
    upload(meshes.vertices, meshes.indices, accel, materials.records, materials.atlas, materials.lobeTable,
           lights.distant, lights.local, lightBvhNodes, emitters.triangles, sky);
    const gpu::SpecConstants geometry = geometryConstants();
    meshEditor.recordPoses(recorder, geometry);
    accel.record(recorder, geometry);
    const bool hasInstances = accel.hasInstances() || options_.reservedTriangles != 0; // What streams in will be some.
    bindings.endUpdate(recorder, constants(),
                       {geometry[SPEC_GEOMETRY] | (hasInstances ? HAS_INSTANCES : 0), lights.hasHadAreaLights(),
                        instanceEditor.flagsSoFar()});

    // Nothing can fail from here on.
    instanceEditor.firstFrameRecorded();
    changes.publish();
}

} // namespace aglow::scene
