#include "viewer/panel.h"

#include "viewer/gizmos.h"
#include "viewer/pages.h"

namespace aglow::app {
namespace {

// In the order of the enum Page.
constexpr std::array pageTitles{"Sky", "Lamps", "Objects", "Cameras", "Look", "Bake", "Settings", "Speed"};
constexpr size_t tabsInRow = 4;

void showTechniques(Session& session) {
    constexpr std::array tips{"Probes that are traced anew in each frame, so all may move",
                              "Probes that are baked once, and relit as the light changes",
                              "A path tracer: the truth. It clears while nothing moves", "Direct light alone"};
    for (size_t i = 0; i < techniqueNames.size(); ++i) {
        const auto gi = static_cast<renderer::Gi>(i);
        if (showButton(titleOf(gi), i, techniqueNames.size(), gi == session.settings().gi)) {
            session.showTechnique(techniqueNames.at(i));
        }
        showTip(fmt::format("{}. Key {}; with Shift, beside the technique that shows.", tips.at(i), i + 1));
    }
}

void showTabs(EditorState& state) {
    const float width = ImGui::GetContentRegionAvail().x / tabsInRow;
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
    for (size_t i = 0; i < pageTitles.size(); ++i) {
        const bool isShown = state.page == static_cast<Page>(i);
        if (i % tabsInRow != 0) {
            ImGui::SameLine();
        }
        ImGui::PushStyleColor(ImGuiCol_Button, isShown ? colors::raised : colors::panel);
        ImGui::PushStyleColor(ImGuiCol_Text, isShown ? colors::text : colors::faint);
        state.page = ImGui::Button(pageTitles.at(i), {width, 0}) ? static_cast<Page>(i) : state.page;
        ImGui::PopStyleColor(2);
    }
    ImGui::PopStyleVar();
    ImGui::Spacing();
    ImGui::Separator();
}

void showSpeed(Session& session, const GpuTimeGraph& graph, DynamicResolution& dynamicResolution) {
    showText(session.vulkan().deviceInfo().name);
    ImGui::Checkbox("Lower the resolution to keep up", &dynamicResolution.isOn);
    showHeading("GPU time, in milliseconds");
    graph.showBars(em(3));
    graph.showTable();
    double bytes = 0;
    for (const MemoryUse& use : session.vulkan().context().memoryUse()) {
        bytes += static_cast<double>(use.bytes);
    }
    showText(fmt::format("{:.0f} MB of GPU memory", bytes / 1e6), colors::faint);
}

void showFooter(Session& session, const GpuTimeGraph& graph) {
    const renderer::Renderer* shown = session.splitView().left();
    const uvec2 size = shown != nullptr ? shown->size() : uvec2(0);
    const float time = graph.frameMilliseconds();
    const std::optional<DdgiStatistics> probes = session.splitView().ddgiStatistics();
    ImGui::TextDisabled("%s",
                        fmt::format("{:.{}f} ms at {}×{}{}", time, time < 10 ? 2 : 0, size.x, size.y,
                                    probes ? fmt::format(", {:.0f}% settled", std::floor(100 * probes->settled)) : "")
                            .c_str());

    if (showButton("Save", 0, 3, !session.isSaved())) {
        session.save();
    }
    showTip("Ctrl+S. Settings, lamps, cameras and edits go to a file that --config reads, and a new bake beside it.");
    if (showButton("Screenshot", 1, 3)) {
        session.startScreenshot();
    }
    showTip("F12. A settled picture at full size, as `aglow render` makes it.");
    if (showButton("Undo", 2, 3)) {
        session.undo();
    }
    showTip("Ctrl+Z");
}

} // namespace

void Panel::show(Session& session, EditorState& state, const GpuTimeGraph& graph,
                 DynamicResolution& dynamicResolution) {
    const vec2 window = ImGui::GetIO().DisplaySize;
    ImGui::PushStyleColor(ImGuiCol_WindowBg, colors::panel);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
    beginFixedWindow("panel", {window.x, 0}, {1, 0}, {width(), window.y}, ImGuiWindowFlags_NoScrollWithMouse);
    ImGui::PopStyleVar();
    ImGui::PopStyleColor();
    ImGui::BeginDisabled(session.screenshotProgress().has_value());
    showTechniques(session);
    showTabs(state);

    // Each page keeps its own scroll position.
    const float footerHeight = ImGui::GetTextLineHeightWithSpacing() + ImGui::GetFrameHeightWithSpacing();
    ImGui::BeginChild(fmt::format("page {}", static_cast<int>(state.page)).c_str(), {0, -footerHeight});
    switch (state.page) {
    case Page::Sky:
        showSkyPage(session, state);
        break;
    case Page::Lamps:
        showLampsPage(session, state);
        break;
    case Page::Objects:
        showObjectsPage(session, state, search_);
        break;
    case Page::Cameras:
        showCamerasPage(session, state);
        break;
    case Page::Look:
        showLookPage(session);
        break;
    case Page::Bake:
        showBakePage(session);
        break;
    case Page::Settings:
        showSettingsPage(session);
        break;
    case Page::Speed:
        showSpeed(session, graph, dynamicResolution);
        break;
    }
    ImGui::EndChild();
    showFooter(session, graph);
    ImGui::EndDisabled();
    ImGui::End();
}

} // namespace aglow::app
