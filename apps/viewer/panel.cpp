#include "viewer/panel.h"

#include "assets/files.h"
#include "common/values.h"
#include "viewer/gizmos.h"

namespace aglow::app {
namespace {

constexpr float graphEms = 3;
constexpr double megabyte = 1e6;

// Whether the panel has a row for a setting. It has none for the size, which follows the window.
bool isListed(const Setting& setting) {
    return (setting.commands & View) != 0 && !setting.effect.isPerRun && setting.name != "size";
}

bool showButton(const char* title, float width, bool isHighlighted = false) {
    ImGui::PushStyleColor(ImGuiCol_Text, isHighlighted ? colors::panel : colors::text);
    ImGui::PushStyleColor(ImGuiCol_Button, isHighlighted ? colors::accent : colors::field);
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, isHighlighted ? colors::accent : colors::raised);
    const bool isPressed = ImGui::Button(title, {width, 0});
    ImGui::PopStyleColor(3);
    return isPressed;
}

// A selectable row. The name is drawn separately, because ImGui would treat a ## in a label as the start of an id.
bool showName(const std::string& name, bool isSelected, bool isEdited = false) {
    const ImVec2 position = ImGui::GetCursorScreenPos();
    ImGui::PushID(static_cast<const void*>(&name));
    const bool isPicked = ImGui::Selectable("##", isSelected);
    ImGui::PopID();
    ImGui::GetWindowDrawList()->AddText(position, isEdited ? colors::accent : colors::text, printable(name).c_str());
    return isPicked;
}

template <typename Edit>
void showNames(const std::vector<const std::string*>& names, const std::map<std::string, Edit>& edits,
               Selection::Kind kind, Selection& selection) {
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(names.size()));
    while (clipper.Step()) {
        for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
            const Selection one{kind, *names[i]};
            selection = showName(*names[i], one == selection, editOf(edits, one.name) != Edit()) ? one : selection;
        }
    }
}

void showLightRow(Session& session, const char* name, vec3 light) {
    SettingRows::show(session, settingNamed(name), [&] {
        if (editLight(light)) {
            session.set(name, textOf(light));
        }
    });
}

void showExposure(Session& session) {
    std::optional<float> stops = session.settings().exposure;
    const renderer::Renderer* shown = session.splitView().left();
    if (showButton("Auto", em(3.4F), !stops)) {
        stops ? session.change([](Request& request) { request.reset("exposure"); })
              : session.set("exposure",
                            textOf(shown != nullptr ? shown->exposureStops(session.vulkan()).value_or(0) : 0));
    }
    if (stops) {
        ImGui::SameLine();
        ImGui::SetNextItemWidth(-FLT_MIN);
        if (dragNumber(*stops, -100, 100, 0.02F)) {
            session.set("exposure", textOf(*stops));
        }
    }
}

void showCameras(Session& session) {
    const std::vector<assets::ModelCamera>& cameras = session.level().model().cameras;
    const auto lookThrough = [&](const std::string& camera) {
        session.change([&](Request& request) {
            for (const char* name : {"eye", "target", "fov", "camera"}) {
                request.reset(name);
            }
            if (!camera.empty()) {
                request.set("camera", camera);
            }
        });
    };
    if (cameras.empty() && showButton("Back to the start", -FLT_MIN)) {
        lookThrough("");
    }
    const auto current = session.settings().eye ? std::nullopt : session.level().camera(session.settings());
    if (!cameras.empty() && ImGui::BeginCombo("##", current ? current->name.c_str() : "Free")) {
        for (size_t i = 0; i < cameras.size(); ++i) {
            const std::string name = cameras[i].name.empty() ? std::to_string(i) : cameras[i].name;
            ImGui::PushID(&cameras[i]);
            if (showName(name, current && cameras[i].name == current->name)) {
                lookThrough(name);
            }
            ImGui::PopID();
        }
        ImGui::EndCombo();
    }
}

void showSpeed(Session& session, const GpuTimeGraph& graph, DynamicResolution& dynamicResolution) {
    showText(session.vulkan().deviceInfo().name);
    ImGui::Checkbox("Lower the resolution to keep up", &dynamicResolution.isOn);
    showHeading("GPU time, in milliseconds");
    graph.showTable();
    double bytes = 0;
    for (const MemoryUse& use : session.vulkan().context().memoryUse()) {
        bytes += static_cast<double>(use.bytes);
    }
    showText(fmt::format("{:.0f} MB of GPU memory", bytes / megabyte), colors::faint);
}

