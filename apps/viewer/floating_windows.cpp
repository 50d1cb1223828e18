#include "viewer/floating_windows.h"

#include "common/camera_path.h"
#include "common/values.h"
#include "viewer/gui.h"

namespace aglow::app {
namespace {

using namespace std::chrono_literals;

constexpr size_t maxNotices = 4;

// A line at the top of the viewport, with a button. Returns whether that was pressed.
bool showBanner(vec2 area, const std::string& text, std::optional<float> progress, const char* button) {
    beginFixedWindow("status", {area.x / 2, em(0.5F)}, {0.5F, 0}, {em(23), 0});
    if (progress) {
        ImGui::ProgressBar(*progress, {em(15.5F), 0}, fmt::format("{}: {:.0f}%", text, 100 * *progress).c_str());
    } else {
        ImGui::AlignTextToFramePadding();
        showText(text, colors::accent);
    }
    ImGui::SameLine(em(17));
    const bool isPressed = ImGui::Button(button, {-FLT_MIN, 0});
    ImGui::End();
    return isPressed;
}

} // namespace

void togglePlay(Session& session) {
    if (session.pathSeconds) {
        session.isPlaying = !session.isPlaying;
    } else if (session.level().model().rig.seconds > 0 && std::exchange(session.isPlaying, !session.isPlaying)) {
        session.set("time", textOf(static_cast<float>(session.seconds)));
    }
}

void showTimeline(Session& session, vec2 area) {
    const CameraPath path(session.settings().edits.cameras);
    const bool showsPath = session.pathSeconds && path.exists();
    const auto length = static_cast<float>(showsPath ? path.seconds() : session.level().model().rig.seconds);
    if (length <= 0) {
        return;
    }
    beginFixedWindow("timeline", {area.x / 2, area.y - em()}, {0.5F, 1}, {std::min(em(32), area.x - em(2)), 0});
    if (ImGui::Button(session.isPlaying ? "Pause###play" : "Play###play", {em(4.2F), 0})) {
        togglePlay(session);
    }
    showTip("Space");
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-FLT_MIN);
    auto seconds = static_cast<float>(session.pathSeconds.value_or(session.seconds));
    if (ImGui::SliderFloat("##time", &seconds, 0, length, "%.2f s", ImGuiSliderFlags_AlwaysClamp)) {
        session.isPlaying = false;
        if (showsPath) {
            session.pathSeconds = seconds;
        } else {
            session.seconds = seconds;
            session.set("time", textOf(seconds));
        }
    }
    ImGui::End();
}

void showStatus(Session& session, const EditorState& state, vec2 area) {
    const bool showsBake = session.settings().gi == renderer::Gi::Prt || session.settings().wipe == renderer::Gi::Prt;
    if (session.screenshotProgress()) {
        if (showBanner(area, "Screenshot", session.screenshotProgress(), "Cancel")) {
            session.cancelScreenshot();
        }
    } else if (session.bakeProgress()) {
        if (showBanner(area, "Baking", session.bakeProgress(), "Cancel")) {
            session.cancelBake();
        }
    } else if (state.tool != Tool::Select) { // This one lets clicks through, since the ceiling is often behind it.
        beginFixedWindow("hint", {area.x / 2, em(0.5F)}, {0.5F, 0}, {em(23), 0}, ImGuiWindowFlags_NoInputs);
        showText(state.tool == Tool::AimLamp ? "Click what it should light, or press Esc"
                                             : "Click a surface for the lamp, or press Esc",
                 colors::accent);
        ImGui::End();
    } else if (session.pathSeconds) {
        if (showBanner(area, "Flying the camera path", {}, "Stop")) {
            session.stopPathPreview();
        }
    } else if (session.isBakeStale() && showsBake && showBanner(area, "The bake is stale", {}, "Bake")) {
        session.startBake();
    }
}

void showNotices(const Notices& notices, vec2 area) {
    std::vector<const Notices::Notice*> fresh;
    for (const Notices::Notice& notice : notices.all()) {
        if (Clock::now() - notice.time < (notice.isProblem ? 12s : 4s)) {
            fresh.push_back(&notice);
        }
    }
    if (fresh.empty()) {
        return;
    }
    beginFixedWindow("notices", {em(), area.y - em(5)}, {0, 1}, {std::min(em(28), area.x - em(2)), 0},
                     ImGuiWindowFlags_NoInputs);
    if (fresh.size() > maxNotices) {
        showText(fmt::format("{} more are in the terminal", fresh.size() - maxNotices), colors::faint);
    }
    for (const Notices::Notice* notice : std::span(fresh).last(std::min(fresh.size(), maxNotices))) {
        showText(notice->text, notice->isProblem ? colors::problem : colors::text);
    }
    ImGui::End();
}

void showHelp(vec2 area) {
    constexpr std::array<std::pair<const char*, const char*>, 16> rows{{
        {"Drag", "Orbit what is under the mouse"},
        {"Right drag", "Look around"},
        {"Middle drag", "Pan; so does Shift and drag"},
        {"Wheel", "Move toward the mouse"},
        {"W A S D Q E", "Fly; Shift is faster"},
        {"Click", "Select an object or a lamp"},
        {"Ctrl D, Delete", "Duplicate a lamp; delete, or hide"},
        {"F", "Frame the selection, or all"},
        {"1 2 3 4", "DDGI, PRT, reference, none"},
        {"Shift 1 2 3 4", "Wipe to that one, or end the wipe"},
        {"K, P", "Bookmark the view; fly the path"},
        {"B, Esc", "Bake; cancel"},
        {"Space", "Play or pause"},
        {"Tab", "Hide the controls"},
        {"Ctrl S Z Q", "Save, undo, quit"},
        {"F12", "Screenshot, at full size"},
    }};
    beginFixedWindow("help", area / 2.0F, {0.5F, 0.5F}, {em(27), 0}, ImGuiWindowFlags_NoInputs);
    for (const auto& [keys, action] : rows) {
        showText(keys, colors::accent);
        ImGui::SameLine(em(8.5F));
        showText(action);
    }
    ImGui::Separator();
    showText("Drop a scene, a sky, a bake or a settings file on the window.", colors::faint);
    ImGui::End();
}

void showWelcome(vec2 area, const std::string& text) {
    beginFixedWindow("welcome", area / 2.0F, {0.5F, 0.5F}, {0, 0}, ImGuiWindowFlags_NoInputs);
    ImGui::TextUnformatted(printable(text).c_str());
    ImGui::End();
}

} // namespace aglow::app
