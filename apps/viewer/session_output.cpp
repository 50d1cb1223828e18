// What a Session writes: its settings, its bake, its recovery files and its screenshots.
#include "viewer/session.h"

#include "assets/files.h"
#include "common/bakes.h"
#include "common/config.h"
#include "common/image_output.h"
#include "common/outputs.h"
#include "common/values.h"
#include "renderer/capacity.h"

namespace aglow::app {

std::filesystem::path Session::saveBake(const std::filesystem::path& stem) {
    std::filesystem::path path = assets::freshPath(stem, ".bake");
    writeBake(path, *bake_);
    isBakeSaved_ = true;
    notices_.tell("saved " + path.string());
    return path;
}

// Adds what the saved settings need to bring back the current image: a camera that was fitted to the window, the
// daylight decision, and the bake's file. From a bookmark, that decision might be another.
void Session::completeDocument(const std::filesystem::path& stem) {
    Request request = document_.request();
    stopPathPreview();
    if (!level_->camera(settings()) && !(settings().eye && settings().target)) {
        request.setViewpoint(viewpoint());
    }
    const bool hasOtherViews = level_->model().hasOwnLight() && !settings().edits.cameras.empty();
    if (const bool chosen = level_->choosesDaylight(settings());
        !settings().daylight && (hasOtherViews || chosen != level_->needsDaylight(settings()))) {
        request.set("daylight", chosen ? "on" : "off");
    }
    if (!isBakeSaved_) {
        if (!settings().given.contains("gi") && settings().baked.empty()) {
            request.set("gi", "ddgi"); // Otherwise `baked` would imply --gi prt.
        }
        request.set("baked", saveBake(stem).string());
    }
    document_.replace(request);
}

void Session::save() {
    notices_.attempt([&] {
        completeDocument(document_.stem());
        const SettingsDocument::Saved saved = document_.save();
        if (!saved.earlier.empty()) {
            notices_.tell(saved.file.string() + " was changed elsewhere, and that text is in " + saved.earlier.string(),
                          true);
        }
        if (!saved.comeBack.empty()) {
            notices_.tell(fmt::format("another --config file still sets {}", fmt::join(saved.comeBack, ", ")), true);
        }
        notices_.tell("saved " + saved.file.string());
    });
}

void Session::saveRecoveryFiles() {
    const auto saveAs = [&](const std::filesystem::path& stem) {
        completeDocument(stem);
        const std::filesystem::path path = assets::freshPath(stem, SettingsDocument::recoverySuffix);
        writeConfig(path, document_.request());
        notices_.tell("what you had not saved is in " + path.string());
    };
    // The scene's folder may be read-only, and the session is ending, so fall back on the temporary folder.
    if (!isSaved() && !notices_.attempt([&] { saveAs(document_.stem()); })) {
        notices_.attempt([&] { saveAs(std::filesystem::temp_directory_path() / document_.stem().filename()); });
    }
}

void Session::requireSafeOutput(const std::filesystem::path& path) const {
    requireSafeToWrite({&path, 1}, settings(), level_->model());
    requireImagePath(path, settings().look);
}

// A level's config file is read automatically, so a name from it never overwrites a file. Only a name from the command
// line does.
void Session::orderScreenshot() {
    require(!wantsBake(), "there is no bake to show yet");
    std::filesystem::path path = settings().output;
    if (path.empty() || (!settings().outputConfig.empty() && !isImagePath(path))) { // It may name a movie or a page.
        path = assets::freshPath(document_.stem(), "-shot.png");
    } else if (!settings().outputConfig.empty()) {
        path = assets::freshPath(path.parent_path() / path.stem(), path.extension().string());
    }
    requireSafeOutput(path);
    Settings own = settingsOf(document_.request()); // Without the defaults that keep a slow device interactive.
    own.size = renderer::checkedImageSize(frameSize().value_or(sizeInWindow_));
    screenshot_ = std::make_unique<Screenshot>(
        Screenshot::Order{path, std::move(own), viewpoint(), wipeFraction, size_ != sizeInWindow_}, level_->scene(),
        bake_);
}

// A screenshot that fails is dropped.
void Session::stepScreenshot(Clock::duration timeLimit) {
    std::unique_ptr<Screenshot> screenshot = std::move(screenshot_);
    for (const auto start = Clock::now(); !screenshot->isFinished() && Clock::now() - start < timeLimit;) {
        screenshot->renderFrame(vulkan_);
    }
    if (screenshot->isFinished()) {
        notices_.tell(screenshot->write(vulkan_));
    } else {
        screenshot_ = std::move(screenshot);
    }
}

// An animation is paused, so that the settings hold the picture's time.
void Session::startScreenshot() {
    if (!pathSeconds && level_->model().rig.seconds > 0 && std::exchange(isPlaying, false)) {
        set("time", textOf(static_cast<float>(seconds)));
        level_->update(settings(), seconds);
    }
    notices_.attempt([&] { orderScreenshot(); });
}

void Session::finishScreenshot() {
    if (screenshot_) {
        notices_.attempt([&] { stepScreenshot(Clock::duration::max()); });
    }
}

void Session::writeScreenshot() {
    orderScreenshot();
    stepScreenshot(Clock::duration::max());
}

} // namespace aglow::app
