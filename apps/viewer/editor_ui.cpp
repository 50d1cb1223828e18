#include "viewer/editor_ui.h"

#include "viewer/floating_windows.h"
#include "viewer/framing.h"
#include "viewer/gizmos.h"
#include "viewer/lamp_editing.h"
#include "viewer/pages.h"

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

void EditorUi::handleShortcut(Session& session, const Events::Press& press) {
    if (press.letter == 's') {
        session.save();
    } else if (press.letter == 'z') {
        session.undo();
    } else if (press.letter == 'd') {
        duplicateSelection(session, state_);
    }
}

void EditorUi::handleKey(Session& session, const Events::Press& press) {
    if ((press.modifiers & (GLFW_MOD_CONTROL | GLFW_MOD_SUPER)) != 0) {
        handleShortcut(session, press);
    } else if (press.key >= GLFW_KEY_1 && press.key <= GLFW_KEY_4) {
        pickTechnique(session, press.key - GLFW_KEY_1, (press.modifiers & GLFW_MOD_SHIFT) != 0);
    } else if (press.letter == 'f') {
        session.setViewpoint(viewpointFraming(session, state_.selection));
    } else if (press.letter == 'b') {
        session.startBake();
    } else if (press.letter == 'k') {
        addBookmark(session, state_);
    } else if (press.letter == 'p') {
        togglePathPreview(session);
    } else if (press.key == GLFW_KEY_DELETE) {
        deleteSelection(session);
    } else if (press.key == GLFW_KEY_SPACE) {
        togglePlay(session);
    } else if (press.key == GLFW_KEY_F12) {
        session.startScreenshot();
    } else if (press.key == GLFW_KEY_ESCAPE) {
        session.cancelBake();
        session.stopPathPreview();
        state_.select(state_.tool == Tool::Select ? Selection() : state_.selection);
    }
    showsControls_ = showsControls_ != (press.key == GLFW_KEY_TAB);
    showsHelp_ = !showsHelp_ && (press.key == GLFW_KEY_F1 || press.letter == 'h');
}

// An object is in the scene's file, so it can only be hidden.
void EditorUi::deleteSelection(Session& session) const {
    const std::string& name = state_.selection.name;
    if (state_.selection.lampIn(session.level()) != nullptr) {
        deleteLamp(session, name);
    } else if (!state_.selection.boundsIn(session.level()).empty()) {
        session.change([&](Request& request) { request.edits.objects[name].hidden = true; });
    }
}

void EditorUi::click(Session& session, const Viewport& viewport) {
    if (state_.tool == Tool::Select) {
        const std::optional<uint32_t> index = viewport.instanceUnderMouse();
        const assets::ModelInstance* instance = index ? session.level().objects().instanceOf(*index) : nullptr;
        state_.select(instance != nullptr ? Selection{Selection::Kind::Object, instance->name,
                                                      session.level().model().materials[instance->material].name}
                                          : Selection());
        return;
    }
    const std::optional<renderer::CastHit> surface = surfaceAlong(session, viewport.rayUnderMouse());
    if (!surface) {
        return;
    }
    Selection lamp = state_.selection;
    if (state_.tool == Tool::AddLamp) {
        lamp = {Selection::Kind::Lamp, addLamp(session, state_.kindToAdd, *surface)};
    } else if (state_.tool == Tool::MountLamp) {
        mountLamp(session, lamp.name, *surface);
    } else {
        aimLamp(session, lamp.name, surface->position - lamp.boundsIn(session.level()).centre());
    }
    state_.select(lamp);
}

void EditorUi::showViewport(Session& session, const Layout& layout, const Events& events) {
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
    beginFixedWindow("picture", {0, 0}, {0, 0}, layout.area,
                     ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoBringToFrontOnFocus |
                         ImGuiWindowFlags_NoScrollWithMouse);
    ImGui::PopStyleVar();
    if (state_.tool != Tool::AddLamp && state_.selection.lampIn(session.level()) == nullptr) {
        state_.tool = Tool::Select; // The lamp that was to be placed or aimed is gone.
    }
    const Viewport viewport(session, layout);
    if (showsControls_ && !session.pathSeconds) {
        showSunDial(session, viewport);
        if (state_.page == Page::Cameras) {
            drawCameraPath(session, viewport);
        }
        if (state_.tool == Tool::Select) { // Otherwise they would take the click that is meant for a surface.
            const bool editsSelection = state_.page == Page::Lamps || state_.page == Page::Objects;
            showSelection(session, viewport, editsSelection ? state_.selection : Selection());
            showLamps(session, viewport, state_);
        }
    }
    if (showsControls_) {
        drawTag("F1: keys", {em(1.5F), em(1.2F)}, 0);
    }
    showWipe(session, viewport);

    ImGui::SetCursorScreenPos({0, 0});
    const bool isReleased = ImGui::InvisibleButton(
        "picture", layout.area,
        ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight | ImGuiButtonFlags_MouseButtonMiddle);
    cameraController_.update(session, viewport, events);
    if (isReleased && ImGui::IsMouseReleased(ImGuiMouseButton_Left) && vec2(ImGui::GetMouseDragDelta()) == vec2(0)) {
        click(session, viewport);
    }
    ImGui::End();
}

Layout EditorUi::show(Session& session, const Events& events) {
    for (const Events::Press& press : events.presses) {
        if (session.screenshotProgress()) { // The scene must stay as it is meanwhile.
            press.key == GLFW_KEY_ESCAPE ? session.cancelScreenshot() : void();
        } else if (!ImGui::GetIO().WantTextInput) {
            handleKey(session, press);
        }
    }
    const vec2 window = ImGui::GetIO().DisplaySize;
    const bool hasPanel = showsControls_ && window.x > 1.5F * Panel::width();
    const Layout layout(glm::max(window - vec2(hasPanel ? Panel::width() : 0, 0), 1.0F), session.frameSize());
    if (!session.screenshotProgress()) {
        showViewport(session, layout, events);
    }
    if (hasPanel) {
        panel_.show(session, state_, graph, dynamicResolution);
    }
    if (showsControls_ && !session.screenshotProgress()) {
        showTimeline(session, layout.area);
    }
    showsHelp_ ? showHelp(layout.area) : showStatus(session, state_, layout.area);
    if (!ImGui::IsAnyMouseDown() && !ImGui::GetIO().WantTextInput) {
        session.document().endUndoStep();
    }
    return layout;
}

} // namespace aglow::app
