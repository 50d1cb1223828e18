#include "assets/files.h"
#include "assets/movie.h"
#include "cli/commands.h"
#include "cli/headless_session.h"
#include "cli/progress.h"
#include "common/camera_path.h"
#include "common/image_output.h"

#include <fmt/format.h>

namespace aglow::app {
namespace {

// The last run of # in a file's name, or a %04d, is where a sequence's numbers go.
std::optional<std::filesystem::path> numbered(std::filesystem::path path, uint32_t number) {
    std::string name = path.filename().string();
    size_t first = name.rfind("%0");
    size_t length = 4;
    int digits = 0;
    if (first != std::string::npos && name.find_first_not_of("123456789", first + 2) == first + 3 &&
        name[first + 3] == 'd') {
        digits = name[first + 2] - '0';
    } else if (const size_t last = name.rfind('#'); last != std::string::npos) {
        first = name.find_last_not_of('#', last) + 1;
        length = last + 1 - first;
        digits = static_cast<int>(length);
    } else {
        return std::nullopt;
    }
    return path.replace_filename(name.replace(first, length, fmt::format("{:0{}}", number, digits)));
}

// Where the pictures of a run go: into one file, into a numbered sequence, or into a movie.
class PictureWriter {
public:
    // Throws before the first frame if they cannot be written.
    explicit PictureWriter(const Settings& settings) : output_(settings.output) {
        if (output_.empty()) {
            throw UsageError("render needs -o FILE, the picture to write");
        }
        if (assets::lowerCaseExtension(output_) == ".webp") {
            if (settings.fps == 0) {
                throw UsageError("a .webp is a movie, so it needs --path or --fps; a still is a .png, .exr or .pfm");
            }
            assets::requireWritable(output_);
            movie_.emplace(settings.size, settings.fps);
            return;
        }
        requireImagePath(output_, settings.look);
        isNumbered_ = numbered(output_, 1) && (settings.fps > 0 || settings.every != 0);
        if (settings.playsPath && !isNumbered_) {
            throw UsageError(
                "--path makes many pictures: give -o a movie such as fly.webp, or a name such as fly-####.png");
        }
        if (!isNumbered_ && (settings.every != 0 || settings.output.find("##") != std::string::npos)) {
            warn("only the last frame is written: a sequence needs #### in its name, and --fps or --every");
        }
    }

    bool isSequence() const { return isNumbered_ || movie_; }
    bool isToneMapped() const { return movie_ || assets::lowerCaseExtension(output_) == ".png"; }

    std::vector<std::filesystem::path> filesReplacedBy(uint32_t pictures) const {
        std::vector<std::filesystem::path> replaced;
        for (uint32_t number = 1; number <= (isNumbered_ ? pictures : 1); ++number) {
            if (std::filesystem::exists(pathOf(number))) {
                replaced.push_back(pathOf(number));
            }
        }
        return replaced;
    }

    void add(renderer::VulkanDevice& vulkan, const renderer::Renderer& renderer) {
        movie_ ? movie_->add(renderer.downloadDisplayImage(vulkan)) : writeImage(pathOf(++pictures_), vulkan, renderer);
    }

    void finish() {
        if (movie_) {
            movie_->write(output_);
        }
    }

private:
    std::filesystem::path pathOf(uint32_t number) const {
        return isNumbered_ ? numbered(output_, number).value_or(output_) : output_;
    }

    std::filesystem::path output_;
    bool isNumbered_ = false;
    std::optional<assets::Movie> movie_;
    uint32_t pictures_ = 0;
};

// Unless the camera flies, all pictures of a sequence use the first one's automatic exposure.
void noteExposure(HeadlessSession& session, const renderer::Renderer& renderer, std::vector<float>& metered) {
    if (const auto stops = session.settings.exposure ? std::nullopt : renderer.exposureStops(session.vulkan())) {
        metered.push_back(*stops);
        session.settings.exposure = session.settings.playsPath ? std::nullopt : stops;
    }
}

// For a picture in which the meter found no light. It reads only some pixels, so this checks all.
void warnIfBlack(HeadlessSession& session, const renderer::Renderer& renderer) {
    if (session.settings.aov == renderer::Aov::Color &&
        std::ranges::max(renderer.downloadLinearImage(session.vulkan()).pixels) == 0) {
        warn("the picture is black: no light reaches the view. Add a lamp, or let light through a roof or a sky dome "
             "with its `shadow` and `bounce` edits");
    }
}

// `metered` holds each automatic exposure that a picture had.
void tellExposure(std::span<const float> metered) {
    const auto [least, most] = std::ranges::minmax(metered);
    tell(most - least < 0.005F
             ? fmt::format("automatic exposure chose {0:+.2f} stops; --exposure={0:.2f} keeps it", least)
             : fmt::format("automatic exposure went from {:+.2f} to {:+.2f} stops; --exposure holds it still", least,
                           most));
}

} // namespace

void render(Settings settings) {
    PictureWriter writer(settings);
    const uint32_t frames = settings.frames;
    const uint32_t every = writer.isSequence() ? std::max(settings.every, 1U) : frames;
    const std::optional<CameraPath> path =
        settings.playsPath ? std::optional(CameraPath(settings.edits.cameras)) : std::nullopt;

    const HeadlessOptions options{.outputs = writer.filesReplacedBy((frames + every - 1) / every)};
    HeadlessSession session(std::move(settings), options);
    if (writer.isSequence()) {
        session.warmupFrames = session.settings.gi != renderer::Gi::Reference ? session.settings.warmup : 0;
        session.framesPerPose = every;
    }
    renderer::Renderer renderer = session.createRenderer();
    Progress progress(session.warmupFrames + frames);
    std::vector<float> metered;
    for (uint32_t run = 1; run <= session.warmupFrames + frames; ++run) {
        const uint32_t frame = std::max(run, session.warmupFrames) - session.warmupFrames; // From 1, after the warm-up.
        const uint32_t picture = (std::max(frame, 1U) - 1) / every;
        if (path) {
            session.level().ownViewpoint = path->viewpointAt(picture / double{session.settings.fps});
        }
        session.frame([&](VkCommandBuffer commands) {
            renderer::ViewParams view = session.viewParams();
            view.adaptation = path && picture != 0 ? adaptationOver(1 / double{session.settings.fps} / every) : 1;
            renderer.record(commands, view);
        });
        if (frame != 0 && (frame % every == 0 || frame == frames)) {
            writer.add(session.vulkan(), renderer);
            noteExposure(session, renderer, metered);
        }
        progress.show(run);
    }
    session.finish();
    writer.finish();
    progress.clear();
    const bool showsLight =
        session.settings.aov <= renderer::Aov::Irradiance || session.settings.aov == renderer::Aov::Specular;
    if (!metered.empty() && writer.isToneMapped() && showsLight) {
        tellExposure(metered);
    }
    if (metered.empty() && !session.settings.exposure) {
        warnIfBlack(session, renderer);
    }
}

} // namespace aglow::app
