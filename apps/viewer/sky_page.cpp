#include "assets/daylight.h"
#include "common/values.h"
#include "viewer/gizmos.h"
#include "viewer/pages.h"

namespace aglow::app {
namespace {

// The dial is too coarse for a sunset, where a degree matters.
void showSunAngles(Session& session) {
    const dvec3 toSun = directionToSun(session);
    auto elevation = static_cast<float>(glm::degrees(std::asin(std::clamp(toSun.y, -1.0, 1.0))));
    auto heading = static_cast<float>(glm::degrees(std::atan2(toSun.x, -toSun.z)));
    const bool isSet = session.document().request().has("sun");
    const auto showAngle = [&](const char* name, const char* tip, float& degrees, float limit, float step) {
        ImGui::PushID(name);
        showLabel(name, tip, isSet ? colors::accent : colors::text);
        if (ImGui::IsItemClicked()) {
            session.change([](Request& request) { request.reset("sun"); });
        }
        const bool changed = dragNumber(degrees, -limit, limit, "°", step);
        ImGui::PopID();
        return changed;
    };
    const bool isRaised = showAngle("elevation", "Above the horizon. Twilight is from 0 to -6", elevation, 89.9F, 0.1F);
    if (showAngle("heading", "From -Z toward +X", heading, 360, 0.5F) || isRaised) {
        const glm::dvec2 radians = glm::radians(glm::dvec2(heading, elevation));
        aimSun(session, {std::sin(radians.x) * std::cos(radians.y), std::sin(radians.y),
                         -std::cos(radians.x) * std::cos(radians.y)});
    }
}

void showSkyKind(Session& session) {
    const bool isUniform = std::holds_alternative<vec3>(session.settings().sky);
    if (showButton("Atmosphere", 0, 2, session.level().hasAtmosphere(session.settings()))) {
        session.change([&](Request& request) { request.reset("sky"); });
        if (!session.level().hasAtmosphere(session.settings())) {
            session.set("daylight", "on");
        }
    }
    showTip("It follows the sun, and reddens its light at sunset");
    if (showButton("Colour", 1, 2, isUniform) && !isUniform) {
        session.set("sky", textOf(assets::daylightSky));
    }
    showTip("One colour all around. For an image, drop an .hdr or an .exr on the window.");
}

} // namespace

void showSkyPage(Session& session, EditorState& state) {
    showSetting(session, "daylight");
    showHeading("Sun");
    showSunAngles(session);
    if (const std::optional<std::string> lamp = lampForSun(session)) {
        if (showButton("Edit the scene's sun lamp")) {
            state.select({Selection::Kind::Lamp, *lamp});
        }
    } else {
        showSetting(session, "sun-intensity");
        showSetting(session, "sun-angle");
        showSetting(session, "sun-irradiance", [&] {
            if (vec3 light = toGlm(session.level().sun(session.settings()).irradiance); editLight(light, "W/m²")) {
                session.change([&](Request& request) {
                    request.set("sun-irradiance", textOf(light));
                    request.reset("sun-intensity");
                });
            }
        });
    }
    showHeading("Sky");
    showSetting(session, "sky", [&] { showSkyKind(session); });
    if (const std::string* file = std::get_if<std::string>(&session.settings().sky)) {
        showText(printable(std::filesystem::path(*file).filename().string()));
        showSetting(session, "sky-rotation");
    } else if (const vec3* color = std::get_if<vec3>(&session.settings().sky)) {
        showLabel("radiance", "Of the whole sky");
        if (vec3 light = *color; editLight(light, "W/sr/m²")) {
            session.set("sky", textOf(light));
        }
    } else {
        showSetting(session, "haze");
    }
    showSetting(session, "sky-intensity");
}

} // namespace aglow::app
