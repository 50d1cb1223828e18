#include "viewer/view.h"

#include "common/image_output.h"
#include "common/validation.h"
#include "viewer/editor_ui.h"
#include "viewer/floating_windows.h"
#include "viewer/overlay.h"

#include <csignal>

namespace aglow::app {
namespace {

using namespace std::chrono_literals;

volatile std::sig_atomic_t wasInterrupted = 0;

// Ctrl+C in the terminal quits as the window's own button does. A second one ends the program at once.
extern "C" void interrupt(int number) {
    wasInterrupted = 1;
    (void)std::signal(number, SIG_DFL);
}

// On a CPU device, these defaults keep the viewer at several frames a second. So few probes let daylight into
// the rooms of a large scene, which the gather keeps out.
std::vector<Request::Option> defaultsFor(bool isCpuDevice) {
    Request request;
    if (isCpuDevice) {
        request.set("quality", "low");
        request.set("gather", "on");
        request.set("gather-rays", "10000");
        request.set("max-probes", "3000");
        request.set("ray-budget", "16384");
        request.set("shadow-map-size", "256");
        request.set("bake-rays", "512");
        request.set("relight-budget", "512");
    }
    return request.options;
}

std::string namesIn(const Session& session, const assets::Model& model) {
    std::string names = session.settings().scene;
    const auto add = [&](const auto& parts) {
        std::ranges::for_each(parts, [&](const auto& part) { names += part.name; });
    };
    add(model.instances);
    add(model.materials);
    add(model.lights);
    add(model.cameras);
    return names;
}

std::string namesOfAdded(const Edits& edits) {
    std::string names;
    const auto add = [&](const auto& entry) { names += entry.first; };
    std::ranges::for_each(edits.lamps, add);
    std::ranges::for_each(edits.cameras, add);
    return names;
}

class Viewer {
public:
    Viewer(Window& window, renderer::VulkanDevice& vulkan, Request request)
        : window_(window), vulkan_(vulkan), isCpuDevice_(vulkan.deviceInfo().kind == "CPU"), swapchain_(window, vulkan),
          ui_(isCpuDevice_), initialRequest_(std::move(request)) {
        if (!initialRequest_.scene.empty()) {
            open(initialRequest_);
            finishOpening();
        }
        if (isCpuDevice_) {
            notices_.tell("there is no GPU, so the picture is coarse and the quality low");
        }
    }

    void run(std::optional<uint32_t> frames) {
        if (session_ && !session_->settings().output.empty() && session_->settings().outputConfig.empty()) {
            session_->requireSafeOutput(session_->settings().output);
        }
        bool showedAllFrames = false;
        try {
            showedAllFrames = show(frames);
        } catch (...) {
            saveRecoveryFiles();
            throw;
        }
        // An unattended --frames run writes no recovery files. It may be repeated, and would leave another bake behind
        // each time.
        if (!showedAllFrames || (session_ && !session_->document().isSaved())) {
            saveRecoveryFiles();
        }
        if (session_ && wasInterrupted == 0) {
            session_->finishScreenshot();
        }
        if (frames && session_ && !session_->settings().output.empty() && wasInterrupted == 0) {
            session_->writeScreenshot();
        }
    }

private:
    // Returns whether it showed all of `frames`.
    bool show(std::optional<uint32_t> frames) {
        glfwShowWindow(window_.handle());
        uint32_t shown = 0;
        while (glfwWindowShouldClose(window_.handle()) == 0 && wasInterrupted == 0 && shown != frames) {
            const Events events = window_.poll();
            handleEvents(events);
            shown += window_.pixels().x != 0 && frame(events) && !isBusy() ? 1 : 0;
        }
        return shown == frames;
    }

    void saveRecoveryFiles() {
        if (session_) {
            session_->saveRecoveryFiles();
        }
    }

    void open(const Request& request) {
        SettingsDocument document(request, defaultsFor(isCpuDevice_));
        loading_ = std::async(std::launch::async, assets::loadModel, request.scene, document.settings().load);
        next_ = std::move(document);
    }

    void finishOpening() {
        SettingsDocument document = *std::exchange(next_, std::nullopt);
        auto opened = std::make_unique<Session>(vulkan_, notices_, std::move(document), loading_.get());
        if (const std::unique_ptr<Session> last = std::exchange(session_, std::move(opened))) {
            last->saveRecoveryFiles();
            last->finishScreenshot();
        }
        const std::string name = std::filesystem::path(session_->settings().scene).filename().string();
        const std::string title =
            fmt::format("{}, {} triangles - Aglow", name, fmt::group_digits(session_->level().model().triangleCount()));
        glfwSetWindowTitle(window_.handle(), printable(title).c_str());
    }

    // A dropped file that is not a config file, a sky or a bake is opened as a new scene, on the same device.
    void drop(const std::filesystem::path& file) {
        if (!session_ || !session_->openDroppedFile(file)) {
            Request request = session_ ? Request{View} : initialRequest_;
            request.scene = file.string();
            notices_.attempt([&] { open(request); });
        }
    }

