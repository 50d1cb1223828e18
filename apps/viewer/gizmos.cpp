#include "viewer/gizmos.h"

#include "common/values.h"

#include <glm/gtc/color_space.hpp>
#include <glm/gtx/quaternion.hpp>

namespace aglow::app {
namespace {

constexpr size_t maxLampsShown = 256;
constexpr float arrowEms = 5;
constexpr double rimRadians = 1.65; // From the zenith: just below the horizon.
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

void aimSun(Session& session, std::optional<size_t> lamp, const dvec3& toSun) {
    if (!lamp) {
        session.set("sun", textOf(glm::round(toSun * 1e4) / 1e4));
        return;
    }
    const assets::ModelLight& own = session.level().model().lights[*lamp];
    const glm::dquat turn = glm::rotation(glm::normalize(dvec3(toGlm(own.light.direction))), -toSun);
    session.change(
        [&](Request& request) { request.edits.lamps[own.name].turn = glm::degrees(glm::eulerAngles(turn)); });
}

void drawOutline(const Viewport& viewport, const WorldBox& box) {
    for (uint32_t corner = 0; corner < 8; ++corner) {
        for (const uint32_t axis : {1U, 2U, 4U}) {
            const std::optional<vec2> from = viewport.project(box.corner(corner));
            const std::optional<vec2> to =
                viewport.project(glm::mix(box.corner(corner), box.corner(corner ^ axis), 0.2));
            if (from && to) {
                canvas().AddLine(*from, *to, colors::accent, em(0.1F));
            }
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

std::optional<size_t> lampForSun(Session& session) {
    const std::vector<assets::ModelLight>& lamps = session.level().model().lights;
    const auto found = std::ranges::find(lamps, LightKind::Directional, [](const auto& one) { return one.light.kind; });
    const bool isSunny = session.level().sun(session.settings()).irradiance != Rgb{};
    return found != lamps.end() && !isSunny ? std::optional<size_t>(found - lamps.begin()) : std::nullopt;
}

const char* titleOf(renderer::Gi gi) {
    return std::array{"DDGI", "PRT", "Path tracer", "None"}.at(static_cast<size_t>(gi));
}

void showSunDial(Session& session, const Viewport& viewport) {
    const float radius = em(3.2F);
    const vec2 centre(viewport.size.x - radius - em(1.2F), radius + em(1.2F));
    const dvec3 flat = viewport.axes()[0] * dvec3(1, 0, 1);
    const dvec3 right = glm::length(flat) > 1e-6 ? glm::normalize(flat) : dvec3(1, 0, 0);
    const dvec3 back = glm::cross(right, dvec3(0, 1, 0));
    const std::optional<size_t> lamp = lampForSun(session);

    const bool isHighlighted = dragHandle("sun", centre, vec2(radius));
    showTip("Drag the sun. The middle is overhead, the rim is the horizon, and up is where you look.");
    if (ImGui::IsItemActive()) {
        const glm::dvec2 offset = (vec2(ImGui::GetMousePos()) - centre) / radius;
        const double zenith = std::min(glm::length(offset), 1.0) * rimRadians;
        const double heading = std::atan2(offset.y, offset.x);
        aimSun(session, lamp,
               (right * std::cos(heading) + back * std::sin(heading)) * std::sin(zenith) +
                   dvec3(0, std::cos(zenith), 0));
    }

    const Sun sun = session.level().sun(session.settings());
    const dvec3 toSun = glm::normalize(dvec3(lamp ? -toGlm(session.level()
                                                               .objects()
                                                               .lamps()
                                                               .all()
                                                               .at(session.level().model().lights[*lamp].name)
                                                               .light.direction)
                                                  : toGlm(sun.toSun)));
    const double heading = std::atan2(glm::dot(toSun, back), glm::dot(toSun, right));
    const vec2 position =
        glm::dvec2(std::cos(heading), std::sin(heading)) * std::min(std::acos(toSun.y) / rimRadians, 1.0);
    canvas().AddCircleFilled(centre, radius, IM_COL32(24, 30, 44, 200));
    for (const float fraction : {1.0F / 3, 2.0F / 3, 1.0F}) {
        canvas().AddCircle(centre, radius * fraction, IM_COL32(255, 255, 255, fraction < 1 ? 36 : 130));
    }
    canvas().AddTriangleFilled(centre + vec2(0, -radius - em(0.55F)), centre + vec2(em(0.35F), -radius),
                               centre + vec2(-em(0.35F), -radius), colors::text);
    canvas().AddLine(centre, centre + position * radius, IM_COL32(255, 255, 255, 90));
    const bool shines = lamp || sun.irradiance != Rgb{};
    drawDot(centre + position * radius, em(isHighlighted ? 0.62F : 0.5F), shines ? colors::accent : colors::faint);
}

void showWipe(Session& session, const Viewport& viewport) {
    if (!session.settings().wipe) {
        return;
    }
    const vec2 middle(session.wipeFraction * viewport.size.x, viewport.size.y / 2);
    if (dragHandle("wipe", middle, {em(0.6F), middle.y})) {
        ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
    }
    if (ImGui::IsItemActive()) {
        session.wipeFraction = std::clamp(ImGui::GetMousePos().x / viewport.size.x, 0.0F, 1.0F);
    }
    canvas().AddLine({middle.x, 0}, {middle.x, viewport.size.y}, colors::text, em(0.14F));
    drawDot(middle, em(0.55F), colors::text);
    drawTag(titleOf(session.settings().gi), {middle.x - em(), em()}, 1);
    drawTag(titleOf(*session.settings().wipe), {middle.x + em(), em()}, 0);
}

void showLamps(Session& session, const Viewport& viewport, Selection& selection) {
    const std::vector<assets::ModelLight>& lamps = session.level().model().lights;
    for (size_t i = 0; i < std::min(lamps.size(), maxLampsShown); ++i) {
        const Light lamp = session.level().objects().lamps().all().at(lamps[i].name).light;
        const std::optional<vec2> position = viewport.project(toGlm(lamp.position));
        if (!position || lamp.kind == LightKind::Directional) {
            continue;
        }
        ImGui::PushID(&lamps[i]);
        const bool isHighlighted = dragHandle("lamp", *position, vec2(em(0.7F)));
        ImGui::PopID();
        showTip(lamps[i].name);
        if (ImGui::IsItemActivated()) {
            selection = {Selection::Kind::Lamp, lamps[i].name};
        }
        const vec3 color = glm::convertLinearToSRGB(toGlm(lamp.intensity) / (largest(toGlm(lamp.intensity)) + 1e-30F));
        drawDot(*position, em(0.25F), ImColor(color.r, color.g, color.b));
        canvas().AddCircle(*position, em(isHighlighted ? 0.7F : 0.55F), colors::text);
    }
}

void showSelection(Session& session, const Viewport& viewport, const Selection& selection) {
    const WorldBox box = selection.boundsIn(session.level());
    bool isHeld = false;
    if (!box.empty()) {
        drawOutline(viewport, box);
        for (int axis = 0; axis < 3; ++axis) {
            isHeld |= showArrow(session, viewport, selection, box.centre(), axis);
        }
    }
    session.level().objects().setDragged(isHeld && selection.kind == Selection::Kind::Object ? selection.name : "");
}

} // namespace aglow::app