void showFooter(Session& session, const GpuTimeGraph& graph) {
    const renderer::Renderer* shown = session.splitView().left();
    const uvec2 size = shown != nullptr ? shown->size() : uvec2(0);
    graph.showBars(em(graphEms));
    const float time = graph.frameMilliseconds();
    showText(fmt::format("{:.{}f} ms on the GPU at {} × {}", time, time < 10 ? 2 : 0, size.x, size.y), colors::faint);
    const std::optional<DdgiStatistics> probes = session.splitView().ddgiStatistics();
    showText(probes ? fmt::format("Live probes are {:.0f}% settled", std::floor(100 * probes->settled)) : "",
             colors::faint);

    const float third = (ImGui::GetContentRegionAvail().x - 2 * ImGui::GetStyle().ItemSpacing.x) / 3;
    if (showButton("Save", third, !session.isSaved())) {
        session.save();
    }
    showTip("Ctrl+S. Settings, camera and edits go to a file that --config reads, and a new bake beside it.");
    ImGui::SameLine();
    if (showButton("Screenshot", third)) {
        session.screenshot();
    }
    showTip("F12");
    ImGui::SameLine();
    if (showButton("Undo", third)) {
        session.undo();
    }
    showTip("Ctrl+Z");
}

} // namespace

void Panel::show(Session& session, Selection& selection, const GpuTimeGraph& graph,
                 DynamicResolution& dynamicResolution) {
    const vec2 window = ImGui::GetIO().DisplaySize;
    ImGui::PushStyleColor(ImGuiCol_WindowBg, colors::panel);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
    beginFixedWindow("panel", {window.x, 0}, {1, 0}, {width(), window.y});
    ImGui::PopStyleVar();
    ImGui::PopStyleColor();
    showHeader(session);

    const float footerHeight = em(graphEms + 2) + ImGui::GetFrameHeight() + 4 * ImGui::GetStyle().ItemSpacing.y;
    const auto tab = [&](const char* title, const std::function<void()>& body) {
        if (ImGui::BeginTabItem(title)) {
            ImGui::BeginChild("body", {0, -footerHeight});
            body();
            ImGui::EndChild();
            ImGui::EndTabItem();
        }
    };
    if (ImGui::BeginTabBar("tabs")) {
        tab("Light", [&] { showLight(session, selection); });
        tab("Scene", [&] { showScene(session, selection); });
        tab("Bake", [&] { showBake(session); });
        tab("Settings", [&] { showSettings(session); });
        tab("Speed", [&] { showSpeed(session, graph, dynamicResolution); });
        ImGui::EndTabBar();
    }
    showFooter(session, graph);
    ImGui::End();
}

void Panel::showHeader(Session& session) {
    const assets::Model& model = session.level().model();
    showText(printable(std::filesystem::path(session.settings().scene).filename().string()));
    ImGui::SameLine();
    showText(fmt::format("{} triangles", fmt::group_digits(model.triangleCount())), colors::faint);

    const float gap = em(0.2F);
    const float unit = (ImGui::GetContentRegionAvail().x - 3 * gap) / 4.7F;
    for (size_t i = 0; i < techniqueNames.size(); ++i) {
        const auto gi = static_cast<renderer::Gi>(i);
        if (i != 0) {
            ImGui::SameLine(0, gap);
        }
        if (showButton(titleOf(gi), gi == renderer::Gi::Reference ? 1.7F * unit : unit, gi == session.settings().gi)) {
            session.showTechnique(techniqueNames.at(i));
        }
        constexpr std::array tips{"Live probes: all may move", "Baked probes, relit as the light changes",
                                  "The truth. It clears while nothing moves", "Direct light alone"};
        showTip(fmt::format("{}. Key {}; with Shift, beside the technique that shows.", tips.at(i), i + 1));
    }
    rows_.show(session, "wipe");
    rows_.show(session, "aov");
    ImGui::Spacing();
}

