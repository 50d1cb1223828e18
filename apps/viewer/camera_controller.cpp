#include "viewer/camera_controller.h"

#include <glm/gtx/rotate_vector.hpp>

namespace aglow::app {
namespace {

constexpr double radiansPerEm = 0.07;
constexpr double maxPitchRadians = 1.55;
constexpr double zoomPerNotch = 0.85; // The fraction of the distance to the pivot that one notch of the wheel leaves.
constexpr double flySpeed = 0.7;      // In multiples of navigationScaleOf() a second.
constexpr double shiftSpeedFactor = 4;
constexpr dvec3 up(0, 1, 0);

void shift(assets::Viewpoint& view, const dvec3& step) {
    view.eye += step;
    view.target += step;
}

void turn(assets::Viewpoint& view, const dvec3& right, const dvec3& pivot, const glm::dvec2& radians) {
    const double pitch = std::asin(glm::normalize(view.target - view.eye).y);
    const double tilt = std::clamp(pitch - radians.y, -maxPitchRadians, maxPitchRadians) - pitch;
    for (dvec3* point : {&view.eye, &view.target}) {
        *point = pivot + glm::rotate(glm::rotate(*point - pivot, tilt, right), -radians.x, up);
    }
}

dvec3 directionFromKeys(const dmat3& axes, const Events& events) {
    const auto between = [&](int more, int less) {
        return (events.keysDown[more] ? 1.0 : 0) - (events.keysDown[less] ? 1 : 0);
    };
    return (axes[0] * between(GLFW_KEY_D, GLFW_KEY_A) + up * between(GLFW_KEY_E, GLFW_KEY_Q) +
            axes[2] * between(GLFW_KEY_S, GLFW_KEY_W)) *
           (ImGui::GetIO().KeyShift ? shiftSpeedFactor : 1);
}

} // namespace

void CameraController::update(Session& session, const Viewport& viewport, const Events& events) {
    const ImGuiIO& io = ImGui::GetIO();
    const dmat3 axes = viewport.axes();
    const double notches = ImGui::IsItemHovered() ? io.MouseWheel : 0;
    assets::Viewpoint view = viewport.view;
    if (ImGui::IsItemActivated() || notches != 0) {
        const double distance = std::max(glm::distance(view.eye, view.target), navigationScaleOf(session));
        pivot_ = viewport.pointUnderMouse().value_or(view.eye - axes[2] * distance);
    }
    if (notches != 0) {
        shift(view, (pivot_ - view.eye) * (1 - std::pow(zoomPerNotch, notches)));
    }

    const glm::dvec2 drag = vec2(io.MouseDelta);
    if (ImGui::IsItemActive() && !ImGui::IsItemActivated() && drag != glm::dvec2(0)) {
        const bool dragsLeft = ImGui::IsMouseDragging(ImGuiMouseButton_Left);
        if (ImGui::IsMouseDown(ImGuiMouseButton_Middle) || (dragsLeft && io.KeyShift)) {
            shift(view, (axes[1] * drag.y - axes[0] * drag.x) * viewport.worldUnitsPerPixel(pivot_));
        } else if (dragsLeft || ImGui::IsMouseDown(ImGuiMouseButton_Right)) {
            turn(view, axes[0], dragsLeft ? pivot_ : dvec3(view.eye), drag * (radiansPerEm / em()));
        }
    }
    const dvec3 direction = directionFromKeys(axes, events);
    const bool isControlDown = events.keysDown[GLFW_KEY_LEFT_CONTROL] || events.keysDown[GLFW_KEY_RIGHT_CONTROL];
    ignoresKeys_ = io.WantTextInput || io.KeyCtrl || isControlDown || (ignoresKeys_ && direction != dvec3(0));
    if (!ignoresKeys_) {
        shift(view, direction * (navigationScaleOf(session) * flySpeed * std::min(io.DeltaTime, 0.25F)));
    }
    if (view != viewport.view) {
        session.setViewpoint(view);
    }
}

} // namespace aglow::app
