// Relights PRT probes. The bake says which patches each probe sees; this lights the patches and sums them:
//   sky.comp            averages the sky over each of its patches, when it changes.
//   surfels.comp        shades surfels with emission, direct light and the probes' previous irradiance.
//   clusters.comp       averages the surfels' radiance up the hierarchy, one level at a time.
//   choose_probes.comp  picks the probes to relight, and makes a job for each.
//   probes.comp         projects each one's patches onto spherical harmonics.
//   mover_rays.comp     does that again with rays, for those near a dynamic instance.
//   emitter_rays.comp   adds the emitters that the bake does not hold.
//   store_probes.comp   turns the sums into irradiance.
// A sweep relights every surfel and probe once. Since surfels read the probes, each sweep adds one bounce. A frame
// relights only a budget of them, which schedule.glsl chooses, and no pass runs once the light has converged. tuning.h
// holds the tuned numbers. views.cpp and the view_*.comp shaders only draw the debug views.
//
// Based on:
//   Gilabert and Stefanov 2012, "Deferred Radiance Transfer Volumes: Global Illumination in Far Cry 3", GDC.
//   Stefanov 2016, "Global Illumination in 'Tom Clancy's The Division'", GDC.
//   Ramamoorthi and Hanrahan 2001, "An Efficient Representation for Irradiance Environment Maps", SIGGRAPH.
#include "prt/relight/relighter.h"

#include "base/access.h"
#include "prt/relight/tuning.h"
#include "prt/relight/views.h"
#include "prt/shaders.h"
#include "view/screen.h"
#include "view/shadow_map.h"

