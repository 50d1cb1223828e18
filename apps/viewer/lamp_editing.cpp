#include "viewer/lamp_editing.h"

#include "common/values.h"
#include "viewer/selection.h"

#include <numbers>

namespace aglow::app {
namespace {

constexpr int maxCulledFaces = 32;
constexpr float newLampKelvin = 3000;

// How a new lamp of one kind is mounted. The lengths are in multiples of navigationScaleOf().
struct Mounting {
    double clearance = 0; // From the surface.
    double radius = 0;
};

// In the order of the enum LightKind.
constexpr std::array<Mounting, lampKindNames.size()> mountings{
    {{0.15, 0.02}, {0.03, 0.01}, {0.25, 0}, {0.005, 0}, {0.005, 0.1}, {0.05, 0.01}}};
constexpr double newLampLength = 0.3;

const Mounting& mountingOf(LightKind kind) {
    return mountings.at(static_cast<size_t>(kind));
}

const SceneLamps::Lamp& lampNamed(Session& session, const std::string& name) {
    return session.level().objects().lamps().all().at(name);
}

bool isLampName(Session& session, const std::string& name) {
    return session.level().objects().lamps().all().contains(name) || session.settings().edits.lamps.contains(name);
}

float twoDigits(double value) {
    return static_cast<float>(toNumber(fmt::format("{:.2g}", value)).value_or(0));
}

// The median of the lamps that there are. The first one lights a grey surface, a room's width away, to a little above
// middle grey at the present exposure, so that it plainly shows: E = I / d^2, and L = albedo E / pi.
float newLampIntensity(Session& session, LightKind kind) {
    const bool isDistant = kind == LightKind::Directional;
    std::vector<float> others;
    for (const auto& [name, lamp] : session.level().objects().lamps().all()) {
        if ((lamp.light.kind == LightKind::Directional) == isDistant && lamp.light.intensity != Rgb{}) {
            others.push_back(luminance(toGlm(lamp.light.intensity)));
        }
    }
    if (!others.empty()) {
        std::ranges::sort(others);
        return twoDigits(others[others.size() / 2]);
    }
    const double irradiance = std::numbers::pi * (1.5 * 0.18) / 0.5 * std::exp2(-session.exposureStops());
    return twoDigits(irradiance * (isDistant ? 1 : std::pow(navigationScaleOf(session), 2)));
}

void setPosition(Session& session, LampEdit& edit, const Light* exported, const dvec3& position) {
    if (exported != nullptr && !edit.position) { // It goes on following its animation, and a new export.
        edit.move = tidied(position - toGlm(exported->position), session);
    } else {
        edit.position = tidied(position, session);
        edit.move = vec3(0);
    }
}

void setDirection(LampEdit& edit, const dvec3& direction) {
    edit.direction = glm::round(glm::normalize(direction) * 1e4) / 1e4 + 0.0;
    edit.turn = vec3(0);
}

// A tube lies along the surface, and level. A directional lamp shines onto it.
void mount(Session& session, LampEdit& edit, const Light* exported, LightKind kind, const renderer::CastHit& surface) {
    const double clearance = mountingOf(kind).clearance * navigationScaleOf(session);
    setPosition(session, edit, exported, surface.position + surface.normal * clearance);
    if (kind != LightKind::Point) {
        setDirection(edit, kind == LightKind::Tube          ? dvec3(levelAxisAcross(surface.normal))
                           : kind == LightKind::Directional ? -surface.normal
                                                            : surface.normal);
    }
}

// Gives a lamp the sizes that its kind needs and that it lacks.
void fitSizes(Session& session, LampEdit& edit, const Light& before) {
    const LightKind kind = edit.kind.value_or(before.kind);
    const double scale = navigationScaleOf(session);
    edit.radius = before.radius > 0 ? edit.radius : twoDigits(mountingOf(kind).radius * scale);
    if (kind == LightKind::Rectangle && before.kind != kind && !edit.width) {
        edit.width = twoDigits(newLampLength * scale);
    }
    if ((kind == LightKind::Rectangle || kind == LightKind::Tube) && !before.isArea() && !edit.length) {
        edit.length = twoDigits(newLampLength * scale);
    }
}

} // namespace

std::optional<renderer::CastHit> surfaceAlong(Session& session, renderer::CastRay ray) {
    Level& level = session.level();
    for (int faces = 0; faces < maxCulledFaces; ++faces) {
        const std::optional<renderer::CastHit> hit = renderer::castRays(session.vulkan(), level.scene(), {&ray, 1})[0];
        const assets::ModelInstance* instance = hit ? level.objects().instanceOf(hit->instance) : nullptr;
        if (instance == nullptr || !hit->isBackFace ||
            !level.model().materials[instance->material].material.cullsBackFaces) {
            return hit;
        }
        ray.origin += glm::normalize(ray.direction) * (hit->distance + 1e-4 * navigationScaleOf(session));
    }
    return std::nullopt;
}

std::string addLamp(Session& session, LightKind kind, const renderer::CastHit& surface) {
    LampEdit edit{.kind = kind, .intensity = newLampIntensity(session, kind), .temperature = newLampKelvin};
    if (kind == LightKind::Spot) {
        edit.cone = 90;
        edit.blend = 0.5F;
    }
    mount(session, edit, nullptr, kind, surface);
    fitSizes(session, edit, Light());
    std::string name = numberedName(capitalised(lampKindNames.at(static_cast<size_t>(kind))),
                                    [&](const std::string& one) { return isLampName(session, one); });
    session.change([&](Request& request) { request.edits.lamps[name] = edit; });
    return name;
}

std::string duplicateLamp(Session& session, const std::string& name) {
    const SceneLamps::Lamp& lamp = lampNamed(session, name);
    const LampEdit edit = lamp.exported != nullptr ? editThatAdds(lamp.light) : session.settings().edits.lamps.at(name);
    const std::string stem = name.substr(0, name.find_last_not_of("0123456789 ") + 1);
    std::string copy = numberedName(stem, [&](const std::string& one) { return isLampName(session, one); });
    session.change([&](Request& request) { request.edits.lamps[copy] = edit; });
    return copy;
}

void deleteLamp(Session& session, const std::string& name) {
    const bool isExported = lampNamed(session, name).exported != nullptr;
    session.change([&](Request& request) {
        if (isExported) {
            request.edits.lamps[name].deleted = true;
        } else {
            request.edits.lamps.erase(name);
        }
    });
}

bool renameLamp(Session& session, const std::string& name, const std::string& newName) {
    const bool isFree = !newName.empty() && !isLampName(session, newName);
    if (isFree) {
        session.change([&](Request& request) { renameEdit(request.edits.lamps, name, newName); });
    }
    return isFree;
}

void moveLamp(Session& session, const std::string& name, const dvec3& position) {
    const Light* exported = lampNamed(session, name).exported;
    session.change([&](Request& request) { setPosition(session, request.edits.lamps[name], exported, position); });
}

void mountLamp(Session& session, const std::string& name, const renderer::CastHit& surface) {
    const SceneLamps::Lamp lamp = lampNamed(session, name);
    session.change(
        [&](Request& request) { mount(session, request.edits.lamps[name], lamp.exported, lamp.light.kind, surface); });
}

void aimLamp(Session& session, const std::string& name, const dvec3& direction) {
    if (isDirection(toVec3(direction))) {
        session.change([&](Request& request) { setDirection(request.edits.lamps[name], direction); });
    }
}

LampEdit valuesOfLamp(Session& session, const std::string& name) {
    const SceneLamps::Lamp& lamp = lampNamed(session, name);
    const LampEdit edit = editOf(session.settings().edits.lamps, name);
    const LampEdit own = editThatAdds(lamp.exported != nullptr ? *lamp.exported : Light());
    LampEdit values = editThatAdds(lamp.light);

    // The product of these three cannot be taken apart again, and the angles would come back with rounding errors.
    values.intensity = edit.intensity.value_or(own.intensity.value_or(0)) * edit.brightness;
    values.temperature = edit.temperature;
    vec3 color = edit.color.value_or(own.color.value_or(vec3(1)));
    if (edit.temperature) {
        color = assets::blackbodyColor(*edit.temperature);
        color /= largest(color);
    }
    values.color = color * edit.tint;
    values.roll = values.roll && edit.roll && edit.turn == vec3(0) ? edit.roll : values.roll;
    return values;
}

void setLampValue(Session& session, const std::string& name, const LampEdit& values, const Field& field) {
    const SceneLamps::Lamp lamp = lampNamed(session, name);
    session.change([&](Request& request) {
        LampEdit& edit = request.edits.lamps[name];
        if (isField(field, &LampEdit::position)) {
            setPosition(session, edit, lamp.exported, values.position.value_or(dvec3(0)));
            return;
        }
        if (isField(field, &LampEdit::direction) && !isDirection(toVec3(values.direction.value_or(vec3(0))))) {
            return;
        }
        copyField(values, edit, field.name);
        // A real value takes the place of whatever multiplied or turned the old one.
        if (isField(field, &LampEdit::direction, &LampEdit::roll)) {
            edit.direction = values.direction;
            edit.roll = values.roll;
            edit.turn = vec3(0);
        } else if (isField(field, &LampEdit::intensity)) {
            edit.brightness = 1;
        } else if (isField(field, &LampEdit::color)) {
            // The swatch showed the temperature's colour divided by its largest channel, which the intensity now takes.
            if (const std::optional<float> kelvin = std::exchange(edit.temperature, std::nullopt)) {
                edit.intensity =
                    std::min(values.intensity.value_or(0) * largest(assets::blackbodyColor(*kelvin)), 1e12F);
                edit.brightness = 1;
            }
            edit.tint = vec3(1);
        } else if (isField(field, &LampEdit::temperature)) {
            edit.color.reset();
            edit.tint = vec3(1);
        } else if (isField(field, &LampEdit::kind)) {
            fitSizes(session, edit, lamp.light);
            edit.position = lamp.exported == nullptr ? edit.position.value_or(dvec3(0)) : edit.position;
        }
    });
}

} // namespace aglow::app
