#include "scene/lights/lights.h"

#include "scene/lights/local_light.h"

#include <numbers>

namespace aglow::scene {
namespace {

void requireValid(const Light& light) {
    require(light.kind >= LightKind::Point && light.kind <= LightKind::Tube, "there is no such LightKind");
    require(isLight(light.intensity), "a light's intensity must be finite and not negative");
    require(isPosition(toGlm(light.position)), "a light's position is NaN or beyond 1e12");
    require(light.kind == LightKind::Point || isDirection(light.direction), "a light's direction is zero or NaN");
    require(light.range >= 0 && light.bounce >= 0 && std::isfinite(light.bounce),
            "a light's range and bounce must not be negative or NaN");
    require(light.radius >= 0 && light.radius <= farthestCoordinate, "a light's radius must be 0 to 1e12");
    require(isWithin(vec3(light.width, light.length, light.fixtureRadius), 0, farthestCoordinate),
            "a light's width, length and fixture's radius must be 0 to 1e12");
    require(light.kind != LightKind::Rectangle || isDirection(light.widthAxis),
            "a rectangular light's widthAxis is zero or NaN");
    require(light.kind != LightKind::Spot ||
                (light.innerConeRadians >= 0 && light.innerConeRadians <= light.outerConeRadians &&
                 light.outerConeRadians <= std::numbers::pi_v<float>),
            "a spot light's cones must satisfy 0 <= inner <= outer <= pi");
}

Light switchedOff(Light light) {
    light.intensity = {};
    return light;
}

// Whether they differ only in what their kind of light ignores.
bool giveSameLight(Light a, const Light& b) {
    if (a.kind == LightKind::Point) {
        a.direction = b.direction;
    }
    if (a.kind != LightKind::Spot) {
        a.innerConeRadians = b.innerConeRadians;
        a.outerConeRadians = b.outerConeRadians;
    }
    if (a.kind != LightKind::Rectangle) {
        a.width = b.width;
        a.widthAxis = b.widthAxis;
        a.length = a.kind == LightKind::Tube ? a.length : b.length;
    }
    return a == b;
}

} // namespace

Lights::Lights(gpu::Device& device, LightBvhNodes& nodes, ChangeLog& changes)
    : distant(device, "scene.lights"), local(device, "scene.lights"), changes_(changes), bvh_(nodes) {}

void Lights::log(uint32_t index, const Light& before, const Light& after) {
    isStale_[index] = true;
    localStale_ = true;
    distantStale_ |= after.kind == LightKind::Directional;
    hasHadAreaLights_ |= after.isArea();
    changes_.add(LightChanged{before, after, index});
}

LightHandle Lights::add(const Light& light) {
    requireValid(light);
    local.requireRoom(lights_.size() + 1);
    bvh_.requireRoom(lights_.size() + 1);
    const uint32_t index = lights_.reserve();
    isStale_.resize(std::max<size_t>(isStale_.size(), index + 1));
    log(index, switchedOff(light), light);
    return lights_.add(light);
}

void Lights::set(LightHandle handle, const Light& light) {
    Light& current = lights_[handle];
    requireValid(light);
    if (light.kind != current.kind) {
        log(handle.index, current, switchedOff(current));
        log(handle.index, switchedOff(light), light);
    } else if (!giveSameLight(light, current)) {
        log(handle.index, current, light);
    }
    current = light;
}

void Lights::remove(LightHandle handle) {
    const Light& light = lights_[handle];
    log(handle.index, light, switchedOff(light));
    lights_.remove(handle);
}

void Lights::setSun(const Sun& sun) {
    require(isDirection(sun.toSun), "the sun's direction is zero or NaN");
    require(isLight(sun.irradiance), "the sun's irradiance must be finite and not negative");
    require(sun.diameterRadians >= 0 && sun.diameterRadians <= std::numbers::pi_v<float>,
            "the sun's diameter must be 0 to pi");
    require(sun.bounce >= 0 && std::isfinite(sun.bounce), "the sun's bounce must be finite and not negative");
    if (sun != sun_) {
        changes_.add(SunChanged{sun_, sun});
        sun_ = sun;
        sunStale_ = true;
    }
}

// A free index, or that of a directional light, holds a black light.
Light Lights::localLightAt(uint32_t index) const {
    const Light* light = lights_.at(index);
    return light != nullptr && light->kind != LightKind::Directional ? *light : switchedOff({});
}

void Lights::updateDistantLights() {
    std::vector<DistantLight> records{distantLightOf(sun_)};
    lights_.forEach([&](uint32_t, const Light& light) {
        if (light.kind == LightKind::Directional && light.intensity != Rgb{}) {
            records.push_back(distantLightOf(light));
        }
    });
    distant.assign(std::move(records));
}

void Lights::updateLocalLights(const dvec3& origin, bool all) {
    const auto count = static_cast<uint32_t>(isStale_.size());
    const bool canRefit = !all && count == bvh_.size();
    ++revision_;
    shiningCount_ = 0;
    hasSoftLights_ = false;
    for (uint32_t index = 0; index < count; ++index) {
        if (all || isStale_[index]) {
            const Light light = localLightAt(index);
            LocalLight record = localLightOf(light, origin);
            record.revision = revision_;
            local.set(index, record);
            if (canRefit) {
                bvh_.refit(index, boundsOf(light, origin));
            }
            isStale_[index] = false;
        }
        if (local.items()[index].intensity != vec3(0)) {
            fewLights_.at(shiningCount_++ % FEW_LIGHTS) = index;
            hasSoftLights_ |= local.items()[index].radius > 0;
        }
    }
    if (!canRefit || bvh_.hasDegraded()) {
        std::vector<LightBvh::Leaf> leaves(count);
        for (uint32_t index = 0; index < count; ++index) {
            leaves[index] = {boundsOf(localLightAt(index), origin), LIGHT_BVH_LEAF | index};
        }
        bvh_.build(leaves);
    }
}

void Lights::update(const dvec3& origin) {
    const bool all = std::exchange(allStale_, true); // If this throws, the next update begins again from nothing.
    if (all || distantStale_) {
        updateDistantLights();
    } else if (sunStale_) {
        distant.set(0, distantLightOf(sun_));
    }
    if (all || localStale_) {
        updateLocalLights(origin, all);
    }
    allStale_ = localStale_ = distantStale_ = sunStale_ = false;
}

void Lights::describe(SceneConstants& constants) const {
    constants.distantLightCount = static_cast<uint32_t>(distant.items().size());
    constants.localLightCount = shiningCount_;
    constants.localLightRoot = bvh_.root();
    for (uint32_t i = 0; i < std::min(shiningCount_, FEW_LIGHTS); ++i) {
        constants.fewLights[i / 4][static_cast<int>(i % 4)] = fewLights_.at(i);
    }
}

} // namespace aglow::scene
