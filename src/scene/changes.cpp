#include "scene/changes.h"

#include "base/overloaded.h"

#include <numbers>

namespace aglow::scene {
namespace {

vec3 bounced(const Rgb& light, float bounce) {
    return glm::min(toGlm(light) * bounce, 1e30F);
}

bool emits(const InstanceSnapshot& instance) {
    return instance.area * instance.emission > 0;
}

bool bouncesLight(const LightChanged& light) {
    return largest(glm::max(bouncedIntensity(light.before), bouncedIntensity(light.after))) > 0;
}

// Whether its light goes elsewhere, apart from its having moved.
bool changesBeam(const Light& before, const Light& after) {
    const bool changesCone =
        after.kind == LightKind::Spot &&
        (unitVector(before.direction) != unitVector(after.direction) ||
         before.innerConeRadians != after.innerConeRadians || before.outerConeRadians != after.outerConeRadians);
    const bool turnsArea = after.isArea() && unitVector(before.direction) != unitVector(after.direction);
    return changesCone || turnsArea || changesShadows(before, after);
}

// The chord stands for the angle. A light that is dark afterwards has no direction to compare.
DistantLightDelta deltaOf(const vec3& before, const Vec3& beforeAxis, const vec3& after, const Vec3& afterAxis) {
    return {relativeChange(before, after),
            largest(after) > 0 ? glm::distance(unitVector(beforeAxis), unitVector(afterAxis)) : 0};
}

DistantLightDelta deltaOf(const LightChanged& light) {
    const auto& [before, after, index] = light;
    if (after.kind != LightKind::Directional) {
        return {};
    }
    const bool isReplaced = before.castsShadow != after.castsShadow;
    return deltaOf(isReplaced ? vec3(0) : bouncedIntensity(before), before.direction, bouncedIntensity(after),
                   after.direction);
}

DistantLightDelta deltaOf(const SunChanged& sun) {
    const vec3 after = bounced(sun.after.irradiance, sun.after.bounce);
    DistantLightDelta delta =
        deltaOf(bounced(sun.before.irradiance, sun.before.bounce), sun.before.toSun, after, sun.after.toSun);
    delta.wideningRadians = largest(after) > 0 ? std::abs(sun.after.diameterRadians - sun.before.diameterRadians) : 0;
    return delta;
}

DistantLightDelta deltaOf(const SkyChanged& sky) {
    const float turn =
        std::remainder(sky.after.rotationRadians - sky.before.rotationRadians, 2 * std::numbers::pi_v<float>);
    return {relativeChange(toGlm(sky.before.radiance), toGlm(sky.after.radiance)), sky.hasImage ? std::abs(turn) : 0};
}

} // namespace

float relativeChange(const vec3& before, const vec3& after) {
    const float stronger = largest(glm::max(before, after));
    return stronger > 0 ? largest(glm::abs(after - before)) / stronger : 0;
}

bool changesShadows(const Light& before, const Light& after) {
    return before.castsShadow != after.castsShadow || before.fixtureRadius != after.fixtureRadius;
}

vec3 bouncedIntensity(const Light& light) {
    return bounced(light.intensity, light.bounce);
}

std::array<WorldBox, 2> changedGeometry(const Change& change) {
    using Boxes = std::array<WorldBox, 2>;
    return std::visit(
        Overloaded{
            [](const ChangesLost&) { return Boxes{allSpace()}; },
            [](const InstanceAdded& added) { return Boxes{added.instance.bounds}; },
            [](const InstanceRemoved& removed) { return Boxes{removed.instance.bounds}; },
            [](const InstanceMoved& moved) {
                return moved.isJump() ? Boxes{moved.before.bounds, moved.after.bounds}
                                      : Boxes{unionOf(moved.before.bounds, moved.after.bounds)};
            },
            [](const MeshChanged& mesh) { return Boxes{unionOf(mesh.before.bounds, mesh.after.bounds)}; },
            [](const MaterialChanged& material) { return Boxes{material.onlyColours ? WorldBox() : material.bounds}; },
            [](const auto&) { return Boxes{}; }},
        change);
}

std::array<WorldBox, 2> changedWalls(const Change& change) {
    using Boxes = std::array<WorldBox, 2>;
    const auto wall = [](const InstanceSnapshot& instance) { return instance.isProp ? WorldBox() : instance.bounds; };
    const auto between = [&](const InstanceSnapshot& before, const InstanceSnapshot& after) {
        return before.isProp || after.isProp ? Boxes{wall(before), wall(after)} : changedGeometry(change);
    };
    return std::visit(Overloaded{[&](const InstanceAdded& added) { return Boxes{wall(added.instance)}; },
                                 [&](const InstanceRemoved& removed) { return Boxes{wall(removed.instance)}; },
                                 [&](const InstanceMoved& moved) { return between(moved.before, moved.after); },
                                 [&](const MeshChanged& mesh) { return between(mesh.before, mesh.after); },
                                 [&](const auto&) { return changedGeometry(change); }},
                      change);
}

bool switchesLight(const Change& change) {
    return std::visit(Overloaded{[](const InstanceAdded& added) { return emits(added.instance); },
                                 [](const InstanceRemoved& removed) { return emits(removed.instance); },
                                 [](const InstanceMoved& moved) { return emits(moved.after) && moved.isJump(); },
                                 [](const MeshChanged& mesh) { return emits(mesh.after) && !mesh.isNextPose; },
                                 [](const MaterialChanged& material) {
                                     return material.emissionBefore != material.emissionAfter ||
                                            (!material.onlyColours && material.emissionAfter != vec3(0));
                                 },
                                 [](const LightChanged& light) {
                                     return light.after.kind != LightKind::Directional && bouncesLight(light) &&
                                            (bouncedIntensity(light.before) != bouncedIntensity(light.after) ||
                                             light.before.range != light.after.range ||
                                             changesBeam(light.before, light.after));
                                 },
                                 [](const auto&) { return false; }},
                      change);
}

bool changesInstances(const Change& change) {
    return !std::holds_alternative<LightChanged>(change) && !std::holds_alternative<SunChanged>(change) &&
           !std::holds_alternative<SkyChanged>(change) && !std::holds_alternative<SkyImageChanged>(change);
}

bool affectsIndirectLight(const Change& change) {
    const auto* light = std::get_if<LightChanged>(&change);
    return light == nullptr || light->after.kind == LightKind::Directional || bouncesLight(*light);
}

DistantLightDelta distantLightDelta(const Change& change) {
    return std::visit(Overloaded{[](const ChangesLost&) { return DistantLightDelta{1}; },
                                 [](const LightChanged& light) { return deltaOf(light); },
                                 [](const SunChanged& sun) { return deltaOf(sun); },
                                 [](const SkyChanged& sky) { return deltaOf(sky); },
                                 [](const SkyImageChanged& image) { return DistantLightDelta{image.fraction}; },
                                 [](const auto&) { return DistantLightDelta(); }},
                      change);
}

} // namespace aglow::scene
