#include "cli/check/studio.h"

#include "cli/check/tuning.h"
#include "common/bakes.h"
#include "common/text.h"

namespace aglow::app {
namespace {

using renderer::Aov;
using renderer::Gi;

Settings withoutTechnique(Settings settings) {
    settings.gi = Gi::None;
    return settings;
}

// Direct light is the same without them, and much cheaper.
Gi withoutProbes(Gi gi) {
    return gi == Gi::Reference ? gi : Gi::None;
}

// It divides the size and a block's side, so that the blocks of both images cover the same pixels.
uint32_t reductionOf(uvec2 size) {
    uint32_t side = tuning::stillBlockSide;
    while (side > 1 && (size % side != uvec2(0) || size.x / side * (size.y / side) < tuning::referencePixels)) {
        side /= 2;
    }
    return side;
}

std::optional<uint32_t> ifGiven(const Settings& settings, const std::string& name, uint32_t value) {
    return settings.given.contains(name) ? std::optional(value) : std::nullopt;
}

bool saysItIsSettled(renderer::Lighting& lighting, const Settings& settings) {
    if (const Ddgi* ddgi = lighting.ddgi()) {
        // The classic preset's probes never sleep, so only its picture can tell.
        const DdgiStatistics statistics = ddgi->statistics();
        return settings.ddgi.preset == DdgiPreset::Classic ||
               (statistics.settled >= tuning::settledProbes && !statistics.isRefitting);
    }
    return lighting.prt() == nullptr || lighting.prt()->statistics().relitProbes == 0;
}

} // namespace

Studio::Studio(Settings initial, const std::filesystem::path& output)
    : session_(withoutTechnique(initial), {.outputs = {output}}),
      emitterList_(session_.level().scene(), Gi::Reference, {}), reduction_(reductionOf(initial.size)) {
    session_.settings = std::move(initial);
    if (settings().gi == Gi::Prt) {
        bake_ = settings().baked.empty() ? session_.bake() : readBake(settings().baked);
        isBakeStale_ = !bake_->index.isOf(session_.level().scene());
    }
    if (isBakeStale_) {
        warn(settings().baked + " was baked from other geometry than " + settings().scene + "'s: bake it again");
    }
    session_.frame([](VkCommandBuffer) {}); // This decides on daylight for all views, from the one that `render` shows.
}

void Studio::finish() {
    progress_.clear();
    session_.finish();
}

// A jump in time is a change of the scene, which takes some frames to pass. No technique must see it.
void Studio::pose(const Shot& shot) {
    constexpr uint32_t maxFrames = 256;
    renderer::Lighting& plain = session_.lighting();
    for (uint32_t frame = 0, quiet = 0; quiet < 2 && frame < maxFrames; ++frame) {
        session_.level().update(settings(), shot.seconds);
        session_.vulkan().frame([&](VkCommandBuffer commands) { plain.record(commands, shot.viewpoint.eye); });
        quiet = plain.sceneChanged() || plain.sceneView().isMeasuringExtent() ? 0 : quiet + 1;
    }
}

Take Studio::begin(const Settings& settings, Gi gi) {
    Scene& scene = session_.level().scene();
    Take take{.lighting = gi == Gi::Prt ? std::make_unique<renderer::Lighting>(scene, *bake_, settings.prt)
                                        : std::make_unique<renderer::Lighting>(scene, gi, settings.ddgiOptions())};
    // A frame's number seeds its paths. With the same numbers, the reference would be compared with itself.
    constexpr uint32_t skippedFrames = 65536;
    while (gi == Gi::Reference && take.lighting->frame() < skippedFrames) {
        take.lighting->recordTechnique(VK_NULL_HANDLE, {});
    }
    try {
        take.renderer = std::make_unique<renderer::Renderer>(*take.lighting, settings.size, settings.renderer);
    } catch (const Failure& failure) {
        throw std::runtime_error(std::string("--size is too large: ") + failure.what());
    }
    return take;
}

void Studio::renderFrame(renderer::Lighting& lighting, renderer::Renderer& renderer, const Shot& shot, Aov aov) {
    session_.level().update(settings(), shot.seconds);
    session_.vulkan().frame([&](VkCommandBuffer commands) {
        lighting.record(commands, shot.viewpoint.eye);
        renderer.record(commands, {shot.viewpoint, aov});
    });
}

void Studio::hold(renderer::Lighting& lighting, renderer::Renderer& renderer, const Shot& shot, Aov aov,
                  uint32_t frames) {
    progress_.restart(frames, printable(subject) + (lighting.gi() == Gi::Reference ? ": path" : ": frame"));
    for (uint32_t frame = 1; frame <= frames; ++frame) {
        renderFrame(lighting, renderer, shot, aov);
        progress_.show(frame);
    }
}

assets::FloatImage Studio::download(const Take& take) {
    return reduced(take.renderer->downloadLinearImage(session_.vulkan()), reduction_);
}

// Each picture is compared with the one after half as many frames, so that a slow drift shows too.
Settling Studio::settle(Take& take, const Shot& shot, std::optional<uint32_t> exactFrames) {
    const uint32_t tile = (std::max(settings().size.x, settings().size.y) / reduction_ - 1) / tuning::settlingTiles + 1;
    Settling settling;
    const auto runUntil = [&](uint32_t frames) {
        hold(*take.lighting, *take.renderer, shot, Aov::Indirect, frames - std::exchange(settling.frames, frames));
        take.light.indirect = download(take);
        return reduced(take.light.indirect, tile);
    };
    const uint32_t least = take.lighting->gi() == Gi::Reference ? Settings().frames : tuning::minSettlingFrames;
    uint32_t frames = exactFrames.value_or(least);
    if (frames < 2) {
        runUntil(1);
        return settling;
    }
    for (assets::FloatImage before = runUntil(frames / 2);; frames *= 2) {
        assets::FloatImage now = runUntil(frames);
        settling.isSettled =
            saysItIsSettled(*take.lighting, settings()) && differenceOf(before, now) <= tuning::settledChange;
        if (settling.isSettled || exactFrames || frames >= tuning::maxSettlingFrames) {
            return settling;
        }
        before = std::move(now);
    }
}

Take Studio::renderStill(const Settings& settings, const Shot& shot, bool needsSpecular) {
    const auto render = [&](const Take& take, Aov aov, uint32_t frames) {
        hold(*take.lighting, *take.renderer, shot, aov,
             settings.gi == Gi::Reference ? frames : std::min(frames, tuning::historyFrames));
        return download(take);
    };
    pose(shot);
    assets::FloatImage direct = render(begin(settings, withoutProbes(settings.gi)), Aov::Direct, settings.frames);
    Take take = begin(settings, settings.gi);
    take.light.direct = std::move(direct);
    take.settling = settle(take, shot, ifGiven(settings, "frames", settings.frames));
    if (needsSpecular && hasSpecular()) {
        take.light.specular = render(take, Aov::Specular, take.settling.frames);
    }
    return take;
}

Shot Studio::shotOnPath(uint32_t frame) const {
    const double seconds = frame / fps();
    return {CameraPath(settings().edits.cameras).viewpointAt(seconds), settings().time + seconds};
}

// A renderer shows one output, so the path is flown once for each.
Flight Studio::fly(const Settings& settings, std::span<const uint32_t> frames, bool needsSpecular) {
    Flight flight{.moments = std::vector<LightImages>(frames.size())};
    const auto flyWith = [&](Gi gi, Aov aov, assets::FloatImage LightImages::*image) {
        pose(shotOnPath(0));
        Take take = begin(settings, gi);
        if (aov == Aov::Indirect) {
            flight.settling = settle(take, shotOnPath(0), ifGiven(settings, "warmup", settings.warmup));
        } else {
            hold(*take.lighting, *take.renderer, shotOnPath(0), aov,
                 aov == Aov::Direct ? std::min(flight.settling.frames, tuning::historyFrames) : flight.settling.frames);
        }
        progress_.restart(frames.back(), subject + ": frame");
        for (uint32_t frame = 1, kept = 0; kept < frames.size(); ++frame) {
            renderFrame(*take.lighting, *take.renderer, shotOnPath(frame), aov);
            if (frame == frames[kept]) {
                flight.moments[kept++].*image = download(take);
            }
            progress_.show(frame);
        }
    };
    flyWith(settings.gi, Aov::Indirect, &LightImages::indirect);
    if (needsSpecular && hasSpecular()) {
        flyWith(settings.gi, Aov::Specular, &LightImages::specular);
    }
    flyWith(withoutProbes(settings.gi), Aov::Direct, &LightImages::direct);
    return flight;
}

Reference::Reference(Studio& studio, const Shot& shot, uint32_t pathsPerPixel)
    : studio_(studio), shot_(shot), direct_(createTracer()), indirect_(createTracer()), specular_(createTracer()) {
    const uint32_t frames = pathsPerPixel * studio.reduction() * studio.reduction();
    addFrames(frames / 2);
    addFrames(frames - frames / 2);
}

Reference::Tracer Reference::createTracer() {
    return std::make_unique<renderer::Lighting>(studio_.session().level().scene(), Gi::Reference, DdgiOptions());
}

assets::FloatImage Reference::trace(renderer::Lighting& tracer, Aov aov, uint32_t frames) {
    renderer::Renderer renderer(tracer, studio_.settings().size / studio_.reduction());
    studio_.hold(tracer, renderer, shot_, aov, frames);
    return renderer.downloadLinearImage(studio_.session().vulkan());
}

void Reference::addFrames(uint32_t frames) {
    studio_.pose(shot_);
    halfway_ = light_;
    frames_ += frames;
    const float weight = static_cast<float>(frames) / static_cast<float>(frames_);
    const auto add = [&](assets::FloatImage& mean, renderer::Lighting& tracer, Aov aov) {
        assets::FloatImage added = trace(tracer, aov, frames);
        mean = mean.pixels.empty() ? std::move(added) : weightedSum(std::move(added), mean, weight, 1 - weight);
    };
    add(light_.indirect, *indirect_, Aov::Indirect);
    add(light_.direct, *direct_, Aov::Direct);
    if (studio_.hasSpecular()) {
        add(light_.specular, *specular_, Aov::Specular);
    }
}

void Reference::doublePaths() {
    addFrames(frames_);
}

uint32_t Reference::pathsPerPixel() const {
    return frames_ / (studio_.reduction() * studio_.reduction());
}

std::array<assets::ByteImage, 4> Reference::display(const LightImages& ours) {
    // emission = color - direct - indirect, from the same few paths.
    studio_.pose(shot_);
    const uint32_t frames = std::min(frames_, tuning::emissionFrames);
    const assets::FloatImage reflected =
        weightedSum(trace(*createTracer(), Aov::Direct, frames), trace(*createTracer(), Aov::Indirect, frames));
    const Tracer tracer = createTracer();
    renderer::Renderer renderer(*tracer, studio_.settings().size / studio_.reduction());
    studio_.hold(*tracer, renderer, shot_, Aov::Color, frames);
    renderer::VulkanDevice& vulkan = studio_.session().vulkan();
    assets::FloatImage emission = renderer.downloadLinearImage(vulkan);
    std::ranges::transform(emission.pixels, reflected.pixels, emission.pixels.begin(), [](float color, float light) {
        constexpr float rounding = 1e-4F;
        return color - light > rounding * color ? color - light : 0;
    });

    const auto tonemap = [&](const assets::FloatImage& reference, const assets::FloatImage& technique) {
        return renderer.tonemapWithSharedExposure(vulkan, {reference, technique}, studio_.settings().exposure,
                                                  studio_.settings().look);
    };
    const auto picture = tonemap(weightedSum(light_.whole(), emission), weightedSum(ours.whole(), emission));
    const auto indirect = tonemap(light_.indirect, ours.indirect);
    return {picture[1], picture[0], indirect[1], indirect[0]};
}

} // namespace aglow::app
