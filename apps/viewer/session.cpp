#include "viewer/session.h"

#include "assets/files.h"
#include "common/bakes.h"
#include "common/camera_path.h"
#include "common/config.h"
#include "renderer/baking.h"

namespace aglow::app {
namespace {

using namespace std::chrono_literals;
using renderer::Gi;

constexpr auto pollPeriod = 400ms;
constexpr auto bakeTimePerFrame = 100ms;
constexpr auto screenshotTimePerFrame = 200ms;

} // namespace

Session::Session(renderer::VulkanDevice& vulkan, Notices& notices, SettingsDocument document, assets::Model model)
    : vulkan_(vulkan), notices_(notices), document_(std::move(document)) {
    suspendMissingFiles();
    if (!settings().baked.empty()) {
        bake_ = readBake(settings().baked);
    }
    seconds = settings().time;
    isPlaying = !settings().given.contains("time");
    replaceLevel(std::move(model));
    const std::string notice = level_->daylightNotice(settings());
    if (!notice.empty()) {
        notices_.tell(notice);
    }
    // Decide now, from the opening view, even if the decision is needed only later.
    level_->choosesDaylight(settings());
}

// Saved settings may name a sky or a bake that is gone. That must not keep the level from opening.
void Session::suspendMissingFiles() {
    document_.suspendOptions([&](const Request::Option& option) {
        const bool isFile = option.setting->name == "baked" ||
                            (option.setting->name == "sky" && std::holds_alternative<std::string>(settings().sky));
        return isFile && !option.isTyped && !notices_.attempt([&] { assets::requireReadable(option.text); });
    });
}

void Session::replaceLevel(assets::Model model) {
    for (const std::string& warning : model.warnings) {
        notices_.tell(warning, true);
    }
    for (const std::string& notice : model.notices) {
        notices_.tell(notice);
    }
    watcher_.watch(model.files);
    Settings framed = settings();
    if (!frameSize()) { // The panel takes a part of the window.
        framed.size.x = std::min(framed.size.x, framed.size.y * 5 / 4);
    }
    auto level = std::make_unique<Level>(vulkan_.context(), std::move(model), framed);
    if (level_) {
        level->keepDaylightOf(*level_);
    }
    level->update(settings(), seconds);
    splitView_ = std::make_unique<SplitView>(level->scene(), settings(), bake_);
    baker_.reset();
    level_ = std::move(level);
    lastPoll_ = {};
    for (const std::string& warning : level_->objects().warningsAbout(settings().edits)) {
        notices_.tell(warning, true);
    }
}

void Session::restartLighting() {
    splitView_ = std::make_unique<SplitView>(level_->scene(), settings(), bake_);
}

void Session::change(const std::function<void(Request&)>& edit) {
    finishScreenshot();
    const Request before = document_.request();
    const bool applied = notices_.attempt([&] {
        Settings old = settings();
        Request request = before;
        edit(request);
        document_.replace(std::move(request));
        applyChanges(std::move(old));
    });
    if (!applied) {
        document_.replace(before);
    }
}

void Session::changeKeepingView(const std::function<void(Request&)>& edit) {
    change([&](Request& request) {
        edit(request);
        // The settings are still those from before the edit.
        const std::optional<assets::ModelCamera> camera = level_->camera(settings());
        if (camera && settings().edits.cameras.contains(camera->name)) {
            stopPathPreview();
            request.setViewpoint(viewpoint());
        }
    });
}

void Session::applyChanges(Settings before) {
    (void)level_->camera(settings()); // This throws if the settings name a camera that the scene lacks.
    level_->update(settings(), seconds);
    if (settings().time != before.time) {
        seconds = settings().time;
    }
    if (settings().baked != before.baked && !settings().baked.empty()) {
        Bake other = readBake(settings().baked);
        if (!isBakeSaved_) {
            saveBake(document_.stem());
        }
        bake_ = std::move(other);
    }
    const Invalidates invalidated = invalidatedBetween(std::move(before), settings());
    if (invalidated == Invalidates::Renderers) {
        splitView_->dropRenderers();
    }
    if (invalidated >= Invalidates::Lighting) {
        restartLighting();
    }
    splitView_->choose(settings(), bake_);
    if (invalidated == Invalidates::Model) {
        reload();
    }
}

void Session::set(std::string_view name, std::string text) {
    change([&](Request& request) { request.set(name, std::move(text)); });
}

bool Session::allows(std::string_view name, std::string text) const {
    Request request = document_.request();
    request.set(name, std::move(text));
    try {
        (void)document_.settingsFor(request);
        return true;
    } catch (const UsageError&) {
        return false;
    }
}

void Session::showTechnique(const std::string& gi) {
    const bool keepsRest = allows("gi", gi);
    change([&](Request& request) {
        request.set("gi", gi);
        if (!keepsRest) {
            request.reset("aov");
            request.reset("lookup");
        }
    });
}

void Session::undo() {
    if (const std::optional<Request> earlier = document_.popUndoStep()) {
        changeKeepingView([&](Request& request) { request = *earlier; });
    }
}

bool Session::openDroppedFile(const std::filesystem::path& file) {
    const std::string extension = assets::lowerCaseExtension(file);
    if (extension == ".toml") {
        change([&](Request& request) {
            if (file.string().ends_with(
                    SettingsDocument::recoverySuffix)) { // It holds all, so what it lacks had been taken away.
                request.edits = {};
                std::erase_if(request.options, [](const Request::Option& option) { return !option.isTyped; });
            }
            readConfig(file, request);
        });
    } else if (extension == ".hdr" || extension == ".exr") {
        set("sky", file.string());
    } else if (isBake(file.string())) {
        set("baked", file.string());
        if (settings().baked == file.string()) {
            showTechnique("prt");
        }
    } else {
        return false;
    }
    return true;
}

void Session::reload() {
    reloadsAgain_ = isReloading();
    if (!reloadsAgain_) {
        reloading_ = std::async(std::launch::async, assets::loadModel, settings().scene, settings().load);
    }
}

void Session::pollFiles() {
    if (isReloading() && reloading_.wait_for(0s) == std::future_status::ready) {
        if (notices_.attempt([&] { replaceLevel(reloading_.get()); })) {
            notices_.tell("reloaded " + settings().scene);
        }
        if (reloadsAgain_) {
            reload();
        }
    }
    if (Clock::now() - lastPoll_ < pollPeriod) {
        return;
    }
    lastPoll_ = Clock::now();
    if (watcher_.hasChanged()) {
        reload();
    }
    const bool isStale = bake_ && !bake_->index.isOf(level_->scene());
    if (!std::exchange(isBakeStale_, isStale) && isStale) {
        notices_.tell("the bake is stale: the scene's shapes have changed", true);
    }
}

bool Session::wantsBake() const {
    return !bake_ && (settings().gi == Gi::Prt || settings().wipe == Gi::Prt);
}

void Session::startBake() {
    bakeProgress_ = 0;
    if (!notices_.attempt([&] { baker_ = orThrow(Baker::create(level_->scene(), settings().bake)); })) {
        cancelBake();
    }
}

void Session::cancelBake() {
    baker_.reset();
    if (wantsBake() && settings().gi == Gi::Prt) {
        showTechnique("ddgi");
    }
    if (wantsBake()) {
        set("wipe", "off");
    }
}

void Session::stepBake() {
    BakeProgress progress;
    for (const auto start = Clock::now(); !progress.finished && Clock::now() - start < bakeTimePerFrame;) {
        progress = renderer::runBakeStep(vulkan_, level_->scene(), *baker_);
        bakeProgress_ = progress.share;
    }
    if (progress.finished) {
        bake_ = orThrow(std::exchange(baker_, std::nullopt)->result());
        isBakeSaved_ = isBakeStale_ = false;
        restartLighting();
        if (settings().wipe != Gi::Prt) {
            showTechnique("prt");
        }
        notices_.tell(fmt::format("baked {} probes", bake_->index.statistics().probes));
    }
}

void Session::setViewpoint(const assets::Viewpoint& view) {
    stopPathPreview();
    change([&](Request& request) { request.setViewpoint(view); });
}

void Session::startPathPreview() {
    if (!CameraPath(settings().edits.cameras).exists()) {
        notices_.tell("a camera path needs two bookmarks at different times: K adds one", true);
    } else if (!pathSeconds) {
        pathSeconds = 0;
        wasPlaying_ = std::exchange(isPlaying, true);
    }
}

void Session::stopPathPreview() {
    if (std::exchange(pathSeconds, std::nullopt)) {
        level_->ownViewpoint.reset();
        isPlaying = wasPlaying_;
        seconds = settings().time;
    }
}

// Along the path, the animation starts from --time, as it does for `render --path`.
void Session::play(double realSeconds) {
    const double step = !isPlaying ? 0 : settings().fps > 0 ? 1 / double{settings().fps} : realSeconds;
    const CameraPath path(settings().edits.cameras);
    if (!path.exists()) {
        stopPathPreview();
    }
    adaptation_ = pathSeconds && isPlaying ? adaptationOver(step) : 1;
    if (pathSeconds) {
        pathSeconds = *pathSeconds >= path.seconds() && isPlaying ? 0 : std::min(*pathSeconds + step, path.seconds());
        level_->ownViewpoint = path.viewpointAt(*pathSeconds);
        seconds = settings().time + *pathSeconds;
    } else if (const double length = level_->model().rig.seconds; isPlaying && length > 0) {
        seconds = seconds + step > length ? 0 : seconds + step;
    }
}

void Session::advance(double realSeconds, uvec2 size, uvec2 sizeInWindow) {
    size_ = size;
    sizeInWindow_ = sizeInWindow;
    if (screenshot_) {
        notices_.attempt([&] { stepScreenshot(screenshotTimePerFrame); });
    }
    if (screenshot_) {
        return;
    }
    pollFiles();
    play(realSeconds);
    level_->update(settings(), seconds);
    if (wantsBake() && !baker_) {
        startBake();
    }
    if (baker_ && !notices_.attempt([&] { stepBake(); })) {
        cancelBake();
    }
    splitView_->prepare(vulkan_, settings(), size);
}

void Session::record(VkCommandBuffer commands) {
    if (!screenshot_) {
        splitView_->record(commands, {viewpoint(), settings().aov, settings().exposure, settings().look, adaptation_});
    }
}

const SplitView& Session::splitView() const {
    return screenshot_ && screenshot_->splitView().left() != nullptr ? screenshot_->splitView() : *splitView_;
}

std::optional<uvec2> Session::frameSize() const {
    return document_.request().has("size") ? std::optional(settings().size) : std::nullopt;
}

float Session::exposureStops() {
    const renderer::Renderer* shown = splitView().left();
    return settings().exposure || shown == nullptr ? settings().exposure.value_or(0)
                                                   : shown->exposureStops(vulkan_).value_or(0);
}

} // namespace aglow::app
