#include "viewer/desk.h"

#include "viewer/cards.h"
#include "viewer/handles.h"

namespace aglow::app {
namespace {

void pickTechnique(Studio& studio, size_t index, bool wipes) {
    if (wipes) {
        const bool isShown = studio.settings().wipe == static_cast<renderer::Gi>(index);
        studio.set("wipe", isShown ? "off" : techniqueNames.at(index));
    } else {
        studio.showTechnique(techniqueNames.at(index));
    }
}

} // namespace

void Desk::takePress(Studio& studio, const Events::Press& press) {
    if ((press.modifiers & (GLFW_MOD_CONTROL | GLFW_MOD_SUPER)) != 0) {
        if (press.letter == 's') {
            studio.save();
        } else if (press.letter == 'z') {
            studio.undo();
        }
    } else if (press.key >= GLFW_KEY_1 && press.key <= GLFW_KEY_4) {
        pickTechnique(studio, press.key - GLFW_KEY_1, (press.modifiers & GLFW_MOD_SHIFT) != 0);
    } else if (press.letter == 'f') {
        const WorldBox box = selection_.boundsIn(studio.level());
        Flight::frame(studio, box.empty() ? studio.level().model().bounds() : box);
    } else if (press.letter == 'b') {
        studio.startBake();
    } else if (press.key == GLFW_KEY_SPACE) {
        togglePlay(studio);
    } else if (press.key == GLFW_KEY_F12) {
        studio.screenshot();
    } else if (press.key == GLFW_KEY_ESCAPE) {
        studio.cancelBake();
        selection_ = {};
    }
    showsControls_ = showsControls_ != (press.key == GLFW_KEY_TAB);
    showsHelp_ = !showsHelp_ && (press.key == GLFW_KEY_F1 || press.letter == 'h');
}

void Desk::showPicture(Studio& studio, vec2 area) {
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
    beginCard("picture", {0, 0}, {0, 0}, area,
              ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoBringToFrontOnFocus |
                  ImGuiWindowFlags_NoScrollWithMouse);
    ImGui::PopStyleVar();
    const Viewport viewport(studio, area);
    if (showsControls_) {
        showSunDial(studio, viewport);
        showSelection(studio, viewport, selection_);
        showLamps(studio, viewport, selection_);
        drawTag("F1: keys", {em(1.5F), area.y - em(2.3F)}, 0);
    }
    showWipe(studio, viewport);

    ImGui::SetCursorScreenPos({0, 0});
    const bool isReleased = ImGui::InvisibleButton(
        "picture", area,
        ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight | ImGuiButtonFlags_MouseButtonMiddle);
    flight_.steer(studio, viewport);
    if (isReleased && ImGui::IsMouseReleased(ImGuiMouseButton_Left) && vec2(ImGui::GetMouseDragDelta()) == vec2(0)) {
        const std::optional<uint32_t> instance = viewport.instanceUnderMouse();
        selection_ =
            instance ? Selection{Selection::Kind::Object, studio.level().props().objectOf(*instance)} : Selection();
    }
    ImGui::End();
}

vec2 Desk::show(Studio& studio, const Events& events) {
    for (const Events::Press& press : events.presses) {
        if (!ImGui::GetIO().WantTextInput) {
            takePress(studio, press);
        }
    }
    const vec2 window = ImGui::GetIO().DisplaySize;
    const bool hasPanel = showsControls_ && window.x > 1.5F * Panel::width();
    const vec2 area = glm::max(window - vec2(hasPanel ? Panel::width() : 0, 0), 1.0F);
    showPicture(studio, area);
    if (hasPanel) {
        panel_.show(studio, selection_, graph, governor);
    }
    if (showsControls_) {
        showEdits(studio, selection_);
        showTimeline(studio, area);
    }
    showBakeState(studio, area);
    if (showsHelp_) {
        showHelp(area);
    }
    if (!ImGui::IsAnyMouseDown()) {
        studio.draft().endStep();
    }
    return area;
}

} // namespace aglow::app
