#include "assets/files.h"
#include "assets/framing.h"
#include "cli/advice.h"
#include "cli/commands.h"
#include "cli/page.h"
#include "cli/progress.h"
#include "common/text.h"

namespace aglow::app {
namespace {

using renderer::Aov;
using renderer::Gi;

constexpr uint32_t directFrames = 32;

std::vector<assets::ModelCamera> camerasOf(HeadlessSession& session) {
    if (session.settings.eye || session.settings.target) {
        return {{"the given view", session.viewParams().viewpoint}};
    }
    std::vector<assets::ModelCamera> cameras = session.settings.camera.empty()
                                                   ? session.model().cameras
                                                   : std::vector{*session.level().camera(session.settings)};
    if (cameras.empty()) {
        for (const assets::Viewpoint& viewpoint :
             assets::viewpointsInside(session.model(), session.viewParams().viewpoint, session.settings.views)) {
            cameras.push_back({"", viewpoint});
        }
    }
    for (size_t number = 1; assets::ModelCamera & camera : cameras) {
        camera.name = camera.name.empty() ? fmt::format("view {}", number) : camera.name;
        ++number;
    }
    return cameras;
}

assets::FloatImage sumOf(assets::FloatImage first, const assets::FloatImage& second) {
    std::ranges::transform(first.pixels, second.pixels, first.pixels.begin(), std::plus());
    return first;
}

// Renders each view three times: the technique's indirect light, the path tracer's indirect light, and everything else,
// which is added to both for display.
class Checker {
public:
    Checker(HeadlessSession& session, size_t viewCount)
        : session_(session), reference_(session.lighting().scene(), Gi::Reference, {}),
          unlit_(session.lighting().scene(), Gi::None, {}),
          progress_(static_cast<uint32_t>(viewCount) *
                    (session.settings.frames + session.settings.referenceFrames + directFrames)) {}

    Json checkView(const assets::ModelCamera& camera) {
        session_.level().ownViewpoint = camera.viewpoint;
        const uint32_t paths = session_.settings.referenceFrames;
        renderer::Renderer technique = session_.createRenderer();
        for (uint32_t frame = 0; frame < session_.settings.frames; ++frame) {
            session_.frame([&](VkCommandBuffer commands) {
                technique.record(commands, {session_.viewParams().viewpoint, Aov::Indirect});
            });
            progress_.show(++done_);
        }
        const assets::FloatImage ours = technique.downloadLinearImage(session_.vulkan());

        renderer::Renderer tracer(reference_, session_.settings.size);
        const assets::FloatImage halfway = run(reference_, tracer, Aov::Indirect, paths / 2);
        const assets::FloatImage reference = run(reference_, tracer, Aov::Indirect, paths - paths / 2);
        renderer::Renderer plain(unlit_, session_.settings.size, session_.settings.renderer);
        const assets::FloatImage rest = run(unlit_, plain, Aov::Color, directFrames);

        if (std::ranges::max(reference.pixels) == 0 && std::ranges::max(ours.pixels) == 0) {
            throw std::runtime_error(camera.name + " shows no surface in indirect light: there is nothing to check");
        }
        Comparison found = compare(ours, reference);
        auto shown = plain.tonemapWithSharedExposure(session_.vulkan(), {sumOf(reference, rest), sumOf(ours, rest)},
                                                     session_.settings.exposure);
        images.push_back({std::move(shown[1]), std::move(shown[0]), std::move(found.heat)});
        return {{"name", camera.name},
                {"eye", toJson(session_.viewParams().viewpoint.eye)},
                {"target", toJson(session_.viewParams().viewpoint.target)},
                {"fov", session_.viewParams().viewpoint.fovDegrees},
                {"passes", found.error <= session_.settings.maxError / 100.0},
                {"error", found.error},
                // With N paths, mean(first N / 2) - mean(all N) has the same variance as the error of mean(all N).
                {"noise", compare(halfway, reference).error},
                {"energy", found.energy},
                {"spots", describe(found.spots, technique)}};
    }

