#include "common/scene_lamps.h"

#include <glm/gtx/rotate_vector.hpp>

namespace aglow::app {
namespace {

float rollDegreesOf(const Light& light) {
    const vec3 direction = unitVector(light.direction);
    const vec3 level = levelAxisAcross(direction);
    const vec3 width = toGlm(light.widthAxis);
    return glm::degrees(std::atan2(glm::dot(width, glm::cross(direction, level)), glm::dot(width, level)));
}

float blendOf(const Light& light) {
    return light.outerConeRadians > 0 ? 1 - light.innerConeRadians / light.outerConeRadians : 0;
}

vec3 colorOf(const Light& light) {
    const float strength = largest(toGlm(light.intensity));
    return strength > 0 ? toGlm(light.intensity) / strength : vec3(1);
}

// Applies those fields of an edit that replace the lamp's own values.
void replaceValues(Light& light, const LampEdit& edit) {
    light.kind = edit.kind.value_or(light.kind);
    light.position = edit.position ? toPosition(*edit.position) : light.position;
    light.direction = edit.direction                 ? toVec3(*edit.direction)
                      : isDirection(light.direction) ? light.direction
                                                     : Light().direction;
    if (edit.intensity || edit.color || edit.temperature) {
        const vec3 color = edit.temperature ? assets::blackbodyColor(*edit.temperature) : colorOf(light);
        light.intensity = toRgb(edit.color.value_or(color) * edit.intensity.value_or(largest(toGlm(light.intensity))));
    }
    if (edit.cone || edit.blend) {
        const float blend = edit.blend.value_or(blendOf(light));
        light.outerConeRadians = edit.cone ? glm::radians(*edit.cone) / 2 : light.outerConeRadians;
        light.innerConeRadians = light.outerConeRadians * (1 - blend);
    }
    if (edit.direction || edit.roll) {
        const vec3 direction = unitVector(light.direction);
        light.widthAxis =
            toVec3(glm::rotate(levelAxisAcross(direction), glm::radians(edit.roll.value_or(0)), direction));
    }
    light.width = edit.width.value_or(light.width);
    light.length = edit.length.value_or(light.length);
    light.range = edit.range.value_or(light.range);
    light.radius = edit.radius > 0 ? edit.radius : light.radius;
    light.fixtureRadius = edit.fixture > 0 ? edit.fixture : light.fixtureRadius;
    light.castsShadow = edit.shadow.value_or(light.castsShadow);
}

} // namespace

vec3 levelAxisAcross(const vec3& direction) {
    const vec3 level = glm::cross(direction, vec3(0, 1, 0));
    return glm::length(level) > 1e-3F ? glm::normalize(level) : vec3(1, 0, 0);
}

Light editedLamp(Light light, const LampEdit& edit) {
    replaceValues(light, edit);
    light.position = toPosition(toGlm(light.position) + dvec3(edit.move));
    light.direction = toVec3(rotationOf(edit.turn) * dvec3(toGlm(light.direction)));
    light.widthAxis = toVec3(rotationOf(edit.turn) * dvec3(toGlm(light.widthAxis)));
    light.intensity = toRgb(toGlm(light.intensity) * edit.tint * edit.brightness);
    light.bounce *= edit.bounce;
    return light;
}

LampEdit editThatAdds(const Light& light) {
    const auto onlyFor = [&](std::initializer_list<LightKind> kinds, auto value) {
        return std::ranges::count(kinds, light.kind) != 0 ? std::optional(value) : std::nullopt;
    };
    const bool isLocal = light.kind != LightKind::Directional;
    LampEdit edit{.kind = light.kind,
                  .position = toGlm(light.position),
                  .direction = light.kind != LightKind::Point ? std::optional(toGlm(light.direction)) : std::nullopt,
                  .intensity = largest(toGlm(light.intensity)),
                  .color = colorOf(light),
                  .cone = onlyFor({LightKind::Spot}, glm::degrees(2 * light.outerConeRadians)),
                  .blend = onlyFor({LightKind::Spot}, blendOf(light)),
                  .width = onlyFor({LightKind::Rectangle}, light.width),
                  .length = onlyFor({LightKind::Rectangle, LightKind::Tube}, light.length),
                  .roll = onlyFor({LightKind::Rectangle}, rollDegreesOf(light)),
                  .range = isLocal ? std::optional(light.range) : std::nullopt,
                  .shadow = light.castsShadow,
                  .radius = light.radius,
                  .fixture = light.fixtureRadius,
                  .bounce = light.bounce};
    // A file may hold a value that a config may not.
    edit.forEachField([](const Field& field, auto& value) {
        using Value = std::remove_reference_t<decltype(value)>;
        if constexpr (std::is_same_v<Value, float>) {
            value = std::clamp(value, field.min, field.max);
        } else if constexpr (std::is_same_v<Value, std::optional<float>>) {
            value = value ? std::optional(std::clamp(*value, field.min, field.max)) : value;
        }
    });
    return edit;
}

SceneLamps::SceneLamps(const std::vector<assets::ModelLight>& exported, std::span<const LightHandle> handles,
                       Scene& scene)
    : exported_(exported), scene_(scene) {
    for (size_t i = 0; i < exported.size(); ++i) {
        lamps_[exported[i].name] = {exported[i].light, handles[i], &exported[i].light};
    }
}

void SceneLamps::update(const Settings& settings, bool wasPosed) {
    if (!wasPosed && edits_ == settings.edits.lamps && lampRadius_ == settings.lampRadius) {
        return;
    }
    edits_ = settings.edits.lamps;
    lampRadius_ = settings.lampRadius;

    std::map<std::string, const Light*> wanted;
    for (const assets::ModelLight& lamp : exported_) {
        wanted[lamp.name] = &lamp.light;
    }
    for (const auto& [name, edit] : edits_) {
        if (edit.deleted) {
            wanted.erase(name);
        } else if (edit.addsLamp()) {
            wanted.try_emplace(name, nullptr);
        }
    }
    for (auto lamp = lamps_.begin(); lamp != lamps_.end();) {
        const bool stays = wanted.contains(lamp->first);
        orThrow(stays ? Status() : scene_.removeLight(lamp->second.handle));
        lamp = stays ? std::next(lamp) : lamps_.erase(lamp);
    }
    for (const auto& [name, exported] : wanted) {
        place(name, exported);
    }
}

void SceneLamps::place(const std::string& name, const Light* exported) {
    Light light = exported != nullptr ? *exported : Light();
    const LampEdit edit = editOf(edits_, name);
    light.kind = edit.kind.value_or(light.kind);
    light.radius = light.isArea() ? light.radius : lampRadius_.value_or(light.radius);
    light = editedLamp(light, edit);
    if (const auto found = lamps_.find(name); found != lamps_.end()) {
        orThrow(scene_.setLight(found->second.handle, light));
        found->second = {light, found->second.handle, exported};
    } else {
        const LightHandle handle = orThrow(scene_.addLight(light));
        lamps_[name] = {light, handle, exported};
    }
}

} // namespace aglow::app
