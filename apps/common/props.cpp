#include "common/props.h"

#include "assets/words.h"
#include "common/text.h"

#include <fmt/format.h>

namespace aglow::app {
namespace {

dmat3 rotationOf(const vec3& degrees) {
    return glm::mat3_cast(glm::dquat(glm::radians(dvec3(degrees))));
}

// One warning for all of them. Seeking a near name takes a pass over all names, so only a lone one gets that.
template <typename Edit>
void addStrays(const std::map<std::string, Edit>& edits, const std::vector<std::string>& names, const char* noun,
               std::vector<std::string>& warnings) {
    const std::set<std::string_view> known(names.begin(), names.end());
    std::vector<std::string> strays;
    for (const auto& [name, edit] : edits) {
        if (edit != Edit() && !known.contains(name)) {
            strays.push_back(name);
        }
    }
    if (strays.size() == 1) {
        warnings.push_back(
            fmt::format("the scene has no {} \"{}\" to edit{}", noun, strays[0], suggestion(strays[0], names)));
    } else if (!strays.empty()) {
        warnings.push_back(fmt::format("the scene has no {} to edit by the names {}", noun, assets::firstFew(strays)));
    }
}

} // namespace

Props::Props(assets::Model& model, Scene& scene, bool alphaMasks)
    : model_(model), scene_(scene), handles_(assets::addToScene(model, scene, alphaMasks)) {
    std::ranges::transform(model.meshes, std::back_inserter(meshBounds_), assets::boundsOf);
    for (size_t i = 0; i < model.instances.size(); ++i) {
        objects_[model.instances[i].name].instances.push_back(i);
    }
    // An origin far from its object is the file's, and no hinge.
    for (auto& [name, object] : objects_) {
        objectNames_.push_back(name);
        Aabb box;
        std::ranges::for_each(object.instances, [&](size_t i) { box.grow(meshBounds_[model.instances[i].mesh]); });
        object.pivot = box.padded(0.1F * largest(box.size())).contains({vec3(0), vec3(0)}) ? vec3(0) : box.centre();
    }
}

dmat4 Props::placeOf(size_t instance) const {
    const assets::ModelInstance& own = model_.instances[instance];
    const ObjectEdit edit = editOf(edits_.objects, own.name);
    if (edit.move == vec3(0) && edit.turn == vec3(0) && edit.scale == 1) {
        return own.worldFromMesh;
    }
    const Object& object = objects_.at(own.name);
    const dvec3 pivot = transformPoint(model_.instances[object.instances.front()].worldFromMesh, object.pivot);
    const dmat4 turned = dmat4(rotationOf(edit.turn) * double{edit.scale}) * relativeTo(own.worldFromMesh, pivot);
    return relativeTo(turned, -pivot - dvec3(edit.move));
}

void Props::sendInstance(size_t index) {
    const assets::ModelInstance& own = model_.instances[index];
    const ObjectEdit edit = editOf(edits_.objects, own.name);
    Instance instance = handles_.describe(own);
    instance.worldFromMesh = toTransform(placeOf(index));
    instance.dynamic |= own.name == held_;
    instance.castsShadow = edit.shadow;
    instance.inIndirectLight = edit.bounce;

    InstanceHandle& handle = handles_.instances[index];
    if (!isInvertible(instance.worldFromMesh)) {
        orThrow(handle ? scene_.removeInstance(std::exchange(handle, {})) : Status());
    } else if (handle) {
        orThrow(scene_.setInstance(handle, instance));
    } else {
        handle = orThrow(scene_.addInstance(instance));
    }
}

Light Props::lamp(size_t index) const {
    const LampEdit edit = editOf(edits_.lamps, model_.lights[index].name);
    Light light = model_.lights[index].light;
    light.position = toPosition(toGlm(light.position) + dvec3(edit.move));
    light.direction = toVec3(rotationOf(edit.turn) * dvec3(toGlm(light.direction)));
    light.intensity = toRgb(toGlm(light.intensity) * edit.tint * edit.brightness);
    light.radius = edit.radius > 0 ? edit.radius : lampRadius_.value_or(light.radius);
    light.bounce *= edit.bounce;
    return light;
}

void Props::followPose(double seconds) {
    assets::pose(model_, seconds);
    for (const assets::Shape& shape : model_.rig.shapes) {
        if (const assets::ModelMesh& mesh = model_.meshes[shape.mesh]; handles_.meshes[shape.mesh]) {
            orThrow(scene_.deformMesh(handles_.meshes[shape.mesh], mesh.positions, mesh.normals));
            meshBounds_[shape.mesh] = assets::boundsOf(mesh);
        }
    }
    for (const auto& mount : model_.rig.instances) {
        sendInstance(mount.index);
    }
}

void Props::followObjectEdits(const std::map<std::string, ObjectEdit>& wanted) {
    std::set<std::string> changed;
    for (const auto* edits : {&wanted, &std::as_const(edits_.objects)}) {
        for (const auto& [name, edit] : *edits) {
            if (editOf(wanted, name) != editOf(edits_.objects, name)) {
                changed.insert(name);
            }
        }
    }
    edits_.objects = wanted;
    unsettled_.insert(changed.begin(), changed.end());
    for (const std::string& name : std::exchange(unsettled_, changed)) {
        if (const auto object = objects_.find(name); object != objects_.end()) {
            std::ranges::for_each(object->second.instances, [&](size_t i) { sendInstance(i); });
        }
    }
}

void Props::update(const Settings& settings, double seconds) {
    seconds = std::clamp(seconds, 0.0, model_.rig.seconds);
    const bool posed = std::exchange(seconds_, seconds) != seconds;
    if (posed) {
        followPose(seconds);
    }
    followObjectEdits(settings.edits.objects);

    const bool resized = std::exchange(lampRadius_, settings.lampRadius) != settings.lampRadius;
    if (std::exchange(edits_.lamps, settings.edits.lamps) != settings.edits.lamps || resized || posed) {
        for (size_t i = 0; i < handles_.lights.size(); ++i) {
            orThrow(scene_.setLight(handles_.lights[i], lamp(i)));
        }
    }
    if (std::exchange(emissiveScale_, settings.emissiveScale) != settings.emissiveScale) {
        for (size_t i = 0; i < handles_.materials.size(); ++i) {
            Material material = handles_.materialValues[i];
            material.emission = toRgb(toGlm(material.emission) * emissiveScale_);
            orThrow(scene_.setMaterial(handles_.materials[i], material));
        }
    }
}

void Props::hold(const std::string& name) {
    if (name != held_) {
        unsettled_.insert(std::exchange(held_, name));
    }
}

std::vector<std::string> Props::warningsAbout(const Edits& edits) const {
    std::vector<std::string> lamps;
    std::ranges::transform(model_.lights, std::back_inserter(lamps), &assets::ModelLight::name);
    std::vector<std::string> warnings;
    addStrays(edits.objects, objectNames(), "object", warnings);
    addStrays(edits.lamps, lamps, "lamp", warnings);
    return warnings;
}

std::string Props::objectOf(uint32_t instanceIndex) const {
    const auto found = std::ranges::find_if(
        handles_.instances, [&](InstanceHandle handle) { return handle && handle.index == instanceIndex; });
    return found != handles_.instances.end() ? model_.instances[found - handles_.instances.begin()].name : "";
}

WorldBox Props::boundsOf(const std::string& object) const {
    WorldBox box;
    for (const size_t i : objects_.at(object).instances) {
        box.grow(transformBox(placeOf(i), meshBounds_[model_.instances[i].mesh]));
    }
    return box;
}

} // namespace aglow::app
