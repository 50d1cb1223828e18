// The pages that are little more than rows of settings.
#include "common/values.h"
#include "viewer/pages.h"

namespace aglow::app {
namespace {

bool isListed(const Setting& setting) {
    return (setting.commands & View) != 0 && !setting.effect.isPerRun;
}

void showRows(Session& session, const std::function<bool(const Setting&)>& isWanted) {
    for (const Setting& setting : allSettings()) {
        if (isListed(setting) && isWanted(setting)) {
            showSetting(session, setting.name);
        }
    }
}

void showExposure(Session& session) {
    const bool isAutomatic = !session.settings().exposure;
    float stops = session.exposureStops();
    if (showButton("Auto", 0, 4, isAutomatic)) {
        isAutomatic ? session.set("exposure", fmt::format("{:.2f}", stops))
                    : session.change([](Request& request) { request.reset("exposure"); });
    }
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-FLT_MIN);
    if (dragNumber(stops, -100, 100, "stops", 0.02F)) {
        session.set("exposure", textOf(stops));
    }
}

} // namespace

void showLookPage(Session& session) {
    showSetting(session, "exposure", [&] { showExposure(session); });
    for (const char* name : {"exposure-compensation", "tone-map", "white-balance", "bloom", "transparent-sky"}) {
        showSetting(session, name);
    }
    showHeading("What shows");
    for (const char* name : {"quality", "aov", "wipe"}) {
        showSetting(session, name);
    }
}

void showBakePage(Session& session) {
    ImGui::BeginDisabled(session.bakeProgress().has_value());
    if (showButton(session.bake() ? "Bake again" : "Bake", 0, 1, !session.bake() || session.isBakeStale())) {
        session.startBake();
    }
    ImGui::EndDisabled();
    if (session.bake()) {
        const BakeStatistics all = session.bake()->index.statistics();
        showText(fmt::format("{} probes, {:.3g} m apart, in {:.1f} MB", fmt::group_digits(all.probes), all.spacing,
                             static_cast<double>(all.gpuBytes) / 1e6),
                 colors::faint);
    } else {
        showText("PRT needs a bake, which holds what each probe sees. Sun, sky and lamps stay free to change.",
                 colors::faint);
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

void showSettingsPage(Session& session) {
    std::string heading;
    for (const Setting& first : allSettings()) {
        if (isListed(first) && std::exchange(heading, first.heading) != first.heading &&
            ImGui::CollapsingHeader(heading.c_str())) {
            showRows(session, [&](const Setting& setting) { return setting.heading == heading; });
        }
    }
}

} // namespace aglow::app
