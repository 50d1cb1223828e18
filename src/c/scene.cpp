// The C functions of the context and of the scene.
#include "c/call.h"

using namespace aglow;
using namespace aglow::c;

namespace {

template <typename Cpp, typename C>
void list(std::span<const Cpp> values, AglowListing<C>& listing, const C*& entries, size_t& count) {
    listing.names.resize(values.size());
    listing.entries.resize(values.size());
    for (size_t i = 0; i < values.size(); ++i) {
        Cpp value = values[i];
        value.name = listing.names[i] = value.name;
        write(value, listing.entries[i]);
    }
    entries = listing.entries.data();
    count = listing.entries.size();
}

} // namespace

uint32_t aglowVersion() {
    return AGLOW_VERSION;
}

const void* aglowBytesData(const AglowBytes* bytes) {
    return bytes != nullptr ? bytes->object.data() : nullptr;
}

size_t aglowBytesSize(const AglowBytes* bytes) {
    return bytes != nullptr ? bytes->object.size() : 0;
}

void aglowBytesRelease(AglowBytes* bytes) {
    delete bytes;
}

AglowErrorCode aglowRayQueryExtensions(const char* const** names, uint32_t* count, AglowError* error) {
    return call(error, [&] {
        required(names, {"names"}) = rayQueryExtensions.data();
        required(count, {"count"}) = static_cast<uint32_t>(rayQueryExtensions.size());
    });
}

AglowErrorCode aglowEnableRequiredFeatures(VkPhysicalDeviceFeatures* features, AglowError* error) {
    return call(error, [&] { enableRequiredFeatures(required(features, {"features"})); });
}

void aglowContextRelease(AglowContext* context) {
    delete context;
}

AglowErrorCode aglowContextCreate(const AglowContextOptions* options, AglowContext** context, AglowError* error) {
    return create(context, "context", error, [&] { return Context::create(REQUIRED(options)); });
}

AglowErrorCode aglowContextBeginFrame(AglowContext* context, AglowError* error) {
    return call(error, [&] { return REQUIRED(context).beginFrame(); });
}

AglowErrorCode aglowContextPassTimes(AglowContext* context, const AglowPassTime** times, size_t* count,
                                     AglowError* error) {
    return call(error, [&] {
        const Context& object = REQUIRED(context);
        list(object.passTimes(), context->passTimes, required(times, {"times"}), required(count, {"count"}));
    });
}

AglowErrorCode aglowContextMemoryUse(AglowContext* context, const AglowMemoryUse** uses, size_t* count,
                                     AglowError* error) {
    return call(error, [&] {
        const Context& object = REQUIRED(context);
        list(object.memoryUse(), context->memoryUse, required(uses, {"uses"}), required(count, {"count"}));
    });
}

void aglowPreparedMeshRelease(AglowPreparedMesh* prepared) {
    delete prepared;
}

AglowErrorCode aglowPreparedMeshCreate(const AglowMesh* mesh, AglowPreparedMesh** prepared, AglowError* error) {
    return create(prepared, "prepared", error, [&] { return PreparedMesh::create(REQUIRED(mesh)); });
}

AglowErrorCode aglowLightIsArea(const AglowLight* light, bool* isArea, AglowError* error) {
    return give(isArea, "isArea", error, [&] { return REQUIRED(light).isArea(); });
}

void aglowSceneRelease(AglowScene* scene) {
    delete scene;
}

AglowErrorCode aglowSceneCreate(AglowContext* context, const AglowSceneOptions* options, AglowScene** scene,
                                AglowError* error) {
    return create(scene, "scene", error, [&] { return Scene::create(REQUIRED(context), CONVERTED(options)); });
}

AglowErrorCode aglowSceneAddMesh(AglowScene* scene, const AglowMesh* mesh, AglowMeshHandle* handle, AglowError* error) {
    return give(handle, "handle", error, [&] { return REQUIRED(scene).addMesh(REQUIRED(mesh)); });
}

