#include "assets/files.h"
#include "assets/framing.h"
#include "cli/check/judge.h"
#include "cli/commands.h"
#include "common/camera_path.h"
#include "common/text.h"

namespace aglow::app {
namespace {

using renderer::Gi;

// A config file holds fewer digits than a camera, and a target may lie anywhere along the line of sight.
bool showsTheSame(const assets::Viewpoint& a, const assets::Viewpoint& b) {
    constexpr double tolerance = 1e-3;
    return glm::distance(a.eye, b.eye) <= tolerance * glm::distance(a.eye, a.target) &&
           assets::radiansBetween(a, b) <= tolerance &&
           std::abs(a.fovDegrees - b.fovDegrees) <= tolerance * a.fovDegrees && a.height == b.height;
}

std::vector<assets::ModelCamera> viewsOf(const Level& level, const Settings& settings) {
    const bool hasEye = settings.eye || settings.target;
    const bool hasView = hasEye || !settings.camera.empty();
    std::vector<assets::ModelCamera> cameras;
    if (!settings.isViewTyped) {
        cameras = level.cameras(settings);
        std::erase_if(cameras,
                      [&](const auto& camera) { return hasView && !settings.edits.cameras.contains(camera.name); });
    }
    if (cameras.empty() && !hasView) {
        for (const assets::Viewpoint& viewpoint :
             assets::viewpointsInside(level.model(), level.viewpoint(settings), settings.views)) {
            cameras.push_back({"", viewpoint});
        }
    }
    for (assets::ModelCamera& camera : cameras) {
        if (settings.fov && !hasView) { // Otherwise the field of view belongs to that view.
            camera.viewpoint.fovDegrees = *settings.fov;
            camera.viewpoint.height = 0;
        }
    }
    if (hasView) { // It comes last, so that a bookmark in the same place keeps its name.
        const std::string name = settings.isViewTyped ? "the given view" : "the saved view";
        cameras.push_back({hasEye ? name : level.camera(settings)->name, level.viewpoint(settings)});
    }

    std::vector<assets::ModelCamera> views;
    for (size_t number = 1; assets::ModelCamera & camera : cameras) {
        camera.name = camera.name.empty() ? fmt::format("view {}", number) : camera.name;
        ++number;
        if (std::ranges::none_of(views,
                                 [&](const auto& view) { return showsTheSame(view.viewpoint, camera.viewpoint); })) {
            views.push_back(camera);
        }
    }
    if (hasView && views.back().viewpoint == cameras.back().viewpoint) {
        std::rotate(views.begin(), views.end() - 1, views.end());
    }
    return views;
}

std::string techniqueOf(const Settings& settings) {
    constexpr std::array names{"DDGI", "PRT", "the reference", "direct light alone"};
    const bool gathers = settings.renderer.resolve.gather && settings.gi <= Gi::Prt;
    return names.at(static_cast<size_t>(settings.gi)) + std::string(gathers ? " and a gather" : "");
}

std::string explanationText(const Json& explained) {
    const std::string reason = explained["reason"];
    const std::string advice = printable(explained["advice"]);
    if (explained.contains("error_with_advice")) {
        return fmt::format("{} Advice: {} (tried: {:.1f}%)", reason, advice,
                           100 * explained["error_with_advice"].get<double>());
    }
    return advice.empty() ? reason : fmt::format("{} Advice: {} (untried)", reason, advice);
}

// One line, then the cause of a failure, and the worst spot. The page has all spots.
void printShot(const std::string& name, const Json& shot, const Json& settling) {
    fmt::print("{} {}: picture {:.1f}%, indirect light {:.1f}%, {} after {} frames\n",
               shot["passes"].get<bool>() ? "ok  " : "FAIL", name, 100 * shot["picture"]["error"].get<double>(),
               100 * shot["error"].get<double>(), settling["settled"].get<bool>() ? "settled" : "NOT settled",
               settling["frames"].get<uint32_t>());
    if (shot.contains("cause")) {
        fmt::print("     {}\n", explanationText(shot));
    }
    const Json& spots = shot["picture"]["spots"].empty() ? shot["spots"] : shot["picture"]["spots"];
    if (!spots.empty()) {
        const Json& spot = *std::max_element(spots.begin(), spots.end(), [](const Json& a, const Json& b) {
            return std::abs(a["error"].get<double>()) < std::abs(b["error"].get<double>());
        });
        const bool isExplained = shot.contains("cause") && shot["cause"] == spot["cause"];
        fmt::print("     {} {:+.0f}% at {}{}\n", spot["kind"] == "leak" ? "Leak" : "Dark spot",
                   100 * spot["error"].get<double>(), tripleText(spot["position"], 4),
                   isExplained ? "" : ". " + explanationText(spot));
    }
}

void printSummary(const Json& report) {
    fmt::print("The error of {} at {}x{}, with a limit of {:g}%:\n", report["technique"].get<std::string>(),
               report["size"][0].get<uint32_t>(), report["size"][1].get<uint32_t>(),
               100 * report["max_error"].get<double>());
    for (const Json& view : report["views"]) {
        printShot(printable(view["name"]), view, view["settling"]);
    }
    if (report.contains("path")) {
        const Json& path = report["path"];
        printShot(fmt::format("the path, worst at {:.2f} s", path["worst"]["seconds"].get<double>()), path["worst"],
                  path["settling"]);
    }
    fmt::print("The pictures are in {}\n", printable(report["page"]));
}

void judgeAll(TechniqueRunner& runner, const std::string& page) {
    const Settings& settings = runner.settings();
    const std::vector<assets::ModelCamera> cameras = viewsOf(runner.session().level(), settings);
    const bool flies = !settings.isViewTyped && !settings.still && CameraPath(settings.edits.cameras).exists();
    const size_t sections = cameras.size() + (flies ? 1 : 0);

    const double limit = settings.maxError / 100.0;
    Json report = {{"scene", settings.scene},
                   {"technique", techniqueOf(settings)},
                   {"device", runner.session().vulkan().deviceInfo().name},
                   {"size", {settings.size.x, settings.size.y}},
                   {"page", page},
                   {"passes", true},
                   {"error", 0},
                   {"max_error", limit},
                   {"views", Json::array()}};
    std::vector<SectionImages> images;
    double worst = 0;
    bool isNoisy = false;
    const auto count = [&](const Json& shot, SectionImages shown) {
        for (const Json* judged : {&shot, &shot["picture"]}) {
            worst = std::max(worst, (*judged)["error"].get<double>());
            isNoisy |= (*judged)["error"] > limit && (*judged)["noise"] > limit / 2;
        }
        images.push_back(std::move(shown));
    };
    for (const assets::ModelCamera& camera : cameras) {
        Verdict verdict = judgeView(runner, camera, sections);
        report["views"].push_back(verdict.report);
        count(verdict.report, std::move(verdict.images));
    }
    if (flies) {
        Verdict verdict = judgePath(runner, sections);
        report["path"] = verdict.report;
        count(verdict.report["worst"], std::move(verdict.images));
    }
    runner.finish();
    report["passes"] = worst <= limit;
    report["error"] = worst;

    assets::writeFile(page, checkPage(report, images));
    settings.json ? printJson(report) : printSummary(report);
    if (isNoisy) {
        warn("the reference's own noise is over half of the limit: raise --reference-frames for a truer figure");
    }
    if (worst > limit) {
        throw std::runtime_error(fmt::format("the error is {:.1f}%, above --max-error {:g}", 100 * worst, 100 * limit));
    }
}

} // namespace

void check(const Request& request) {
    const Settings settings = settingsOf(request);
    const std::string page = settings.output.empty() ? "aglow-check.html" : settings.output;
    if (const std::string extension = assets::lowerCaseExtension(page); extension != ".html" && extension != ".htm") {
        throw UsageError("--output " + page + ": the name must end in .html");
    }
    assets::requireWritable(page);

    TechniqueRunner runner(request, settings, page);
    judgeAll(runner, page);
}

} // namespace aglow::app
