#include <aglow/scene.h>

#include "base/access.h"
#include "scene/scene_impl.h"

namespace aglow {

Result<Scene> Scene::create(Context& context, const SceneOptions& options) {
    return guarded([&] { return Scene(std::make_shared<scene::SceneImpl>(implOf(context), options)); });
}

Result<MeshHandle> Scene::addMesh(const Mesh& mesh) {
    return guarded([&] { return impl_->meshEditor.add(mesh); });
}

Result<MeshHandle> Scene::addMesh(const PreparedMesh& mesh) {
    return guarded([&] { return impl_->meshEditor.addPrepared(implOf(mesh)); });
}

Status Scene::deformMesh(MeshHandle handle, const Attribute<3>& positions, const Attribute<3>& normals) {
    return guarded([&] { impl_->meshEditor.deform(handle, poseOf(impl_->meshes[handle], positions, normals)); });
}

Status Scene::deformMesh(MeshHandle handle, const GpuVertices& vertices) {
    return guarded([&] { impl_->meshEditor.deform(handle, poseOf(*impl_->device, impl_->meshes[handle], vertices)); });
}

uint32_t Scene::arrivingMeshes() const {
    return impl_->meshEditor.arrivingCount();
}

uint32_t Scene::pendingBuilds() const {
    return impl_->accel.pendingBuilds();
}

Status Scene::compile() {
    return guarded([&] { impl_->compile(); });
}

Status Scene::setMesh(MeshHandle handle, const Mesh& mesh) {
    return guarded([&] { impl_->meshEditor.set(handle, mesh); });
}

Status Scene::removeMesh(MeshHandle handle) {
    return guarded([&] { impl_->meshEditor.remove(handle); });
}

Result<TextureHandle> Scene::addTexture(const Texture& texture) {
    return guarded([&] { return impl_->materials.addTexture(texture); });
}

Result<TextureHandle> Scene::addGpuTexture(const GpuTexture& texture) {
    return guarded([&] { return impl_->materials.addTexture(texture); });
}

Status Scene::removeTexture(TextureHandle handle) {
    return guarded([&] { impl_->materials.removeTexture(handle); });
}

Result<MaterialHandle> Scene::addMaterial(const Material& material) {
    return guarded([&] { return impl_->materials.add(material); });
}

Status Scene::setMaterial(MaterialHandle handle, const Material& material) {
    return guarded([&] { impl_->setMaterial(handle, material); });
}

Status Scene::removeMaterial(MaterialHandle handle) {
    return guarded([&] { impl_->materials.remove(handle); });
}

Result<InstanceHandle> Scene::addInstance(const Instance& instance) {
    return guarded([&] { return impl_->instanceEditor.add(instance); });
}

Status Scene::setInstance(InstanceHandle handle, const Instance& instance) {
    return guarded([&] { impl_->instanceEditor.set(handle, instance); });
}

Status Scene::setTransform(InstanceHandle handle, const Transform& worldFromMesh) {
    return guarded([&] { impl_->instanceEditor.setTransform(handle, worldFromMesh); });
}

Status Scene::removeInstance(InstanceHandle handle) {
    return guarded([&] { impl_->instanceEditor.remove(handle); });
}

Result<LightHandle> Scene::addLight(const Light& light) {
    return guarded([&] { return impl_->lights.add(light); });
}

Status Scene::setLight(LightHandle handle, const Light& light) {
    return guarded([&] { impl_->lights.set(handle, light); });
}

Status Scene::removeLight(LightHandle handle) {
    return guarded([&] { impl_->lights.remove(handle); });
}

Status Scene::setSun(const Sun& sun) {
    return guarded([&] { impl_->lights.setSun(sun); });
}

Status Scene::setSky(const Sky& sky) {
    return guarded([&] { impl_->sky.set(sky); });
}

Status Scene::setSkyImage(const SkyImage& image) {
    return guarded([&] { impl_->sky.setImage(image); });
}

Status Scene::setSkyCube(const SkyCube& cube) {
    return guarded([&] { impl_->sky.setCube(cube); });
}

Status Scene::setAtmosphere(const Atmosphere& atmosphere) {
    return guarded([&] { impl_->sky.setAtmosphere(atmosphere); });
}

Result<ImageView> Scene::atmosphereImage() const {
    return guarded([&] { return impl_->sky.atmosphereImage(); });
}

Status Scene::setOrigin(Position origin) {
    return guarded([&] { impl_->setOrigin(toGlm(origin)); });
}

Position Scene::origin() const {
    return toPosition(impl_->origin());
}

std::optional<Box> Scene::bounds() const {
    const WorldBox box = impl_->extent.bounds();
    return box.empty() ? std::nullopt : std::optional(Box{toPosition(box.min), toPosition(box.max)});
}

Status Scene::record(VkCommandBuffer commands) {
    return guarded([&] { impl_->record(commands); });
}

} // namespace aglow
