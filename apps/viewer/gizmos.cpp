#include "viewer/gizmos.h"

#include "common/camera_path.h"
#include "common/values.h"
#include "viewer/lamp_editing.h"

#include <glm/gtc/color_space.hpp>

namespace aglow::app {
namespace {

constexpr size_t maxLampsShown = 256;
constexpr float arrowEms = 5;
constexpr double rimRadians = 1.68; // From the zenith: six degrees below the horizon, where twilight ends.
constexpr std::array axisColors{IM_COL32(255, 96, 96, 255), IM_COL32(130, 224, 96, 255), IM_COL32(96, 156, 255, 255)};

ImDrawList& canvas() {
    return *ImGui::GetWindowDrawList();
}

// An invisible button. Returns true while it is hovered or held.
bool dragHandle(const char* id, vec2 centre, vec2 halfSize) {
    ImGui::SetCursorScreenPos(centre - halfSize);
    ImGui::InvisibleButton(id, 2.0F * halfSize);
    return ImGui::IsItemHovered() || ImGui::IsItemActive();
}

void drawDot(vec2 centre, float radius, ImU32 color) {
    canvas().AddCircleFilled(centre, radius + em(0.12F), colors::shade);
    canvas().AddCircleFilled(centre, radius, color);
}

// Joins points by lines, leaving out those that end behind the camera.
void drawPolyline(const Viewport& viewport, std::span<const dvec3> points) {
    for (size_t i = 1; i < points.size(); ++i) {
        const std::optional<vec2> from = viewport.project(points[i - 1]);
        const std::optional<vec2> to = viewport.project(points[i]);
        if (from && to) {
            canvas().AddLine(*from, *to, colors::accent, em(0.1F));
        }
    }
}

// `across` and `along` are two of its radii.
void drawEllipse(const Viewport& viewport, const dvec3& centre, const dvec3& across, const dvec3& along) {
    constexpr int sides = 32;
    std::vector<dvec3> points;
    for (int i = 0; i <= sides; ++i) {
        const double angle = 2 * glm::pi<double>() * i / sides;
        points.push_back(centre + across * std::cos(angle) + along * std::sin(angle));
    }
    drawPolyline(viewport, points);
}

// Its size, or its cone, and a line in its direction. `reach` is the length of those last two.
void drawLampShape(const Viewport& viewport, const Light& light, double reach) {
    const dvec3 centre = toGlm(light.position);
    const dvec3 ahead = light.kind != LightKind::Point ? dvec3(unitVector(light.direction)) : -viewport.axes()[2];
    const dvec3 side = glm::cross(ahead, dvec3(toGlm(light.widthAxis)));
    const dvec3 along = glm::length(side) > 1e-6 ? glm::normalize(side) : dvec3(levelAxisAcross(ahead));
    const dvec3 across = glm::cross(along, ahead);
    const auto drawRing = [&](double distance, double radius) {
        drawEllipse(viewport, centre + ahead * distance, across * radius, along * radius);
    };
    if (light.kind == LightKind::Rectangle) {
        const dvec3 x = across * (light.width / 2.0);
        const dvec3 y = along * (light.length / 2.0);
        drawPolyline(viewport,
                     std::array{centre + x + y, centre + x - y, centre - x - y, centre - x + y, centre + x + y});
    } else if (light.kind == LightKind::Spot) {
        drawRing(reach * std::cos(light.outerConeRadians), reach * std::sin(light.outerConeRadians));
    } else if (light.kind == LightKind::Tube) {
        drawRing(-light.length / 2.0, light.radius);
        drawRing(light.length / 2.0, light.radius);
        drawPolyline(viewport,
                     std::array{centre - ahead * (light.length / 2.0), centre + ahead * (light.length / 2.0)});
    } else {
        drawRing(0, light.radius);
    }
    if (light.kind != LightKind::Point && light.kind != LightKind::Tube) {
        drawPolyline(viewport, std::array{centre, centre + ahead * reach});
    }
}

void drawOutline(const Viewport& viewport, const WorldBox& box) {
    for (uint32_t corner = 0; corner < 8; ++corner) {
        for (const uint32_t axis : {1U, 2U, 4U}) {
            drawPolyline(viewport,
                         std::array{box.corner(corner), glm::mix(box.corner(corner), box.corner(corner ^ axis), 0.2)});
        }
    }
}

// Draws the arrow of one axis, and moves the selection along it. Returns true while it is held.
bool showArrow(Session& session, const Viewport& viewport, const Selection& selection, const dvec3& centre, int axis) {
    dvec3 arrow(0);
    arrow[axis] = viewport.worldUnitsPerPixel(centre) * em(arrowEms);
    const std::optional<vec2> foot = viewport.project(centre);
    const std::optional<vec2> tip = viewport.project(centre + arrow);
    if (!foot || !tip || glm::distance(*foot, *tip) < em(0.8F)) {
        return false;
    }
    ImGui::PushID(axis);
    const bool isHighlighted = dragHandle("arrow", *tip, vec2(em(0.9F)));
    ImGui::PopID();
    canvas().AddLine(*foot, *tip, axisColors.at(axis), em(0.16F));
    drawDot(*tip, em(isHighlighted ? 0.55F : 0.4F), axisColors.at(axis));

    const vec2 shaft = *tip - *foot;
    const double lengths = glm::dot(vec2(ImGui::GetIO().MouseDelta), shaft) / glm::dot(shaft, shaft);
    if (ImGui::IsItemActive() && !ImGui::IsItemActivated() && lengths != 0) {
        selection.move(session, arrow * lengths);
    }
    return ImGui::IsItemActive();
}

} // namespace

std::optional<std::string> lampForSun(Session& session) {
    const Settings& settings = session.settings();
    if (session.level().hasAtmosphere(settings) || session.level().sun(settings).irradiance != Rgb{}) {
        return std::nullopt;
    }
    const std::map<std::string, SceneLamps::Lamp>& lamps = session.level().objects().lamps().all();
    const auto found =
        std::ranges::find(lamps, LightKind::Directional, [](const auto& entry) { return entry.second.light.kind; });
    return found != lamps.end() ? std::optional(found->first) : std::nullopt;
}

dvec3 directionToSun(Session& session) {
    const std::optional<std::string> lamp = lampForSun(session);
    return lamp ? -unitVector(session.level().objects().lamps().all().at(*lamp).light.direction)
                : unitVector(session.level().sun(session.settings()).toSun);
}

void aimSun(Session& session, const dvec3& toSun) {
    if (const std::optional<std::string> lamp = lampForSun(session)) {
        aimLamp(session, *lamp, -toSun);
    } else {
        session.set("sun", textOf(glm::round(toSun * 1e5) / 1e5 + 0.0));
    }
}

const char* titleOf(renderer::Gi gi) {
    return std::array{"DDGI", "PRT", "Reference", "None"}.at(static_cast<size_t>(gi));
}

void showSunDial(Session& session, const Viewport& viewport) {
    const float radius = em(3.2F);
    const vec2 centre(viewport.layout.area.x - radius - em(1.2F), radius + em(1.2F));
    const dvec3 flat = viewport.axes()[0] * dvec3(1, 0, 1);
    const dvec3 right = glm::length(flat) > 1e-6 ? glm::normalize(flat) : dvec3(1, 0, 0);
    const dvec3 back = glm::cross(right, dvec3(0, 1, 0));

    const bool isHighlighted = dragHandle("sun", centre, vec2(radius));
    showTip("Drag the sun. The middle is overhead, the rim is twilight, and up is where you look.");
    if (ImGui::IsItemActive()) {
        const glm::dvec2 offset = (vec2(ImGui::GetMousePos()) - centre) / radius;
        const double zenith = std::min(glm::length(offset), 1.0) * rimRadians;
        const double heading = std::atan2(offset.y, offset.x);
        aimSun(session, (right * std::cos(heading) + back * std::sin(heading)) * std::sin(zenith) +
                            dvec3(0, std::cos(zenith), 0));
    }

    const dvec3 toSun = directionToSun(session);
    const double heading = std::atan2(glm::dot(toSun, back), glm::dot(toSun, right));
    const vec2 position = glm::dvec2(std::cos(heading), std::sin(heading)) *
                          std::min(std::acos(std::clamp(toSun.y, -1.0, 1.0)) / rimRadians, 1.0);
    canvas().AddCircleFilled(centre, radius, IM_COL32(24, 30, 44, 200));
    for (const float fraction : {1.0F / 3, 2.0F / 3, 1.0F}) {
        canvas().AddCircle(centre, radius * fraction, IM_COL32(255, 255, 255, fraction < 1 ? 36 : 130));
    }
    canvas().AddTriangleFilled(centre + vec2(0, -radius - em(0.55F)), centre + vec2(em(0.35F), -radius),
                               centre + vec2(-em(0.35F), -radius), colors::text);
    canvas().AddLine(centre, centre + position * radius, IM_COL32(255, 255, 255, 90));
    const bool shines = lampForSun(session) || session.level().sun(session.settings()).irradiance != Rgb{};
    drawDot(centre + position * radius, em(isHighlighted ? 0.62F : 0.5F), shines ? colors::accent : colors::faint);
}

void showWipe(Session& session, const Viewport& viewport) {
    if (!session.settings().wipe) {
        return;
    }
    const Layout& layout = viewport.layout;
    const vec2 middle = layout.corner + layout.size * vec2(session.wipeFraction, 0.5F);
    if (dragHandle("wipe", middle, {em(0.6F), middle.y})) {
        ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
    }
    if (ImGui::IsItemActive()) {
        session.wipeFraction = std::clamp((ImGui::GetMousePos().x - layout.corner.x) / layout.size.x, 0.0F, 1.0F);
    }
    canvas().AddLine({middle.x, 0}, {middle.x, layout.area.y}, colors::text, em(0.14F));
    drawDot(middle, em(0.55F), colors::text);
    drawTag(titleOf(session.settings().gi), middle - vec2(em(1.4F), em(0.5F)), 1);
    drawTag(titleOf(*session.settings().wipe), middle + vec2(em(1.4F), -em(0.5F)), 0);
}

void showLamps(Session& session, const Viewport& viewport, EditorState& state) {
    size_t shown = 0;
    for (const auto& [name, lamp] : session.level().objects().lamps().all()) {
        const std::optional<vec2> position = viewport.project(toGlm(lamp.light.position));
        const bool isInView = position && *position == glm::clamp(*position, viewport.layout.corner,
                                                                  viewport.layout.corner + viewport.layout.size);
        if (!isInView || (lamp.light.kind == LightKind::Directional && lamp.exported != nullptr) ||
            ++shown > maxLampsShown) {
            continue;
        }
        ImGui::PushID(&lamp);
        const bool isHighlighted = dragHandle("lamp", *position, vec2(em(0.7F)));
        ImGui::PopID();
        if (isHighlighted) {
            drawTag(printable(name).c_str(), *position + vec2(0, em(1.2F)), 0.5F);
        }
        if (ImGui::IsItemActivated()) {
            state.select({Selection::Kind::Lamp, name});
        }
        const vec3 intensity = toGlm(lamp.light.intensity);
        const vec3 color = glm::convertLinearToSRGB(intensity / (largest(intensity) + 1e-30F));
        drawDot(*position, em(0.25F), ImColor(color.r, color.g, color.b));
        canvas().AddCircle(*position, em(isHighlighted ? 0.7F : 0.55F), colors::text);
    }
}

void drawCameraPath(Session& session, const Viewport& viewport) {
    constexpr int steps = 256;
    if (const CameraPath path(session.settings().edits.cameras); path.exists()) {
        std::vector<dvec3> points;
        for (int i = 0; i <= steps; ++i) {
            points.push_back(path.viewpointAt(path.seconds() * i / steps).eye);
        }
        drawPolyline(viewport, points);
    }
    for (const auto& [name, bookmark] : session.settings().edits.cameras) {
        const dvec3 eye = bookmark.viewpoint().eye;
        const bool isHere = glm::distance(eye, viewport.view.eye) < 0.01 * navigationScaleOf(session);
        if (const std::optional<vec2> position = viewport.project(eye); position && !isHere) {
            drawDot(*position, em(0.25F), colors::accent);
            drawTag(printable(name).c_str(), *position + vec2(0, em(0.7F)), 0.5F);
        }
    }
}

void showSelection(Session& session, const Viewport& viewport, const Selection& selection) {
    const WorldBox box = selection.boundsIn(session.level());
    bool isHeld = false;
    if (!box.empty()) {
        if (const SceneLamps::Lamp* lamp = selection.lampIn(session.level())) {
            drawLampShape(viewport, lamp->light, navigationScaleOf(session) / 4);
        }
        drawOutline(viewport, box);
        for (int axis = 0; axis < 3; ++axis) {
            isHeld |= showArrow(session, viewport, selection, box.centre(), axis);
        }
    }
    session.level().objects().setDragged(isHeld && selection.kind == Selection::Kind::Object ? selection.name : "");
}

} // namespace aglow::app