    std::vector<ViewImages> images;

private:
    assets::FloatImage run(renderer::Lighting& lighting, renderer::Renderer& renderer, Aov aov, uint32_t frames) {
        const assets::Viewpoint viewpoint = session_.viewParams().viewpoint;
        for (uint32_t frame = 0; frame < frames; ++frame) {
            session_.vulkan().frame([&](VkCommandBuffer commands) {
                lighting.record(commands, viewpoint.eye);
                renderer.record(commands, {viewpoint, aov});
            });
            progress_.show(++done_);
        }
        return renderer.downloadLinearImage(session_.vulkan());
    }

    Json describe(std::span<const Spot> spots, const renderer::Renderer& technique) {
        Json described = Json::array();
        for (const Spot& spot : spots) {
            if (const std::optional<dvec3> position = technique.pointAt(session_.vulkan(), spot.pixel)) {
                described.push_back({{"kind", spot.error > 0 ? "leak" : "dark"},
                                     {"error", spot.error},
                                     {"position", toJson(*position)},
                                     {"pixel", {spot.pixel.x, spot.pixel.y}},
                                     {"advice", adviceFor(spot, session_)}});
            }
        }
        return described;
    }

    HeadlessSession& session_;
    renderer::Lighting reference_, unlit_;
    Progress progress_;
    uint32_t done_ = 0;
};

std::string techniqueOf(const Settings& settings) {
    constexpr std::array names{"live probes", "baked probes", "the path tracer", "nothing"};
    const bool gathers = settings.renderer.resolve.gather && settings.gi <= Gi::Prt;
    return names.at(static_cast<size_t>(settings.gi)) + std::string(gathers ? " and a gather" : "");
}

void printSummary(const Json& report) {
    for (const Json& view : report["views"]) {
        fmt::print("{} {}: error {:.1f}%, energy {:.3f}\n", view["passes"].get<bool>() ? "ok  " : "FAIL",
                   printable(view["name"]), 100 * view["error"].get<double>(), view["energy"].get<double>());
        for (const Json& spot : view["spots"]) {
            fmt::print("     {} {:+.0f}% at {}: try {}\n", spot["kind"].get<std::string>(),
                       100 * spot["error"].get<double>(), tripleText(spot["position"], 4),
                       spot["advice"].get<std::string>());
        }
    }
    fmt::print("The pictures are in {}\n", printable(report["page"]));
}

} // namespace

void check(Settings settings) {
    const std::string page = settings.output.empty() ? "aglow-check.html" : settings.output;
    if (const std::string extension = assets::lowerCaseExtension(page); extension != ".html" && extension != ".htm") {
        throw UsageError("--output " + page + ": the name must end in .html");
    }
    assets::requireWritable(page);

    settings.referenceFrames = settings.referenceFrames != 0 ? settings.referenceFrames : 256;
    settings.fps = 0; // Both images must show one moment.
    HeadlessSession session(std::move(settings), {.outputs = {page}});
    Json views = Json::array();
    std::vector<ViewImages> images;
    double worst = 0;
    {
        const std::vector<assets::ModelCamera> cameras = camerasOf(session);
        Checker checker(session, cameras.size());
        for (const assets::ModelCamera& camera : cameras) {
            views.push_back(checker.checkView(camera));
            worst = std::max(worst, views.back()["error"].get<double>());
        }
        images = std::move(checker.images);
    }
    session.finish();

    const double limit = session.settings.maxError / 100.0;
    const Json report = {{"scene", session.settings.scene},
                         {"technique", techniqueOf(session.settings)},
                         {"device", session.vulkan().deviceInfo().name},
                         {"page", page},
                         {"passes", worst <= limit},
                         {"error", worst},
                         {"max_error", limit},
                         {"views", views}};
    assets::writeFile(page, checkPage(report, images));
    session.settings.json ? printJson(report) : printSummary(report);
    if (std::ranges::any_of(views, [&](const Json& view) { return !view["passes"] && view["noise"] > limit / 2; })) {
        warn("the path tracer's own noise is much of the error: raise --reference-frames");
    }
    if (worst > limit) {
        throw std::runtime_error(fmt::format("the error is {:.1f}%, above --max-error {:g}", 100 * worst, 100 * limit));
    }
}

} // namespace aglow::app