    void handleEvents(const Events& events) {
        std::ranges::for_each(events.dropped, [&](const std::filesystem::path& file) { drop(file); });
        if (next_ && loading_.wait_for(0s) == std::future_status::ready) {
            notices_.attempt([&] { finishOpening(); });
        }
        for (const Events::Press& press : events.presses) {
            if (press.letter == 'q' && (press.modifiers & (GLFW_MOD_CONTROL | GLFW_MOD_SUPER)) != 0) {
                glfwSetWindowShouldClose(window_.handle(), GLFW_TRUE);
            }
        }
    }

    // Rebuilds the fonts if new names need new glyphs. The model's names change only together with the session or with
    // a new notice, so it looks no further while those are the same.
    void fitFonts() {
        const std::string added = session_ ? namesOfAdded(session_->settings().edits) : "";
        const auto state = std::tuple(static_cast<const void*>(session_.get()), notices_.all().size(), added);
        if (overlay_ && std::exchange(fontsCheckedFor_, state) == state) {
            return;
        }
        std::string names = session_ ? namesIn(*session_, session_->level().model()) + added : "";
        std::ranges::for_each(notices_.all(), [&](const Notices::Notice& notice) { names += notice.text; });
        if (!overlay_ || !overlay_->hasGlyphsFor(names)) {
            overlay_.emplace(window_, vulkan_, swapchain_.renderPass(), names);
        }
    }

    bool frame(const Events& events) {
        fitFonts();
        overlay_->begin(events);
        const ImGuiIO& io = ImGui::GetIO();
        const Layout layout = session_ ? ui_.show(*session_, events) : Layout(io.DisplaySize);
        if (next_ || !session_) {
            showWelcome(layout.area, next_ ? "Opening " + next_->request().scene + "…"
                                           : "Drop a .glb, .gltf, .fbx, .obj or .ply file here");
        }
        if (!ui_.showsHelp()) {
            showNotices(notices_, layout.area);
        }
        Overlay::end();

        const uvec2 corner = layout.corner * vec2(io.DisplayFramebufferScale);
        const uvec2 pixels = glm::max(glm::round(layout.size * vec2(io.DisplayFramebufferScale)), 1.0F);
        if (session_) {
            session_->advance(io.DeltaTime, ui_.dynamicResolution.sizeFor(pixels), pixels);
        }
        return swapchain_.frame([&](VkCommandBuffer commands) { paint(commands, corner, pixels); }, Overlay::record);
    }

    void paint(VkCommandBuffer commands, uvec2 corner, uvec2 pixels) {
        if (!session_) {
            return;
        }
        ui_.graph.add(vulkan_.context().passTimes());
        if (ui_.dynamicResolution.isOn && !isBusy()) {
            ui_.dynamicResolution.add(ui_.graph.pixelMilliseconds());
        }
        session_->record(commands);
        const SplitView& shown = session_->splitView();
        const auto blit = [&](const renderer::Renderer* side, float fraction) {
            if (side != nullptr) {
                swapchain_.blit(commands, side->displayImage(), side->size(), corner, pixels, shown.columnAt(fraction));
            }
        };
        blit(shown.left(), 0);
        blit(shown.right(), session_->wipeFraction);
    }

    bool isBusy() const { return session_ && (session_->bakeProgress() || session_->screenshotProgress()); }

    Window& window_;
    renderer::VulkanDevice& vulkan_;
    bool isCpuDevice_;
    Swapchain swapchain_;
    std::optional<Overlay> overlay_;
    std::tuple<const void*, size_t, std::string> fontsCheckedFor_;
    Notices notices_;
    EditorUi ui_;
    Request initialRequest_;
    std::unique_ptr<Session> session_;
    std::optional<SettingsDocument> next_;
    std::future<assets::Model> loading_;
};

} // namespace

void view(Request request) {
    const Settings settings = settingsOf(request);
    if (request.hasTyped("output")) {
        requireImagePath(settings.output, settings.look);
    }
    const bool isTimed = request.hasTyped("frames");
    // A size on the command line is the window's. One in a config file is that of its pictures, which may be posters.
    const uvec2 windowSize = request.hasTyped("size") ? settings.size : glm::min(settings.size, Settings().size);
    std::erase_if(request.options,
                  [](const Request::Option& option) { return option.isTyped && option.setting->name == "size"; });
    for (const int number : {SIGINT, SIGTERM}) {
        (void)std::signal(number, interrupt);
    }
    Window window(windowSize);
    Validation validation;
    {
        renderer::VulkanDevice vulkan(Window::presenting(validation.vulkanOptions(settings, true)));
        Viewer(window, vulkan, std::move(request)).run(isTimed ? std::optional(settings.frames) : std::nullopt);
    }
    validation.requireNoMessages();
}

} // namespace aglow::app