namespace aglow {
namespace prt {
namespace {

// A small batch of rays takes nearly as long as a large one, and each level of clusters must wait for the one below. So
// where a sweep takes several frames anyway, the passes are staggered: three frames' surfels in phase 0, the lower
// levels of clusters in phase 1, and the upper ones in phase 2. Probes are relit in every frame.
constexpr uint32_t staggeredPhases = 3;

// The tolerance grows once all bounces must have died away. Otherwise light that oscillates in a dark corner would keep
// every pass running for ever.
float toleranceAfter(float sweeps) {
    return CONVERGENCE_TOLERANCE * (1 + std::pow(sweeps / TOLERANCE_GROWTH_SWEEPS, TOLERANCE_GROWTH_EXPONENT));
}

} // namespace

Relighter::Relighter(scene::SceneView scene, std::shared_ptr<const Index> index, const PrtOptions& options)
    : scene_(std::move(scene)), store(scene_, std::move(index)), options_(options), instances_(scene_.device()),
      activity_(scene_.device(), "prt.constants", sizeof(RelightActivity) + 2 * sizeof(uint32_t) * CHANGE_CELLS),
      sunMapConstants_(scene_.device(), "prt.constants", sizeof(view::ShadowMapConstants)),
      emptySunMap_(scene_.device(), "prt.constants", {.format = VK_FORMAT_R32_SFLOAT, .layers = 1}) {
    setOptions(options);
    for (uint32_t i = 0; i < scene_.device().options.framesInFlight; ++i) {
        readbacks_.push_back(
            {gpu::Buffer(scene_.device(), "prt.constants", sizeof(RelightActivity), gpu::Memory::Readback)});
    }
}

void Relighter::setOptions(const PrtOptions& options) {
    require(options.probeBudget <= 32768, "probeBudget must be 0 to 32,768");
    require(options.driftBudget != 0, "driftBudget must not be 0");
    require(options.radius >= 0, "the relight radius must not be negative or NaN");
    require(options.bounceStrength >= 0 && options.bounceStrength <= 1, "bounceStrength must be 0 to 1");
    require(options.intensity >= 0 && std::isfinite(options.intensity),
            "the intensity must be finite and not negative");
    strengthChanged_ |= options.bounceStrength != options_.bounceStrength;
    if (options.radius != options_.radius) {
        lastWokenFrame_ = lastRecordedFrame_ + 1;
    }
    options_ = options;
}

void Relighter::followScene(gpu::Recorder& recorder, const std::optional<ShadowMap>& sunMap) {
    bool isLogged = false;
    scene_.changes().forEachSince(changeCursor_, [&](const scene::Change& change) {
        pacing_.note(change);
        instances_.note(change);
        isLogged |= scene::changesInstances(change);
    });
    const bool staticsChanged = instances_.update(recorder, scene_, store.index());
    changeCursor_ = scene_.changes().newest();
    if (updateSunMap(recorder, sunMap) || (staticsChanged && !isLogged)) {
        pacing_.noteGlobalChange();
    }
}

bool Relighter::updateSunMap(gpu::Recorder& recorder, const std::optional<ShadowMap>& sunMap) {
    const view::ShadowMapConstants map =
        sunMap ? view::describeShadowMap(*sunMap, scene_.origin(), unitVector(scene_.sun().toSun))
               : view::ShadowMapConstants{};
    const std::span<const std::byte> bytes = std::as_bytes(std::span(&map, 1));
    if (std::ranges::equal(bytes, sunMapBytes_)) {
        return false;
    }
    recorder.upload(sunMapConstants_, bytes);
    sunMapBytes_.assign(bytes.begin(), bytes.end());
    return true;
}

// Reads what the frame that last used this frame slot did. It was idle if it relit nothing although the surfel pass
// ran, and no change was still on its way up the clusters.
void Relighter::readActivity() {
    Readback& readback = readbacks_[scene_.device().frameSlot()];
    latestActivity_ = readback.frame != 0 ? readback.activity.mapped<RelightActivity>()[0] : RelightActivity{};
    if (readback.ranSurfelPass && latestActivity_.relitProbes + latestActivity_.relitSurfels == 0 &&
        latestActivity_.lastChangedFrame <= latestActivity_.lastPropagatedFrame) {
        lastIdleFrame_ = std::max(lastIdleFrame_, readback.frame);
    }
    readback.frame = 0;
}

uint32_t Relighter::budget() const {
    return pacing_.isBoosted() ? options_.probeBudget : std::min(options_.probeBudget, options_.driftBudget);
}

gpu::Pass Relighter::beginPass(gpu::Recorder& recorder, const gpu::Shader& shader, RelightConstants& constants,
                               uint32_t count) const {
    constants.count = count;
    gpu::Pass pass = recorder.pass(shader);
    pass.uses(store.field.bindings()).constants(constants);
    return pass;
}

void Relighter::recordProbePasses(gpu::Recorder& recorder, RelightConstants constants) {
    const uint32_t jobCount = std::min(budget(), store.probeSlots());
    jobs_.growTo(scene_.device(), "prt.probes", jobCount * sizeof(ProbeJob));
    const auto pass = [&](const gpu::Shader& shader, uint32_t count) {
        return beginPass(recorder, shader, constants, count);
    };
    pass(shaders::choose_probes, store.probeSlots())
        .writes(activity_, jobs_, store.schedules)
        .reads(store.probes, store.feedback.lastUsedFrames)
        .runGroups(jobCount);
    pass(shaders::probes, jobCount)
        .writes(jobs_, store.patchStates)
        .reads(store.patchPages, store.entries, store.probes)
        .runGroups(jobCount);
    if (instances_.hasMovers()) {
        pass(shaders::mover_rays, jobCount)
            .uses(scene_.bindings())
            .writes(jobs_, store.patchStates)
            .reads(store.patchPages, store.entries, store.probes, store.patchSpheres)
            .reads(instances_.unbaked.buffer(), instances_.bakedEmitterBits.buffer())
            .runGroups(jobCount);
    }
    if (instances_.hasSampledEmitters()) {
        pass(shaders::emitter_rays, jobCount)
            .uses(scene_.bindings())
            .writes(jobs_)
            .reads(store.probes, instances_.unbaked.buffer(), instances_.bakedEmitterBits.buffer())
            .runGroups(jobCount);
    }
    pass(shaders::store_probes, jobCount)
        .writes(activity_, store.lookup.probes, store.schedules)
        .reads(jobs_, store.probes)
        .run(jobCount);
}

void Relighter::recordPasses(gpu::Recorder& recorder, RelightConstants constants, const gpu::Binding& sunMap) {
    const gpu::SharedSet scene = scene_.bindings();
    const auto pass = [&](const gpu::Shader& shader, uint32_t count) {
        return beginPass(recorder, shader, constants, count);
    };
    recorder.uploadValue(activity_, uvec2(0)); // Resets the two counts, and keeps the frames.
    if (skyVersion_ != scene_.skyVersion()) {
        recorder.pass(shaders::sky).uses(scene).writes(store.patchStates).runGroups(SKY_COLUMNS * SKY_ROWS);
        skyVersion_ = scene_.skyVersion();
    }
    const bool isStaggered = !pacing_.isBoosted() && store.probeCount() > MIN_SWEEP_FRAMES_TO_STAGGER * budget();
    const uint32_t phaseCount = isStaggered ? staggeredPhases : 1;
    phase_ = (phase_ + 1) % phaseCount;
    if (phase_ == 0) {
        pass(shaders::surfels, store.chunkSlots())
            .uses(scene)
            .writes(activity_, store.patchStates, store.chunks, store.schedules, store.markedRadiances)
            .reads(store.surfels, instances_.materials.buffer(), sunMapConstants_, sunMap)
            .runGroups(std::min(ceilDiv(phaseCount * budget() * SURFELS_PER_PROBE, GROUP_SIZE), store.chunkSlots()));
    }
    for (constants.level = 1; constants.level <= CLUSTER_LEVELS; ++constants.level) {
        if (phaseCount == 1 || phase_ == (constants.level <= CLUSTER_LEVELS / 2 ? 1U : 2U)) {
            // One thread more than there are clusters: thread 0 must run even if there is none.
            pass(shaders::clusters, store.clusterSlots())
                .writes(activity_, store.patchStates)
                .reads(store.patchPages, store.entries, store.clusters)
                .run(store.clusterSlots() + 1);
        }
    }
    recordProbePasses(recorder, constants);

    Readback& readback = readbacks_[scene_.device().frameSlot()];
    recorder.copy(activity_, readback.activity);
    readback.frame = constants.frame;
    readback.ranSurfelPass = phase_ == 0;
}

void Relighter::compile() const {
    using namespace shaders;
    gpu::PipelineList pipelines;
    pipelines.add(
        {&surfels, &mover_rays, &emitter_rays, &sky, &clusters, &choose_probes, &shaders::probes, &store_probes},
        store.field.specConstants());
    scene_.device().compile(pipelines);
}

void Relighter::record(VkCommandBuffer commands, const std::vector<dvec3>& foci,
                       const std::optional<ShadowMap>& sunMap) {
    scene_.requireRecorded();
    const auto frame = static_cast<uint32_t>(scene_.device().frameNumber());
    require(lastRecordedFrame_ != frame, "probes record once for each Context::beginFrame");
    const gpu::Binding mapTexels = sunMap ? gpu::bindingOf(sunMap->depth, "shadow map") : emptySunMap_;
    gpu::Recorder recorder(scene_.device(), commands, "prt.upload");

    pacing_.beginFrame(frame);
    followScene(recorder, sunMap);
    const bool blocksChanged = store.upload(recorder, scene_.origin(), options_);
    if (std::exchange(invalidated_, false) || blocksChanged) {
        pacing_.noteGlobalChange();
    }
    if (std::exchange(strengthChanged_, false)) {
        pacing_.noteGlobalChange(true);
    }
    if (std::exchange(resetPending_, false) || lastRecordedFrame_ == 0) {
        pacing_.noteGlobalChange(true);
        for (const gpu::Buffer& buffer : {store.lookup.probes, store.patchStates, activity_}) {
            recorder.clear(buffer);
        }
        skyVersion_ = 0;
        phase_ = ~0U; // The next phase is 0.
    }
    if ((std::exchange(foci_, foci) != foci && options_.radius > 0) || pacing_.spotChecks()) {
        lastWokenFrame_ = frame;
    }
    lastRecordedFrame_ = frame;

    readActivity();
    const uint32_t lastActiveFrame = std::max(pacing_.lastChangeFrame(), lastWokenFrame_);
    sweeps_ = lastActiveFrame < frame ? sweeps_ : 0;
    if (budget() != 0 && lastIdleFrame_ <= lastActiveFrame) {
        const float sweepFraction = static_cast<float>(budget()) / static_cast<float>(store.probeCount() + 1);
        sweeps_ += std::min(sweepFraction, 1.0F);
        const Grid& grid = store.index().head.grid;
        const auto focus = [&](size_t i) {
            const float radius = options_.radius > 0 ? options_.radius : std::numeric_limits<float>::max();
            return vec4(foci[std::min(i, foci.size() - 1)] - grid.origin, radius);
        };
        recordPasses(recorder,
                     {.foci = {focus(0), focus(1), focus(2), focus(3)},
                      .frame = frame,
                      .lastSceneChangeFrame = pacing_.lastChangeFrame(),
                      .bounceStrength = options_.bounceStrength,
                      .surfelWidth = grid.surfelWidth,
                      .tolerance = toleranceAfter(sweeps_),
                      .spotChecks = pacing_.spotChecks() ? 1U : 0U,
                      .marksChanges = pacing_.marksChanges() ? 1U : 0U,
                      .unbakedCount = countOf(instances_.unbaked.items()),
                      .emitterWordCount = countOf(instances_.bakedEmitterBits.items())},
                     mapTexels);
    }
}

PrtStatistics Relighter::statistics() const {
    return {store.blockCount(), store.probeCount(), latestActivity_.relitProbes, latestActivity_.relitSurfels};
}

} // namespace prt

Prt::Prt(const std::shared_ptr<prt::Relighter>& relighter)
    : Probes({relighter, &relighter->store.field}, {relighter, &relighter->store.feedback}), impl_(relighter) {}

Result<Prt> Prt::create(Scene& scene, const BakeIndex& index, const PrtOptions& options) {
    return guarded([&] {
        return Prt(std::make_shared<prt::Relighter>(scene::SceneView::withEmitterList(scene), implOf(index), options));
    });
}

Result<Prt> Prt::create(Scene& scene, const Bake& bake, const PrtOptions& options) {
    return guarded([&] {
        Prt made = orThrow(create(scene, bake.index, options));
        std::ranges::for_each(bake.blocks, [&](const BakedBlock& block) { orThrow(made.load(block)); });
        return made;
    });
}

Status Prt::load(const BakedBlock& block) {
    return guarded([&] { impl_->store.load(implOf(block)); });
}

Status Prt::unload(uint32_t block) {
    return guarded([&] { impl_->store.unload(block); });
}

Status Prt::setOptions(const PrtOptions& options) {
    return guarded([&] { impl_->setOptions(options); });
}

void Prt::reset() {
    impl_->reset();
}

void Prt::invalidate() {
    impl_->invalidate();
}

Status Prt::record(VkCommandBuffer commands, Position focus, const std::optional<ShadowMap>& sunMap) {
    return record(commands, std::span(&focus, 1), sunMap);
}

Status Prt::record(VkCommandBuffer commands, std::span<const Position> foci, const std::optional<ShadowMap>& sunMap) {
    return guarded([&] { impl_->record(commands, probes::checkedFoci(foci), sunMap); });
}

Status Prt::compile() {
    return guarded([&] { impl_->compile(); });
}

Status Prt::recordView(VkCommandBuffer commands, PrtView view, const PrtViewFrame& frame) {
    return guarded([&] { prt::recordView(commands, impl_->scene(), impl_->store, view, frame); });
}

PrtStatistics Prt::statistics() const {
    return impl_->statistics();
}

} // namespace aglow
