#include "common/request.h"

#include "common/camera_path.h"
#include "common/setting_groups.h"
#include "common/values.h"

namespace aglow::app {
namespace {

// The camera rests for this many frames at each picture of a fly-through, so that TAA and the gather can catch up.
constexpr uint32_t framesPerPathPicture = 8;

Settings withOptions(Settings settings, const Request& request) {
    for (const Request::Option& option : request.options) {
        settings.isViewTyped |= option.isTyped && option.setting->effect.isViewpoint && option.setting->name != "fov";
        option.setting->apply(settings, option.text);
        if (option.setting->name == "output") {
            settings.outputConfig = option.config;
        }
    }
    return settings;
}

// The defaults that the options are applied to. --quality and --baked change them, wherever they are in the list.
Settings defaultsOf(const Request& request) {
    const Settings asked = withOptions({}, request);
    const QualityOptions level = optionsFor(asked.quality);
    Settings settings{.scene = request.scene,
                      .configs = request.configs,
                      .ddgi = level.ddgi,
                      .bake = level.bake,
                      .prt = level.prt,
                      .edits = request.edits};
    settings.renderer.resolve = level.resolve;
    settings.renderer.reflections = level.reflections;
    // --resolution and --lookup apply only without the gather, so giving either turns it off by default.
    settings.renderer.resolve.gather &= !asked.given.contains("resolution") && !asked.given.contains("lookup");
    // Medium quality saves on the probes because of its gather. Without one they are what is seen.
    const bool gathers =
        asked.given.contains("gather") ? asked.renderer.resolve.gather : settings.renderer.resolve.gather;
    if (asked.quality == Quality::Medium && (!gathers || request.command == Sample)) {
        settings.ddgi.rayBudget = DdgiOptions().rayBudget;
        settings.ddgi.batchFrames = 1;
    }
    settings.renderer.resolve.occlusion = asked.ddgi.preset != DdgiPreset::Classic;
    settings.gi = asked.baked.empty() ? settings.gi : renderer::Gi::Prt;
    if (request.command == Bench) {
        settings.size = {1920, 1080};
    }
    return settings;
}

// Fills in the defaults of a fly-through. It has a picture at each end of the path.
void fitToCameraPath(Settings& settings, const Request& request) {
    const CameraPath path(settings.edits.cameras);
    if (!path.exists()) {
        throw UsageError(
            "--path needs a --config that has two [cameras] with different times: the viewer's K key adds one");
    }
    settings.fps = settings.fps > 0 ? settings.fps : CameraPath::defaultFps;
    settings.every = settings.every != 0 ? settings.every : framesPerPathPicture;
    const double frames = (std::ceil(path.seconds() * settings.fps - 1e-3) + 1) * settings.every;
    if (!request.hasTyped("frames")) {
        settings.frames =
            frames <= maxFrames
                ? static_cast<uint32_t>(frames)
                : throw UsageError(fmt::format("--path would take over {} frames: lower --fps or --every", maxFrames));
    }
}

} // namespace

bool Request::has(std::string_view name) const {
    return std::ranges::any_of(options, [&](const Option& option) { return option.setting->name == name; });
}

bool Request::hasTyped(std::string_view name) const {
    return std::ranges::any_of(options,
                               [&](const Option& option) { return option.isTyped && option.setting->name == name; });
}

void Request::addTyped(const std::vector<Option>& typed) {
    options.insert(options.end(), typed.begin(), typed.end());
    if (hasTyped("camera")) {
        std::erase_if(
            options, [](const Option& option) { return option.setting->effect.isViewpoint && !option.config.empty(); });
    }
}

void Request::set(std::string_view name, std::string text) {
    reset(name);
    options.push_back({&settingNamed(name), std::move(text)});
}

void Request::setViewpoint(const assets::Viewpoint& view) {
    reset("camera");
    set("eye", textOf(view.eye));
    set("target", textOf(view.target));
    set("fov", textOf(static_cast<float>(view.fovDegrees)));
}

void Request::reset(std::string_view name) {
    std::erase_if(options, [&](const Option& option) { return option.setting->name == name; });
}

Settings settingsOf(const Request& request) {
    Settings settings = withOptions(defaultsOf(request), request);
    if (request.command != Info && request.command != Sample && settings.eye && settings.eye == settings.target) {
        throw UsageError("--eye and --target are the same point");
    }
    if (!renderer::canShow(settings.gi, settings.aov)) {
        throw UsageError(renderer::canShow(renderer::Gi::Ddgi, settings.aov) ? "this --aov needs --gi ddgi"
                                                                             : "this --aov needs --gi prt");
    }
    if (settings.renderer.resolve.lookup == Lookup::Exact && settings.gi != renderer::Gi::Prt) {
        throw UsageError("--lookup exact needs --gi prt");
    }
    if (request.command == Render && settings.playsPath) {
        fitToCameraPath(settings, request);
    }
    const BakeOptions& baking = settings.bake;
    if (!std::ranges::is_sorted(
            std::array{baking.finestLayer, baking.gapLayer, baking.surfaceLayer, baking.coarsestLayer})) {
        throw UsageError("--finest-layer, --gap-layer, --surface-layer and --coarsest-layer must be non-decreasing");
    }
    if (baking.raysPerProbe % 64 != 0) {
        throw UsageError("--bake-rays must be a multiple of 64");
    }
    return settings;
}

std::string whyUnused(const Setting& option, const Settings& settings, Command command) {
    const auto shows = [&](renderer::Gi gi) { return settings.gi == gi || (command == View && settings.wipe == gi); };
    const bool canBake = command == Baking || command == View;
    const bool usesPrt = command == Baking || shows(renderer::Gi::Prt);
    const char* needsPrt = usesPrt ? "" : "without --gi prt";
    const char* needsBaker =
        !canBake && usesPrt && !settings.baked.empty() ? "with --baked: give it to aglow bake" : "";
    switch (option.effect.usedBy) {
    case UsedBy::Any:
        break;
    case UsedBy::Lookup:
        return settings.renderer.resolve.gather ? "without --gather off" : "";
    case UsedBy::ProbePlacement:
        return needsBaker;
    case UsedBy::Ddgi:
        return shows(renderer::Gi::Ddgi) ? "" : "without --gi ddgi";
    case UsedBy::Baker:
        return canBake || usesPrt ? needsBaker : needsPrt;
    case UsedBy::BakeLoader:
        return canBake ? "" : needsPrt;
    case UsedBy::Relighting:
        return needsPrt;
    }
    return "";
}

} // namespace aglow::app
