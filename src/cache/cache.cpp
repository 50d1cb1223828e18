#include "cache/cache.h"

#include "cache/shaders.h"

#include <bit>

namespace aglow::cache {
namespace {

constexpr uint32_t slotsPerPath = 4;
constexpr uint32_t minSlots = 1U << 14U;
constexpr float maxLifetime = 1 << 24;

bool fitsFloats(const dvec3& point) {
    return dvec3(vec3(point)) == point;
}

} // namespace

Cache::Cache(gpu::Recorder& recorder, const scene::SceneView& scene, uint32_t maxPaths)
    : changeCursor_(scene.changes().newest()), origin_(scene.origin()) {
    const uint32_t slots = maxPaths != 0 ? std::max(std::bit_ceil(slotsPerPath * maxPaths), minSlots) : 0;
    keys_ =
        recorder.clearedBuffer("cache.cells", sizeof(CacheConstants) + sizeof(CacheState) + slots * sizeof(uint32_t));
    cells_ = recorder.clearedBuffer("cache.cells", slots * sizeof(CacheCell));
    training_ = recorder.clearedBuffer("cache.cells", slots * sizeof(CellTraining));
    points_ = recorder.clearedBuffer("cache.paths", maxPaths * sizeof(CachePoint));
    seeds_ = recorder.clearedBuffer("cache.paths", maxPaths * sizeof(CachePoint));
    steps_ = recorder.clearedBuffer("cache.paths", maxPaths * sizeof(PathStep));
    samples_ = recorder.clearedBuffer("cache.paths", maxPaths * sizeof(CacheSample));
    constants_.bucketMask = slots / BUCKET_SIZE - 1;
    limitHistory(1);
}

gpu::SpecConstants Cache::shadingConstantsOf(const scene::SceneView& scene) {
    return gpu::specConstant(SPEC_NEXT_EVENT, scene.needsNextEventEstimation());
}

void Cache::listPipelines(gpu::PipelineList& pipelines, const scene::SceneView& scene,
                          const gpu::SpecConstants& shared) {
    pipelines.add(
        {&shaders::scout, &shaders::paths, &shaders::survey, &shaders::bid, &shaders::deposit, &shaders::blend},
        shared | shadingConstantsOf(scene));
}

void Cache::limitHistory(float changedFraction) {
    constants_.maxAge = std::min(
        constants_.maxAge, glm::mix(CHANGING_AGE, -PENDING_BOUNCES_AFTER_CHANGE * AGE_PER_FRAME, changedFraction));
    lifetime_ = std::min(lifetime_, CHANGING_LIFETIME * (1 - changedFraction));
}

// Any change keeps the history short, wherever it is. That is enough to follow a lamp or a door, and the reader
// averages the noise away over many cells. A change of the sun or the sky is known to reach all cells, and shortens it
// further.
void Cache::followChanges(const scene::SceneView& scene) {
    constants_.maxAge = std::min(constants_.maxAge + AGE_PER_FRAME, STILL_AGE);
    lifetime_ = std::min(lifetime_ + LIFETIME_PER_FRAME, maxLifetime);
    if (const std::optional<float> changed = scene::indirectChangeSince(scene.changes(), changeCursor_)) {
        limitHistory(std::min(*changed, 1.0F));
    }
}

void Cache::begin(gpu::Recorder& recorder, const scene::SceneView& scene, uint32_t pathCount, bool isCut) {
    followChanges(scene);
    if (std::exchange(isMidFrame_, true)) { // The last frame failed, and may have left bids that nobody would clear.
        recorder.clear(keys_);
        recorder.clear(cells_);
        recorder.clear(training_);
    }
    const bool originMoved = origin_ != scene.origin();
    if (isCut || (originMoved && !(fitsFloats(origin_) && fitsFloats(scene.origin())))) {
        limitHistory(1);
        viewer_.reset();
        constants_.frame += static_cast<uint32_t>(MIN_LIFETIME); // So that even the last frame's cells expire.
    }
    if (isCut || originMoved) {
        recorder.clear(points_);
        recorder.clear(seeds_);
        origin_ = scene.origin();
    }
    shadingConstants_ = shadingConstantsOf(scene);
    constants_.origin = origin_;
    constants_.frame += 1;
    constants_.pathCount = pathCount;
    constants_.lifetime = static_cast<uint32_t>(std::max(lifetime_, MIN_LIFETIME));
    recorder.uploadValue(keys_, constants_);
}

void Cache::followViewer(gpu::Recorder& recorder, const scene::SceneView& scene, const dvec3& viewer, double minStep) {
    viewer_ = viewer_.value_or(viewer);
    const ViewerStep step{.from = *viewer_ - scene.origin(), .to = viewer - scene.origin()};
    if (glm::distance(step.from, step.to) > minStep) {
        recorder.pass(shaders::scout)
            .uses(scene.bindings())
            .writes(keys_, points_, seeds_)
            .constants(step)
            .runGroups(1);
        viewer_ = viewer;
    }
}

gpu::Pass& Cache::bindForReading(gpu::Pass& pass) {
    return pass.reads(keys_, cells_).writes(seeds_);
}

void Cache::tracePaths(gpu::Recorder& recorder, const gpu::SharedSet& scene, const gpu::SharedSet& probes) {
    const auto pass = [&](const gpu::Shader& shader) {
        gpu::Pass begun = recorder.pass(shader);
        begun.uses(scene).specialise(shadingConstants_).reads(keys_, cells_, points_);
        return begun;
    };
    pass(shaders::paths).uses(probes).writes(steps_).run(constants_.pathCount);
    pass(shaders::survey).reads(training_).writes(samples_).run(constants_.pathCount);
}

void Cache::bid(gpu::Recorder& recorder) {
    recorder.pass(shaders::bid)
        .reads(steps_)
        .writes(samples_, training_)
        .constants(constants_)
        .run(constants_.pathCount);
}

void Cache::deposit(gpu::Recorder& recorder) {
    recorder.pass(shaders::deposit).reads(training_).writes(samples_).constants(constants_).run(constants_.pathCount);
}

void Cache::blend(gpu::Recorder& recorder) {
    recorder.pass(shaders::blend)
        .writes(keys_, cells_, training_, points_, seeds_)
        .reads(samples_, steps_)
        .constants(constants_)
        .run(constants_.pathCount);
    isMidFrame_ = false;
}

} // namespace aglow::cache