void Panel::showLight(Session& session, Selection& selection) {
    showHeading("Sun");
    rows_.show(session, "daylight");
    if (const std::optional<size_t> lamp = lampForSun(session)) {
        if (showButton("Edit the scene's sun lamp", -FLT_MIN)) {
            selection = {Selection::Kind::Lamp, session.level().model().lights[*lamp].name};
        }
    } else {
        showLightRow(session, "sun-irradiance", toGlm(session.level().sun(session.settings()).irradiance));
        rows_.show(session, "sun-angle");
    }
    showHeading("Sky");
    if (std::holds_alternative<std::string>(session.settings().sky)) {
        rows_.show(session, "sky");
        rows_.show(session, "sky-rotation");
    } else {
        showLightRow(session, "sky", session.level().skyColor(session.settings()));
    }
    rows_.show(session, "sky-intensity");
    showHeading("Picture");
    SettingRows::show(session, settingNamed("exposure"), [&] { showExposure(session); });
    rows_.show(session, "quality");
    showHeading("Lamps");
    rows_.show(session, "emissive-scale");
    std::vector<const std::string*> names;
    for (const assets::ModelLight& lamp : session.level().model().lights) {
        names.push_back(&lamp.name);
    }
    if (!names.empty()) {
        rows_.show(session, "lamp-radius");
    }
    showNames(names, session.settings().edits.lamps, Selection::Kind::Lamp, selection);
}

void Panel::showScene(Session& session, Selection& selection) {
    SettingRows::show(session, settingNamed("camera"), [&] { showCameras(session); });
    SettingRows::show(session, settingNamed("fov"), [&] {
        if (auto degrees = static_cast<float>(session.viewpoint().fovDegrees); dragNumber(degrees, 1, 170, 0.2F)) {
            session.set("fov", textOf(degrees));
        }
    });
    rows_.show(session, "up");
    rows_.show(session, "scale");
    showHeading("Objects");
    ImGui::SetNextItemWidth(-FLT_MIN);
    ImGui::InputTextWithHint("##search", "Search", &search_);
    const std::string wanted = assets::lowerCase(search_);
    std::vector<const std::string*> names;
    for (const std::string& name : session.level().objects().objectNames()) {
        if (wanted.empty() || assets::lowerCase(name).find(wanted) != std::string::npos) {
            names.push_back(&name);
        }
    }
    showNames(names, session.settings().edits.objects, Selection::Kind::Object, selection);
}

void Panel::showBake(Session& session) {
    ImGui::BeginDisabled(session.bakeProgress().has_value());
    if (showButton(session.bake() ? "Bake again" : "Bake", -FLT_MIN, !session.bake() || session.isBakeStale())) {
        session.startBake();
    }
    ImGui::EndDisabled();
    if (session.bake()) {
        const BakeStatistics all = session.bake()->index.statistics();
        showText(fmt::format("{} probes, {:.3g} apart, in {:.1f} MB", fmt::group_digits(all.probes), all.spacing,
                             static_cast<double>(all.gpuBytes) / megabyte),
                 colors::faint);
    } else {
        showText("A bake holds what each probe sees. Sun, sky and lamps stay free to change.", colors::faint);
    }
    const auto showSection = [&](const char* title, std::initializer_list<UsedBy> users) {
        showHeading(title);
        showRows(session,
                 [&](const Setting& setting) { return std::ranges::count(users, setting.effect.usedBy) != 0; });
    };
    showSection("Probes", {UsedBy::ProbePlacement});
    showSection("Relighting", {UsedBy::Relighting});
    showSection("Baking", {UsedBy::BakeLoader, UsedBy::Baker});
}

void Panel::showSettings(Session& session) {
    std::string heading;
    for (const Setting& first : allSettings()) {
        if (isListed(first) && std::exchange(heading, first.heading) != first.heading &&
            ImGui::CollapsingHeader(heading.c_str())) {
            showRows(session, [&](const Setting& setting) { return setting.heading == heading; });
        }
    }
}

void Panel::showRows(Session& session, const std::function<bool(const Setting&)>& isWanted) {
    for (const Setting& setting : allSettings()) {
        if (isListed(setting) && isWanted(setting)) {
            rows_.show(session, setting);
        }
    }
}

} // namespace aglow::app
