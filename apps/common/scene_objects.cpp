#include "common/scene_objects.h"

#include "assets/words.h"
#include "common/text.h"

#include <fmt/format.h>

namespace aglow::app {
namespace {

// Adds one warning for all edits with unknown names. A suggestion costs a pass over all names, so there is one only
// when a single name is unknown.
template <typename Edit>
void warnAboutUnknownNames(const std::map<std::string, Edit>& edits, const std::vector<std::string>& names,
                           const char* noun, std::vector<std::string>& warnings) {
    const std::set<std::string_view> known(names.begin(), names.end());
    std::vector<std::string> unknown;
    for (const auto& [name, edit] : edits) {
        if (edit != Edit() && !known.contains(name)) {
            unknown.push_back(name);
        }
    }
    if (unknown.size() == 1) {
        warnings.push_back(
            fmt::format("the scene has no {} \"{}\" to edit{}", noun, unknown[0], suggestion(unknown[0], names)));
    } else if (!unknown.empty()) {
        warnings.push_back(fmt::format("the scene has no {} to edit by the names {}", noun, assets::firstFew(unknown)));
    }
}

} // namespace

SceneObjects::SceneObjects(assets::Model& model, Scene& scene, bool alphaMasks)
    : model_(model), scene_(scene), handles_(assets::addToScene(model, scene, alphaMasks)),
      lamps_(model.lights, handles_.lights, scene) {
    std::ranges::transform(model.meshes, std::back_inserter(meshBounds_), assets::boundsOf);
    for (size_t i = 0; i < model.instances.size(); ++i) {
        objects_[model.instances[i].name].instances.push_back(i);
    }
    // An object turns about its own origin, which is often its hinge. An origin far outside its bounds is probably only
    // the file's, so then it turns about its centre.
    for (auto& [name, object] : objects_) {
        objectNames_.push_back(name);
        Aabb box;
        std::ranges::for_each(object.instances, [&](size_t i) { box.grow(meshBounds_[model.instances[i].mesh]); });
        object.pivot = box.padded(0.1F * largest(box.size())).contains({vec3(0), vec3(0)}) ? vec3(0) : box.centre();
    }
}

dmat4 SceneObjects::worldFromMeshOf(size_t instance) const {
    const assets::ModelInstance& source = model_.instances[instance];
    const ObjectEdit edit = editOf(edits_.objects, source.name);
    if (edit.move == vec3(0) && edit.turn == vec3(0) && edit.scale == 1) {
        return source.worldFromMesh;
    }
    const Object& object = objects_.at(source.name);
    const dvec3 pivot = transformPoint(model_.instances[object.instances.front()].worldFromMesh, object.pivot);
    const dmat4 turned = dmat4(rotationOf(edit.turn) * double{edit.scale}) * relativeTo(source.worldFromMesh, pivot);
    return relativeTo(turned, -pivot - dvec3(edit.move));
}

void SceneObjects::updateInstance(size_t index) {
    const assets::ModelInstance& source = model_.instances[index];
    const ObjectEdit edit = editOf(edits_.objects, source.name);
    Instance instance = handles_.describe(source);
    instance.worldFromMesh = toTransform(worldFromMeshOf(index));
    instance.dynamic |= source.name == dragged_;
    instance.castsShadow &= edit.shadow;
    instance.inIndirectLight = edit.bounce;

    InstanceHandle& handle = handles_.instances[index];
    if (edit.hidden || !isInvertible(instance.worldFromMesh)) {
        orThrow(handle ? scene_.removeInstance(std::exchange(handle, {})) : Status());
    } else if (handle) {
        orThrow(scene_.setInstance(handle, instance));
    } else {
        handle = orThrow(scene_.addInstance(instance));
    }
}

void SceneObjects::updateMaterials() {
    for (size_t i = 0; i < handles_.materials.size(); ++i) {
        Material material = editedMaterial(i);
        material.emission = toRgb(toGlm(material.emission) * emissiveScale_);
        orThrow(scene_.setMaterial(handles_.materials[i], material));
    }
}

Material SceneObjects::editedMaterial(size_t index) const {
    const MaterialEdit edit = editOf(edits_.materials, model_.materials[index].name);
    Material material = handles_.materialValues[index];
    material.albedo = edit.color ? toRgb(*edit.color) : material.albedo;
    material.emission = edit.emission ? toRgb(*edit.emission) : material.emission;
    if (model_.materialModel == assets::MaterialModel::Pbr) {
        material.roughness = edit.roughness.value_or(material.roughness);
        material.metallic = edit.metalness.value_or(material.metallic);
        // A Lambert surface has no reflection that a roughness could change.
        material.specular = edit.roughness && material.specular == 0 ? 1 : material.specular;
    }
    return material;
}

void SceneObjects::applyPose(double seconds) {
    assets::pose(model_, seconds);
    for (const assets::Shape& shape : model_.rig.shapes) {
        if (const assets::ModelMesh& mesh = model_.meshes[shape.mesh]; handles_.meshes[shape.mesh]) {
            orThrow(scene_.deformMesh(handles_.meshes[shape.mesh], mesh.positions, mesh.normals));
            meshBounds_[shape.mesh] = assets::boundsOf(mesh);
        }
    }
    for (const auto& mount : model_.rig.instances) {
        updateInstance(mount.index);
    }
}

void SceneObjects::applyObjectEdits(const std::map<std::string, ObjectEdit>& wanted) {
    std::set<std::string> changed;
    for (const auto* edits : {&wanted, &std::as_const(edits_.objects)}) {
        for (const auto& [name, edit] : *edits) {
            if (editOf(wanted, name) != editOf(edits_.objects, name)) {
                changed.insert(name);
            }
        }
    }
    edits_.objects = wanted;
    pendingUpdates_.insert(changed.begin(), changed.end());
    for (const std::string& name : std::exchange(pendingUpdates_, changed)) {
        if (const auto object = objects_.find(name); object != objects_.end()) {
            std::ranges::for_each(object->second.instances, [&](size_t i) { updateInstance(i); });
        }
    }
}

void SceneObjects::update(const Settings& settings, double seconds) {
    seconds = std::clamp(seconds, 0.0, model_.rig.seconds);
    const bool posed = std::exchange(seconds_, seconds) != seconds;
    if (posed) {
        applyPose(seconds);
    }
    applyObjectEdits(settings.edits.objects);

    lamps_.update(settings, posed);

    const bool rescaled = std::exchange(emissiveScale_, settings.emissiveScale) != settings.emissiveScale;
    if (rescaled || edits_.materials != settings.edits.materials) {
        edits_.materials = settings.edits.materials;
        updateMaterials();
    }
}

void SceneObjects::setDragged(const std::string& name) {
    if (name != dragged_) {
        pendingUpdates_.insert(std::exchange(dragged_, name));
    }
}

std::vector<std::string> SceneObjects::warningsAbout(Edits edits) const {
    std::vector<std::string> lamps;
    std::vector<std::string> materials;
    std::ranges::transform(model_.lights, std::back_inserter(lamps), &assets::ModelLight::name);
    std::ranges::transform(model_.materials, std::back_inserter(materials), &assets::ModelMaterial::name);
    std::erase_if(edits.lamps, [](const auto& entry) { return entry.second.addsLamp(); });
    std::vector<std::string> warnings;
    warnAboutUnknownNames(edits.lamps, lamps, "lamp", warnings);
    if (!warnings.empty()) {
        warnings.back() += " (a new lamp needs a kind and a position)";
    }
    warnAboutUnknownNames(edits.objects, objectNames(), "object", warnings);
    warnAboutUnknownNames(edits.materials, materials, "material", warnings);
    return warnings;
}

const assets::ModelInstance* SceneObjects::instanceOf(uint32_t handleIndex) const {
    const auto found = std::ranges::find_if(
        handles_.instances, [&](InstanceHandle handle) { return handle && handle.index == handleIndex; });
    return found != handles_.instances.end() ? &model_.instances[found - handles_.instances.begin()] : nullptr;
}

std::set<size_t> SceneObjects::materialsOf(const std::string& object) const {
    std::set<size_t> materials;
    for (const size_t i : objects_.at(object).instances) {
        materials.insert(model_.instances[i].material);
    }
    return materials;
}

std::set<uint32_t> SceneObjects::handleIndicesOf(const std::string& object) const {
    std::set<uint32_t> indices;
    for (const size_t i : objects_.at(object).instances) {
        if (handles_.instances[i]) {
            indices.insert(handles_.instances[i].index);
        }
    }
    return indices;
}

WorldBox SceneObjects::boundsOf(const std::string& object) const {
    WorldBox box;
    for (const size_t i : objects_.at(object).instances) {
        box.grow(transformBox(worldFromMeshOf(i), meshBounds_[model_.instances[i].mesh]));
    }
    return box;
}

} // namespace aglow::app