AglowErrorCode aglowSceneAddPreparedMesh(AglowScene* scene, const AglowPreparedMesh* mesh, AglowMeshHandle* handle,
                                         AglowError* error) {
    return give(handle, "handle", error, [&] { return REQUIRED(scene).addMesh(REQUIRED(mesh)); });
}

AglowErrorCode aglowSceneSetMesh(AglowScene* scene, AglowMeshHandle handle, const AglowMesh* mesh, AglowError* error) {
    return call(error, [&] { return REQUIRED(scene).setMesh(CONVERTED(handle), REQUIRED(mesh)); });
}

AglowErrorCode aglowSceneRemoveMesh(AglowScene* scene, AglowMeshHandle handle, AglowError* error) {
    return call(error, [&] { return REQUIRED(scene).removeMesh(CONVERTED(handle)); });
}

AglowErrorCode aglowSceneDeformMesh(AglowScene* scene, AglowMeshHandle handle, const AglowAttribute* positions,
                                    const AglowAttribute* normals, AglowError* error) {
    return call(error,
                [&] { return REQUIRED(scene).deformMesh(CONVERTED(handle), REQUIRED(positions), CONVERTED(normals)); });
}

AglowErrorCode aglowSceneDeformMeshOnGpu(AglowScene* scene, AglowMeshHandle handle, const AglowGpuVertices* vertices,
                                         AglowError* error) {
    return call(error, [&] { return REQUIRED(scene).deformMesh(CONVERTED(handle), REQUIRED(vertices)); });
}

AglowErrorCode aglowSceneAddTexture(AglowScene* scene, const AglowTexture* texture, AglowTextureHandle* handle,
                                    AglowError* error) {
    return give(handle, "handle", error, [&] { return REQUIRED(scene).addTexture(REQUIRED(texture)); });
}

AglowErrorCode aglowSceneAddGpuTexture(AglowScene* scene, const AglowGpuTexture* texture, AglowTextureHandle* handle,
                                       AglowError* error) {
    return give(handle, "handle", error, [&] { return REQUIRED(scene).addGpuTexture(REQUIRED(texture)); });
}

AglowErrorCode aglowSceneRemoveTexture(AglowScene* scene, AglowTextureHandle handle, AglowError* error) {
    return call(error, [&] { return REQUIRED(scene).removeTexture(CONVERTED(handle)); });
}

AglowErrorCode aglowSceneAddMaterial(AglowScene* scene, const AglowMaterial* material, AglowMaterialHandle* handle,
                                     AglowError* error) {
    return give(handle, "handle", error, [&] { return REQUIRED(scene).addMaterial(REQUIRED(material)); });
}

AglowErrorCode aglowSceneSetMaterial(AglowScene* scene, AglowMaterialHandle handle, const AglowMaterial* material,
                                     AglowError* error) {
    return call(error, [&] { return REQUIRED(scene).setMaterial(CONVERTED(handle), REQUIRED(material)); });
}

AglowErrorCode aglowSceneRemoveMaterial(AglowScene* scene, AglowMaterialHandle handle, AglowError* error) {
    return call(error, [&] { return REQUIRED(scene).removeMaterial(CONVERTED(handle)); });
}

AglowErrorCode aglowSceneAddInstance(AglowScene* scene, const AglowInstance* instance, AglowInstanceHandle* handle,
                                     AglowError* error) {
    return give(handle, "handle", error, [&] { return REQUIRED(scene).addInstance(REQUIRED(instance)); });
}

AglowErrorCode aglowSceneSetInstance(AglowScene* scene, AglowInstanceHandle handle, const AglowInstance* instance,
                                     AglowError* error) {
    return call(error, [&] { return REQUIRED(scene).setInstance(CONVERTED(handle), REQUIRED(instance)); });
}

AglowErrorCode aglowSceneSetTransform(AglowScene* scene, AglowInstanceHandle handle,
                                      const AglowTransform* worldFromMesh, AglowError* error) {
    return call(error, [&] { return REQUIRED(scene).setTransform(CONVERTED(handle), REQUIRED(worldFromMesh)); });
}

