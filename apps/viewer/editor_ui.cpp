#include "viewer/editor_ui.h"

#include "viewer/gizmos.h"
#include "viewer/inspectors.h"

namespace aglow::app {
namespace {

void pickTechnique(Session& session, size_t index, bool wipes) {
    if (wipes) {
        const bool isShown = session.settings().wipe == static_cast<renderer::Gi>(index);
        session.set("wipe", isShown ? "off" : techniqueNames.at(index));
    } else {
        session.showTechnique(techniqueNames.at(index));
    }
}

} // namespace

void EditorUi::handleKey(Session& session, const Events::Press& press) {
    if ((press.modifiers & (GLFW_MOD_CONTROL | GLFW_MOD_SUPER)) != 0) {
        if (press.letter == 's') {
            session.save();
        } else if (press.letter == 'z') {
            session.undo();
        }
    } else if (press.key >= GLFW_KEY_1 && press.key <= GLFW_KEY_4) {
        pickTechnique(session, press.key - GLFW_KEY_1, (press.modifiers & GLFW_MOD_SHIFT) != 0);
    } else if (press.letter == 'f') {
        const WorldBox box = selection_.boundsIn(session.level());
        CameraController::frame(session, box.empty() ? session.level().model().bounds() : box);
    } else if (press.letter == 'b') {
        session.startBake();
    } else if (press.key == GLFW_KEY_SPACE) {
        togglePlay(session);
    } else if (press.key == GLFW_KEY_F12) {
        session.screenshot();
    } else if (press.key == GLFW_KEY_ESCAPE) {
        session.cancelBake();
        selection_ = {};
    }
    showsControls_ = showsControls_ != (press.key == GLFW_KEY_TAB);
    showsHelp_ = !showsHelp_ && (press.key == GLFW_KEY_F1 || press.letter == 'h');
}

void EditorUi::showViewport(Session& session, vec2 area, const Events& events) {
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
    beginFixedWindow("picture", {0, 0}, {0, 0}, area,
                     ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoBringToFrontOnFocus |
                         ImGuiWindowFlags_NoScrollWithMouse);
    ImGui::PopStyleVar();
    const Viewport viewport(session, area);
    if (showsControls_) {
        showSunDial(session, viewport);
        showSelection(session, viewport, selection_);
        showLamps(session, viewport, selection_);
        drawTag("F1: keys", {em(1.5F), area.y - em(2.3F)}, 0);
    }
    showWipe(session, viewport);

    ImGui::SetCursorScreenPos({0, 0});
    const bool isReleased = ImGui::InvisibleButton(
        "picture", area,
        ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight | ImGuiButtonFlags_MouseButtonMiddle);
    cameraController_.update(session, viewport, events);
    if (isReleased && ImGui::IsMouseReleased(ImGuiMouseButton_Left) && vec2(ImGui::GetMouseDragDelta()) == vec2(0)) {
        const std::optional<uint32_t> instance = viewport.instanceUnderMouse();
        selection_ = instance
                         ? Selection{Selection::Kind::Object, session.level().objects().instanceOf(*instance)->name}
                         : Selection();
    }
    ImGui::End();
}

vec2 EditorUi::show(Session& session, const Events& events) {
    for (const Events::Press& press : events.presses) {
        if (!ImGui::GetIO().WantTextInput) {
            handleKey(session, press);
        }
    }
    const vec2 window = ImGui::GetIO().DisplaySize;
    const bool hasPanel = showsControls_ && window.x > 1.5F * Panel::width();
    const vec2 area = glm::max(window - vec2(hasPanel ? Panel::width() : 0, 0), 1.0F);
    showViewport(session, area, events);
    if (hasPanel) {
        panel_.show(session, selection_, graph, dynamicResolution);
    }
    if (showsControls_) {
        showInspector(session, selection_);
        showTimeline(session, area);
    }
    showBakeState(session, area);
    if (showsHelp_) {
        showHelp(area);
    }
    if (!ImGui::IsAnyMouseDown()) {
        session.document().endUndoStep();
    }
    return area;
}

} // namespace aglow::app
