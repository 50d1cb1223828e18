#pragma once

#include "common/level.h"
#include "viewer/file_watcher.h"
#include "viewer/notices.h"
#include "viewer/screenshot.h"
#include "viewer/settings_document.h"

#include <future>

namespace aglow::app {

/// The viewer's state for one open scene. It keeps the scene, the lighting and the bake in step with the user's
/// settings and with the files on disk. It has no window, so tests can drive it.
///
/// The constructor, `advance` and `record` can throw. Any other function, unless it says so, turns a failure into a
/// notice.
class Session {
public:
    Session(renderer::VulkanDevice& vulkan, Notices& notices, SettingsDocument document, assets::Model model);

    // Call these two in each frame, in this order. `size` is the resolution to render at, which may be lower than the
    // picture's in the window.
    void advance(double realSeconds, uvec2 size, uvec2 sizeInWindow);
    void record(VkCommandBuffer commands);

    /// Lets `edit` change the request, and rebuilds whatever that invalidates.
    void change(const std::function<void(Request&)>& edit);
    /// For an edit that may move or remove the bookmark which the camera looks through. The view stays where it is.
    void changeKeepingView(const std::function<void(Request&)>& edit);
    void set(std::string_view name, std::string text);
    /// Whether `set` would accept that value together with the other settings.
    bool allows(std::string_view name, std::string text) const;
    void showTechnique(const std::string& gi); ///< Also resets the options that only the previous technique supports.
    void undo();

    void setViewpoint(const assets::Viewpoint& view); ///< Also ends a preview of the camera path.
    void startPathPreview();
    void stopPathPreview();

    /// Opens a config file, a sky or a bake. Returns false for any other kind of file.
    bool openDroppedFile(const std::filesystem::path& file);

    void startBake();
    void cancelBake();
    /// From 0 to 1, or empty if no bake is running.
    std::optional<float> bakeProgress() const { return baker_ ? std::optional(bakeProgress_) : std::nullopt; }
    const std::optional<Bake>& bake() const { return bake_; }
    bool isBakeStale() const { return isBakeStale_; }

    void save();              ///< Saves the settings, and the bake if it is in no file yet.
    void saveRecoveryFiles(); ///< Writes unsaved work to new files. Call it before the session ends.
    bool isSaved() const { return document_.isSaved() && isBakeSaved_; }

    /// The following calls of `advance` render it, and then write its file. Any change finishes it first.
    void startScreenshot();
    void cancelScreenshot() { screenshot_.reset(); }
    void finishScreenshot();
    std::optional<float> screenshotProgress() const {
        return screenshot_ ? std::optional(screenshot_->progress()) : std::nullopt;
    }
    // These two throw.
    void requireSafeOutput(const std::filesystem::path& path) const;
    void writeScreenshot(); ///< Renders all of one at once.

    const Settings& settings() const { return document_.settings(); }
    SettingsDocument& document() { return document_; }
    Level& level() { return *level_; }
    const SplitView& splitView() const; ///< The screenshot's, once that has a picture.
    renderer::VulkanDevice& vulkan() { return vulkan_; }
    assets::Viewpoint viewpoint() const { return level_->viewpoint(settings()); }
    bool isReloading() const { return reloading_.valid(); }
    std::optional<uvec2> frameSize() const; ///< The size that the user has chosen for pictures, if any.
    float exposureStops(); ///< The given one, or else the one that was metered. It may wait for the GPU.

    double seconds = 0;                ///< The animation's current time.
    std::optional<double> pathSeconds; ///< The time on the camera path, while that is previewed.
    bool isPlaying = false;            ///< The path if it is previewed, or else the animation.
    float wipeFraction = 0.5F;         ///< The fraction of the image that is left of the split line.

private:
    void suspendMissingFiles();
    std::filesystem::path saveBake(const std::filesystem::path& stem);
    void completeDocument(const std::filesystem::path& stem);
    void applyChanges(Settings before);
    void replaceLevel(assets::Model model);
    void restartLighting();
    void reload();
    void pollFiles();
    void stepBake();
    bool wantsBake() const;
    void play(double realSeconds);
    void orderScreenshot();
    void stepScreenshot(Clock::duration timeLimit);

    renderer::VulkanDevice& vulkan_;
    Notices& notices_;
    SettingsDocument document_;
    std::unique_ptr<Level> level_;
    std::optional<Bake> bake_;
    std::optional<Baker> baker_;
    std::unique_ptr<SplitView> splitView_;
    std::unique_ptr<Screenshot> screenshot_;
    uvec2 size_{1}, sizeInWindow_{1};
    float adaptation_ = 1;
    bool wasPlaying_ = false; // Before the path's preview.
    float bakeProgress_ = 0;
    bool isBakeStale_ = false;
    bool isBakeSaved_ = true;
    FileWatcher watcher_;
    Clock::time_point lastPoll_;
    std::future<assets::Model> reloading_;
    bool reloadsAgain_ = false;
};

} // namespace aglow::app