AglowErrorCode aglowSceneRemoveInstance(AglowScene* scene, AglowInstanceHandle handle, AglowError* error) {
    return call(error, [&] { return REQUIRED(scene).removeInstance(CONVERTED(handle)); });
}

AglowErrorCode aglowSceneAddLight(AglowScene* scene, const AglowLight* light, AglowLightHandle* handle,
                                  AglowError* error) {
    return give(handle, "handle", error, [&] { return REQUIRED(scene).addLight(REQUIRED(light)); });
}

AglowErrorCode aglowSceneSetLight(AglowScene* scene, AglowLightHandle handle, const AglowLight* light,
                                  AglowError* error) {
    return call(error, [&] { return REQUIRED(scene).setLight(CONVERTED(handle), REQUIRED(light)); });
}

AglowErrorCode aglowSceneRemoveLight(AglowScene* scene, AglowLightHandle handle, AglowError* error) {
    return call(error, [&] { return REQUIRED(scene).removeLight(CONVERTED(handle)); });
}

AglowErrorCode aglowSceneSetSun(AglowScene* scene, const AglowSun* sun, AglowError* error) {
    return call(error, [&] { return REQUIRED(scene).setSun(REQUIRED(sun)); });
}

AglowErrorCode aglowSceneSetSky(AglowScene* scene, const AglowSky* sky, AglowError* error) {
    return call(error, [&] { return REQUIRED(scene).setSky(REQUIRED(sky)); });
}

AglowErrorCode aglowSceneSetSkyImage(AglowScene* scene, const AglowSkyImage* image, AglowError* error) {
    return call(error, [&] { return REQUIRED(scene).setSkyImage(REQUIRED(image)); });
}

AglowErrorCode aglowSceneSetSkyCube(AglowScene* scene, const AglowSkyCube* cube, AglowError* error) {
    return call(error, [&] { return REQUIRED(scene).setSkyCube(REQUIRED(cube)); });
}

AglowErrorCode aglowSceneSetAtmosphere(AglowScene* scene, const AglowAtmosphere* atmosphere, AglowError* error) {
    return call(error, [&] { return REQUIRED(scene).setAtmosphere(REQUIRED(atmosphere)); });
}

AglowErrorCode aglowSceneAtmosphereImage(const AglowScene* scene, AglowImageView* image, AglowError* error) {
    return give(image, "image", error, [&] { return REQUIRED(scene).atmosphereImage(); });
}

AglowErrorCode aglowSunThrough(const AglowAtmosphere* atmosphere, AglowSun* sun, AglowError* error) {
    return give(sun, "sun", error, [&] { return aglow::sunThrough(REQUIRED(atmosphere)); });
}

AglowErrorCode aglowSceneSetOrigin(AglowScene* scene, const AglowPosition* origin, AglowError* error) {
    return call(error, [&] { return REQUIRED(scene).setOrigin(REQUIRED(origin)); });
}

AglowErrorCode aglowSceneOrigin(const AglowScene* scene, AglowPosition* origin, AglowError* error) {
    return give(origin, "origin", error, [&] { return REQUIRED(scene).origin(); });
}

AglowErrorCode aglowSceneArrivingMeshes(const AglowScene* scene, uint32_t* count, AglowError* error) {
    return give(count, "count", error, [&] { return REQUIRED(scene).arrivingMeshes(); });
}

AglowErrorCode aglowScenePendingBuilds(const AglowScene* scene, uint32_t* count, AglowError* error) {
    return give(count, "count", error, [&] { return REQUIRED(scene).pendingBuilds(); });
}

AglowErrorCode aglowSceneBounds(const AglowScene* scene, AglowOptionalBox* bounds, AglowError* error) {
    return give(bounds, "bounds", error, [&] { return REQUIRED(scene).bounds(); });
}

AglowErrorCode aglowSceneCompile(AglowScene* scene, AglowError* error) {
    return call(error, [&] { return REQUIRED(scene).compile(); });
}

AglowErrorCode aglowSceneRecord(AglowScene* scene, VkCommandBuffer commands, AglowError* error) {
    return call(error, [&] { return REQUIRED(scene).record(commands); });
}
