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
    const auto buffer = [&](const char* name, size_t bytes) {
        gpu::Buffer made(recorder.device(), name, bytes);
        recorder.clear(made);
        return made;
    };
    const uint32_t slots = maxPaths != 0 ? std::max(std::bit_ceil(slotsPerPath * maxPaths), minSlots) : 0;
    keys_ = buffer("cache.cells", sizeof(CacheConstants) + slots * sizeof(uint32_t));
    cells_ = buffer("cache.cells", slots * sizeof(CacheCell));
    training_ = buffer("cache.cells", slots * sizeof(CellTraining));
    paths_ = buffer("cache.paths", maxPaths * sizeof(CachePath));
    constants_.bucketMask = slots / BUCKET_SIZE - 1;
    limitHistory(1);
}

gpu::SpecConstants Cache::listPipelines(gpu::PipelineList& pipelines, const scene::SceneView& scene,
                                        const gpu::SpecConstants& shared, bool advancesPaths) {
    const gpu::SpecConstants training = shared | gpu::specConstant(SPEC_NEXT_EVENT, scene.needsNextEventEstimation());
    pipelines.add({&shaders::deposit, &shaders::blend});
    if (advancesPaths) {
        pipelines.add({&shaders::paths}, training);
    }
    return training;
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
    scene.changes().forEachSince(changeCursor_, [&](const scene::Change& change) {
        if (scene::affectsIndirectLight(change)) {
            limitHistory(std::min(scene::distantLightDelta(change).fraction(CHANGE_PER_RADIAN), 1.0F));
        }
    });
    changeCursor_ = scene.changes().newest();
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
        constants_.frame += static_cast<uint32_t>(MIN_LIFETIME); // So that even the last frame's cells expire.
    }
    if (isCut || originMoved) {
        recorder.clear(paths_);
        origin_ = scene.origin();
    }
    usesNextEvent_ = scene.needsNextEventEstimation();
    constants_.origin = origin_;
    constants_.frame += 1;
    constants_.pathCount = pathCount;
    constants_.lifetime = static_cast<uint32_t>(std::max(lifetime_, MIN_LIFETIME));
    recorder.uploadValue(keys_, constants_);
}

gpu::Pass& Cache::bindForReading(gpu::Pass& pass) {
    return pass.reads(keys_, cells_).writes(paths_);
}

gpu::Pass& Cache::bindForTraining(gpu::Pass& pass) {
    return bindForReading(pass).specialise(gpu::specConstant(SPEC_NEXT_EVENT, usesNextEvent_)).writes(training_);
}

void Cache::advancePaths(gpu::Recorder& recorder, const gpu::SharedSet& scene, const gpu::SharedSet& probes) {
    gpu::Pass pass = recorder.pass(shaders::paths);
    bindForTraining(pass.uses(scene).uses(probes)).run(constants_.pathCount);
}

void Cache::end(gpu::Recorder& recorder) {
    recorder.pass(shaders::deposit).reads(training_).writes(paths_).constants(constants_).run(constants_.pathCount);
    recorder.pass(shaders::blend)
        .writes(keys_, cells_, training_, paths_)
        .constants(constants_)
        .run(constants_.pathCount);
    isMidFrame_ = false;
}

} // namespace aglow::cache
