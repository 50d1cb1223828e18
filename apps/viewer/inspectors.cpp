#include "viewer/inspectors.h"

#include "common/values.h"
#include "viewer/controls.h"

namespace aglow::app {
namespace {

using namespace std::chrono_literals;

constexpr size_t maxNotices = 4;

template <typename Edit>
void showFields(Session& session, std::map<std::string, Edit> Edits::*edits, const std::string& name) {
    Edit edit = editOf(session.settings().edits.*edits, name);
    bool changed = false;
    edit.forEachField([&](const Field& field, auto& value) {
        ImGui::PushID(field.name);
        showLabel(field.name, field.help, colors::text, 5.6F);
        if constexpr (requires { editField(field, value, 1.0F); }) {
            changed |= editField(field, value, static_cast<float>(navigationScaleOf(session)));
        }
        ImGui::PopID();
    });
    ImGui::BeginDisabled(edit == Edit());
    const bool reverts = ImGui::Button("As exported", {-FLT_MIN, 0});
    ImGui::EndDisabled();
    if (changed || reverts) {
        session.change([&](Request& request) { (request.edits.*edits)[name] = reverts ? Edit() : edit; });
    }
}

} // namespace

void showInspector(Session& session, const Selection& selection) {
    if (selection.boundsIn(session.level()).empty()) {
        return;
    }
    beginFixedWindow("edits", vec2(em()), {0, 0}, {em(19), 0});
    showText(printable(selection.name), colors::accent);
    selection.kind == Selection::Kind::Object ? showFields(session, &Edits::objects, selection.name)
                                              : showFields(session, &Edits::lamps, selection.name);
    ImGui::End();
}

void togglePlay(Session& session) {
    if (session.level().model().rig.seconds > 0 && std::exchange(session.isPlaying, !session.isPlaying)) {
        session.set("time", textOf(static_cast<float>(session.seconds)));
    }
}

void showTimeline(Session& session, vec2 area) {
    const auto length = static_cast<float>(session.level().model().rig.seconds);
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
    auto seconds = static_cast<float>(session.seconds);
    if (ImGui::SliderFloat("##time", &seconds, 0, length, "%.2f s", ImGuiSliderFlags_AlwaysClamp)) {
        session.isPlaying = false;
        session.seconds = seconds;
        session.set("time", textOf(seconds));
    }
    ImGui::End();
}

void showBakeState(Session& session, vec2 area) {
    const std::optional<float> progress = session.bakeProgress();
    const bool showsBake = session.settings().gi == renderer::Gi::Prt || session.settings().wipe == renderer::Gi::Prt;
    if (!progress && !(session.isBakeStale() && showsBake)) {
        return;
    }
    beginFixedWindow("bake", {area.x / 2, em(3)}, {0.5F, 0}, {em(20), 0});
    if (progress) {
        ImGui::ProgressBar(*progress, {em(12.5F), 0}, fmt::format("Baking: {:.0f}%", 100 * *progress).c_str());
    } else {
        ImGui::AlignTextToFramePadding();
        showText("The bake is stale", colors::problem);
    }
    ImGui::SameLine(em(14));
    if (ImGui::Button(progress ? "Cancel" : "Bake", {-FLT_MIN, 0})) {
        progress ? session.cancelBake() : session.startBake();
    }
    ImGui::End();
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
    constexpr std::array<std::pair<const char*, const char*>, 14> rows{{
        {"Drag", "Orbit what is under the mouse"},
        {"Right drag", "Look around"},
        {"Middle drag", "Pan; so does Shift and drag"},
        {"Wheel", "Move toward the mouse"},
        {"W A S D Q E", "Fly; Shift is faster"},
        {"Click", "Select an object or a lamp"},
        {"F", "Frame the selection, or all"},
        {"1 2 3 4", "DDGI, PRT, path tracer, none"},
        {"Shift 1 2 3 4", "Wipe to that one, or end the wipe"},
        {"B, Esc", "Bake; cancel"},
        {"Space", "Play or pause"},
        {"Tab", "Hide the controls"},
        {"Ctrl S Z Q", "Save, undo, quit"},
        {"F12", "Screenshot"},
    }};
    beginFixedWindow("help", area / 2.0F, {0.5F, 0.5F}, {em(26), 0}, ImGuiWindowFlags_NoInputs);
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
