#include "cli/movers.h"

#include "assets/shapes.h"
#include "renderer/lighting.h"

#include <glm/gtc/matrix_transform.hpp>

namespace aglow::app {
namespace {

constexpr uint32_t lampsPerMovingLamp = 30;

} // namespace

Movers::Movers(Scene& scene, uint32_t count, uint32_t lampCount, uint32_t staticCount)
    : scene_(scene), bounds_(toGlm(scene.bounds().value_or(Box{{-1, -1, -1}, {1, 1, 1}}))), boxCount_(count),
      lamps_(lampCount) {
    for (uint32_t lamp = 0; lamp < lampCount; ++lamp) {
        lamps_[lamp] = orThrow(scene.addLight(lampAt(lamp, 0)));
    }
    if (count + staticCount == 0) {
        return;
    }
    const auto half = static_cast<float>(largest(bounds_.size()) / 400);
    assets::ModelMesh box;
    assets::addBox(box, vec3(-half), vec3(half));
    box_ = orThrow(scene.addMesh({.positions = box.positions, .indices = box.indices}));
    for (uint32_t mover = 0; mover < count; ++mover) {
        instances_.push_back(
            orThrow(scene.addInstance({.mesh = box_, .worldFromMesh = poseOf(mover, 0), .dynamic = true})));
    }
    while (statics_.size() < staticCount) {
        statics_.push_back(addStatic(static_cast<uint32_t>(statics_.size())));
    }
}

InstanceHandle Movers::addStatic(uint32_t number) {
    return orThrow(scene_.addInstance({.mesh = box_, .worldFromMesh = poseOf(boxCount_ + number, 0)}));
}

Transform Movers::poseOf(uint32_t mover, uint32_t frame) const {
    const dvec3 fraction = glm::fract(dvec3(0.8191725, 0.6710436, 0.5497005) * static_cast<double>(mover));
    const double angle = 0.02 * frame + mover;
    const dvec3 position =
        bounds_.centre() +
        (0.6 * (fraction - 0.5) + 0.02 * dvec3(std::cos(angle), 0, std::sin(angle))) * bounds_.size();
    return toTransform(glm::rotate(glm::translate(dmat4(1), position), angle, dvec3(0, 1, 0)));
}

// Together they are about as bright whatever their number, and whatever the scene's size.
Light Movers::lampAt(uint32_t lamp, uint32_t frame) const {
    const dvec3 tint = glm::fract(dvec3(0.31, 0.47, 0.73) * static_cast<double>(lamp));
    const double intensity = glm::dot(bounds_.size(), bounds_.size()) / static_cast<double>(lamps_.size());
    return {.intensity = toRgb(intensity * (0.1 + 0.2 * tint)), .position = poseOf(boxCount_ + lamp, frame).origin};
}

double Movers::move(uint32_t frame) {
    std::vector<Transform> poses;
    poses.reserve(instances_.size());
    for (uint32_t mover = 0; mover < instances_.size(); ++mover) {
        poses.push_back(poseOf(mover, frame));
    }
    const auto start = std::chrono::steady_clock::now();
    for (size_t mover = 0; mover < instances_.size(); ++mover) {
        orThrow(scene_.setTransform(instances_[mover], poses[mover]));
    }
    if (!statics_.empty()) {
        InstanceHandle& replaced = statics_[frame % statics_.size()];
        orThrow(scene_.removeInstance(replaced));
        replaced = addStatic(static_cast<uint32_t>(statics_.size()) + frame);
    }
    for (uint32_t lamp = 0; lamp < lamps_.size(); lamp += lampsPerMovingLamp) {
        orThrow(scene_.setLight(lamps_[lamp], lampAt(lamp, frame)));
    }
    return renderer::Milliseconds(std::chrono::steady_clock::now() - start).count();
}

} // namespace aglow::app
