#include "resolve/gather/gather.h"

#include "resolve/shaders.h"

namespace aglow::resolve {
namespace {

using denoise::Denoiser;

uint32_t dividedUp(uint32_t count, uint32_t divisor) {
    return (count + divisor - 1) / divisor;
}

uint32_t maxPathsFor(uint32_t maxRays) {
    return std::clamp(static_cast<uint32_t>(PATHS_PER_RAY * static_cast<float>(maxRays)), MIN_PATHS, MAX_PATHS);
}

// How a frame spends its rays.
struct Budget {
    uint32_t minRate = 0; // Of each quad's four texels, so many are sampled even where the history is long.
    uint32_t raysPerTexel = 0;
    uint32_t paths = 0;
};

Budget budgetFor(uvec2 texels, uint32_t maxRays) {
    const uint32_t quads = dividedUp(texels.x, 2) * dividedUp(texels.y, 2);
    const float raysPerQuad = SETTLED_RAY_FRACTION * static_cast<float>(maxRays) / static_cast<float>(quads);
    const auto minRate = static_cast<uint32_t>(std::clamp<float>(raysPerQuad, 1, denoise::MAX_RATE));
    // Every path needs a sample whose hit can start it, so their numbers are in a whole ratio.
    const uint32_t maxPaths = maxPathsFor(maxRays);
    return {.minRate = minRate,
            .raysPerTexel = static_cast<uint32_t>(std::clamp<float>(raysPerQuad / 4, 1, MAX_RAYS_PER_TEXEL)),
            .paths =
                quads > maxPaths ? quads / dividedUp(quads, maxPaths) : quads * std::min(maxPaths / quads, minRate)};
}

} // namespace

Gather::Gather(gpu::Recorder& recorder, const scene::SceneView& scene, uint32_t maxRays)
    : maxRays_(maxRays), changeCursor_(scene.changes().newest()), cache_(recorder, scene, maxPathsFor(maxRays)),
      denoiser_(recorder.device(), {}) {}

// The largest change of the indirect light since the last frame, as Denoiser::Frame has it.
std::optional<float> Gather::changeOf(const scene::SceneView& scene) {
    std::optional<float> largest;
    scene.changes().forEachSince(changeCursor_, [&](const scene::Change& change) {
        if (scene::affectsIndirectLight(change)) {
            largest = std::max(largest.value_or(0), scene::distantLightDelta(change).fraction(CHANGE_PER_RADIAN));
        }
    });
    changeCursor_ = scene.changes().newest();
    return largest;
}

void Gather::makeRoomForGuides(gpu::Recorder& recorder, uvec2 tiles) {
    if (const size_t bins = size_t{tiles.x} * tiles.y * GUIDE_BINS; guideSums_.size() < bins * sizeof(vec2)) {
        guideReports_ = gpu::Buffer(recorder.device(), "resolve.guides", bins * denoise::MAX_RATE * sizeof(uint32_t));
        const gpu::Buffer sums(recorder.device(), "resolve.guides", bins * sizeof(vec2));
        recorder.clear(sums);
        guideSums_ = sums;
    }
}

void Gather::record(gpu::Recorder& recorder, const scene::SceneView& scene, Target target, const ResolveFrame& frame) {
    const Budget budget = budgetFor(Denoiser::texelCount(target.screen), maxRays_);
    target.screen.constants.frame = ++frameCount_;
    target.screen.constants.repeats = budget.raysPerTexel;

    Denoiser::Frame denoising = Denoiser::frameOf(frame);
    denoising.minRate = budget.minRate;
    denoising.change = changeOf(scene);
    denoiser_.begin(recorder, target.screen, denoising);
    cache_.begin(recorder, scene, budget.paths, frame.isCut);
    const uvec2 tiles = Denoiser::tileCount(target.screen);
    makeRoomForGuides(recorder, tiles);

    const uvec2 groups = tiles * uvec2(denoise::MAX_RATE, 1);
    const uint32_t pathRows = dividedUp(budget.paths, groups.x * cache::PATH_GROUP_SIZE);
    gpu::Pass rays = target.pass(recorder, shaders::gather);
    denoiser_.bind(cache_.bindForTraining(rays))
        .reads(guideSums_)
        .writes(guideReports_)
        .runGroups(groups.x, pathRows + groups.y);

    recorder.pass(shaders::learn).reads(guideReports_).writes(guideSums_).runGroups(tiles.x, tiles.y);
    cache_.end(recorder);
    denoiser_.end(recorder, target.screen);
    target.outputPass(recorder, shaders::compose).reads(denoiser_.result()).run(target.size().x, target.size().y);
}

} // namespace aglow::resolve
