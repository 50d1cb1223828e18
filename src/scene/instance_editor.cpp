#include "scene/instance_editor.h"

#include "scene/geometry/mover_kind.h"

namespace aglow::scene {
namespace {

constexpr size_t maxInstances = 1U << 22U;

uint32_t flagsOf(const Instance& instance, const Material& material) {
    if (cutoffOf(material) > material.alpha) {
        return ANY_RAY; // No texel can pass the alpha test, so every ray may skip it.
    }
    return (instance.castsShadow ? 0 : SHADOW_RAY) | (instance.inIndirectLight ? 0 : INDIRECT_RAY) |
           (cutoffOf(material) > 0 ? ALPHA_MASKED : 0) |
           (material.blendsAlpha || material.transmission > 0 ? TRANSPARENT : 0);
}

WorldBox checkedBounds(const Aabb& meshBounds, const Transform& worldFromMesh) {
    require(isInvertible(worldFromMesh), "an instance's transform is singular, NaN or beyond 1e12");
    const WorldBox bounds = transformBox(toGlm(worldFromMesh), meshBounds);
    require(bounds.empty() || (isPosition(bounds.min) && isPosition(bounds.max)), "an instance reaches beyond 1e12");
    return bounds;
}

// An upper bound on how far any point of a box moves from one transform to the other.
double maxDisplacement(const Aabb& box, const Transform& before, const Transform& after) {
    const vec3 x = toGlm(after.x) - toGlm(before.x);
    const vec3 y = toGlm(after.y) - toGlm(before.y);
    const vec3 z = toGlm(after.z) - toGlm(before.z);
    const vec3 ofCentre = vec3(toGlm(after.origin) - toGlm(before.origin)) + glm::mat3(x, y, z) * box.centre();
    const vec3 aroundCentre = glm::mat3(glm::abs(x), glm::abs(y), glm::abs(z)) * (0.5F * box.size());
    return box.empty() ? 0 : glm::length(glm::abs(ofCentre) + aroundCentre);
}

// The factor by which a transform scales areas: the root mean square over the three planes of the axes.
double areaScaleOf(const Transform& transform) {
    const auto squared = [](const dvec3& axis) { return glm::dot(axis, axis); };
    const dvec3 s(squared(toGlm(transform.x)), squared(toGlm(transform.y)), squared(toGlm(transform.z)));
    return std::sqrt((s.x * s.y + s.y * s.z + s.z * s.x) / 3);
}

} // namespace

InstanceData InstanceEditor::checked(const Instance& instance) const {
    require(instance.moverKind >= MoverKind::Automatic && instance.moverKind <= MoverKind::Prop,
            "there is no such MoverKind");
    return {.description = instance,
            .bounds = checkedBounds(meshes_[instance.mesh].bounds, instance.worldFromMesh),
            .material = Materials::recordIndex(instance.material),
            .flags = flagsOf(instance, materials_[instance.material].description)};
}

InstanceSnapshot InstanceEditor::snapshotOf(const InstanceData& instance) const {
    const Instance& description = instance.description;
    return {.bounds = instance.bounds,
            .area =
                static_cast<float>(meshes_[description.mesh].geometry->area * areaScaleOf(description.worldFromMesh)),
            .emission = largest(toGlm(materials_[description.material].description.emission)),
            .isProp = instance.isProp};
}

void InstanceEditor::setJudgedBySize(uint32_t index, bool isJudged) {
    if (std::exchange(instances_.at(index)->isJudgedBySize, isJudged) != isJudged) {
        isJudged ? judgedLinks_.add(judgedBySize_, index) : judgedLinks_.remove(judgedBySize_, index);
    }
}

void InstanceEditor::classify(uint32_t index) {
    InstanceData& instance = *instances_.at(index);
    const Instance& description = instance.description;
    setJudgedBySize(index, description.dynamic && description.moverKind == MoverKind::Automatic);
    if (!instance.isJudgedBySize) {
        instance.isProp = description.dynamic && description.moverKind == MoverKind::Prop;
        return;
    }
    MeshData& mesh = meshes_[description.mesh];
    if (!mesh.shape) {
        mesh.shape = measureShape(*mesh.geometry);
    }
    instance.isProp = !actsAsWall(*mesh.shape, description.worldFromMesh, freePath_);
    needsFreePath_ = true;
}

// For an instance that stays where it is.
void InstanceEditor::reclassify(uint32_t index) {
    const InstanceData& instance = *instances_.at(index);
    const InstanceSnapshot before = snapshotOf(instance);
    classify(index);
    if (instance.isProp != before.isProp) {
        listeners_.accel.flagsChanged(index);
        report(InstanceMoved{before, snapshotOf(instance)}, index);
    }
}

void InstanceEditor::followExtent() {
    if (needsFreePath_ && freePathVersion_ != listeners_.extent.version()) {
        const double freePath = listeners_.extent.measured().freePath;
        freePathVersion_ = listeners_.extent.version();
        if (std::abs(freePath - freePath_) > freePath / 16) { // Streaming changes it a little all the time.
            freePath_ = freePath;
            judgedLinks_.forEach(judgedBySize_, [&](uint32_t index) { reclassify(index); });
        }
    }
}

void InstanceEditor::report(const Change& change, uint32_t index) {
    listeners_.extent.observe(change, index);
    if (!instances_.at(index)->bounds.empty()) { // An instance without triangles changes no light.
        listeners_.changes.add(change);
    }
}

void InstanceEditor::attach(uint32_t index) {
    InstanceData& instance = *instances_.at(index);
    MeshData& mesh = meshes_[instance.description.mesh];
    instance.bounds = transformBox(instance.worldFromMesh(), mesh.bounds);
    classify(index);
    meshes_.userLinks.add(mesh.users, index);
    materialLinks_.add(materials_[instance.description.material].users, index);
    flagsSoFar_ |= instance.flags;
    staticVersion_ += instance.isBakeable() ? 1 : 0;
    listeners_.accel.added(index);
    listeners_.emitters.changed(index);
    report(InstanceAdded{snapshotOf(instance)}, index);
}

void InstanceEditor::detach(uint32_t index) {
    const InstanceData& instance = *instances_.at(index);
    meshes_.userLinks.remove(meshes_[instance.description.mesh].users, index);
    materialLinks_.remove(materials_[instance.description.material].users, index);
    setJudgedBySize(index, false);
    staticVersion_ += instance.isBakeable() ? 1 : 0;
    listeners_.accel.removed(index);
    listeners_.emitters.changed(index);
    report(InstanceRemoved{snapshotOf(instance)}, index);
}

InstanceHandle InstanceEditor::add(const Instance& instance) {
    if (instances_.size() >= maxInstances) {
        throw Failure(ErrorCode::LimitExceeded, "a scene holds at most 4,194,304 instances: join small meshes");
    }
    const auto reserve = [index = instances_.reserve()](auto&... parts) { (parts.reserve(index), ...); };
    reserve(listeners_.accel, listeners_.extent, meshes_.userLinks, materialLinks_, judgedLinks_);
    const InstanceHandle handle = instances_.add(checked(instance));
    listeners_.accel.forgetMotion(handle.index);
    attach(handle.index);
    return handle;
}

void InstanceEditor::set(InstanceHandle handle, const Instance& instance) {
    InstanceData& current = instances_[handle];
    Instance onlyMoved = current.description;
    onlyMoved.worldFromMesh = instance.worldFromMesh;
    onlyMoved.dynamic = instance.dynamic;
    if (onlyMoved == instance) {
        const bool moves = instance.worldFromMesh != current.description.worldFromMesh;
        const bool dynamic = instance.dynamic || (moves && movesMakeDynamic_);
        setTransform(handle, instance.worldFromMesh);
        if (std::exchange(current.description.dynamic, dynamic) != dynamic) {
            listeners_.accel.removed(handle.index);
            listeners_.accel.added(handle.index);
            ++staticVersion_;
            reclassify(handle.index);
        }
        return;
    }
    const InstanceData replacement = checked(instance);
    detach(handle.index);
    current = replacement;
    listeners_.accel.forgetMotion(handle.index);
    attach(handle.index);
}

void InstanceEditor::setTransform(InstanceHandle handle, const Transform& worldFromMesh) {
    InstanceData& instance = instances_[handle];
    if (worldFromMesh == instance.description.worldFromMesh) {
        return;
    }
    const Aabb& meshBounds = meshes_[instance.description.mesh].bounds;
    const WorldBox bounds = checkedBounds(meshBounds, worldFromMesh);
    const double displacement = maxDisplacement(meshBounds, instance.description.worldFromMesh, worldFromMesh);
    const InstanceSnapshot before = snapshotOf(instance);
    staticVersion_ += instance.isBakeable() ? 1 : 0;
    instance.description.worldFromMesh = worldFromMesh;
    instance.description.dynamic |= movesMakeDynamic_;
    instance.bounds = bounds;
    classify(handle.index);
    listeners_.accel.moved(handle.index);
    listeners_.emitters.movedOrDimmed(handle.index);
    report(InstanceMoved{before, snapshotOf(instance), displacement}, handle.index);
}

void InstanceEditor::remove(InstanceHandle handle) {
    instances_.requireValid(handle);
    detach(handle.index);
    instances_.remove(handle);
}

void InstanceEditor::materialChanged(MaterialHandle handle, const Material& before) {
    const Material& after = materials_[handle].description;
    Material recoloured = before;
    recoloured.albedo = after.albedo;
    recoloured.emission = after.emission;
    // The colour of glass decides how much it blocks.
    const bool onlyColours = recoloured == after && (after.transmission == 0 || before.albedo == after.albedo);
    materialLinks_.forEach(materials_[handle].users, [&](uint32_t index) {
        InstanceData& instance = *instances_.at(index);
        const Change change = MaterialChanged{.bounds = instance.bounds,
                                              .area = snapshotOf(instance).area,
                                              .albedoBefore = toGlm(before.albedo),
                                              .albedoAfter = toGlm(after.albedo),
                                              .emissionBefore = toGlm(before.emission),
                                              .emissionAfter = toGlm(after.emission),
                                              .onlyColours = onlyColours,
                                              .instance = index};
        report(change, index);
        if (!onlyColours) {
            listeners_.emitters.changed(index);
        } else if (before.emission != after.emission) {
            listeners_.emitters.movedOrDimmed(index);
        }
        if (const uint32_t flags = flagsOf(instance.description, after); flags != instance.flags) {
            staticVersion_ += ((flags ^ instance.flags) & INDIRECT_RAY) != 0 ? 1 : 0;
            flagsSoFar_ |= flags;
            instance.flags = flags;
            listeners_.accel.flagsChanged(index);
        }
    });
}

void InstanceEditor::meshChanged(MeshHandle handle) {
    const MeshData& mesh = meshes_[handle];
    meshes_.userLinks.forEach(mesh.users, [&](uint32_t index) {
        InstanceData& instance = *instances_.at(index);
        staticVersion_ += instance.isBakeable() ? 1 : 0;
        instance.description.dynamic |= mesh.pose.has_value();
        const InstanceSnapshot before = snapshotOf(instance);
        instance.bounds = transformBox(instance.worldFromMesh(), mesh.bounds);
        classify(index);
        if (mesh.deforms) {
            listeners_.accel.moved(index);
        } else {
            listeners_.accel.removed(index);
            listeners_.accel.added(index);
        }
        listeners_.emitters.changed(index);
        report(MeshChanged{before, snapshotOf(instance), mesh.deforms}, index);
    });
}

} // namespace aglow::scene
