#include "ddgi/ddgi_impl.h"

#include "ddgi/schedule/dirty_regions.h"

#include <cstring>

namespace aglow {
namespace ddgi {
namespace {

DdgiOptions checked(DdgiOptions options, const gpu::Device& device) {
    require(options.spacing == 0 || (options.spacing >= 1e-9F && options.spacing <= 1e9F),
            "the probe spacing must be 1e-9 to 1e9, or 0 to fit it");
    require(!options.volume || isVolume(*options.volume), "the probe volume is empty, inside out or NaN");
    require(options.maxProbes >= 512 && options.maxProbes <= 262144, "maxProbes must be 512 to 262,144");
    require(options.rayBudget >= 4096 && options.rayBudget <= 4000000, "rayBudget must be 4,096 to 4,000,000");
    require(options.raysPerProbe % GROUP_SIZE == 0 && options.raysPerProbe - 1 < MAX_RAYS_PER_PROBE,
            "raysPerProbe must be 64, 128, 192 or 256");
    require(static_cast<uint32_t>(options.raySampling) <= GUIDED, "there is no such RaySampling");
    require(options.tierPeriods[0] >= 1 && std::ranges::is_sorted(options.tierPeriods) &&
                options.tierPeriods[2] <= 4096,
            "tierPeriods must be 1 to 4,096, and non-decreasing");
    require(options.tierDistances[0] >= 0 && options.tierDistances[1] >= 0 &&
                (options.tierDistances[1] == 0 || options.tierDistances[0] <= options.tierDistances[1]),
            "tierDistances must be non-negative and non-decreasing");
    require(options.farHitDistance >= 0, "farHitDistance must not be negative or NaN");
    require(options.rayBoost >= 1 && options.rayBoost <= 3, "rayBoost must be 1 to 3");
    if (options.preset == DdgiPreset::Classic) {
        options.rayBoost = 1;
        options.surfaceCache = false;
        options.raysPerProbe = MAX_RAYS_PER_PROBE;
        options.raySampling = RaySampling::Fibonacci;
        options.farHitDistance = std::numeric_limits<float>::infinity();
    }
    options.packRays = options.packRays && device.hasSubgroupBallot;
    return options;
}

float orFitted(float asked, float fitted) {
    return asked > 0 ? std::min(asked, 1e30F) : fitted;
}

// A count from before a refit may exceed the whole.
float fractionOf(uint32_t part, uint32_t whole) {
    return static_cast<float>(std::min(part, whole)) / static_cast<float>(whole);
}

} // namespace

DdgiImpl::DdgiImpl(scene::SceneView scene, const DdgiOptions& options)
    : scene_(std::move(scene)), field(scene_), options_(checked(options, scene_.device())) {
    for (uint32_t i = 0; i < scene_.device().options.framesInFlight; ++i) {
        readbacks_.emplace_back(scene_.device(), "ddgi.schedule", sizeof(Schedule), gpu::Memory::Readback);
        readbacks_.back().mapped<Schedule>()[0] = {};
    }
}

void DdgiImpl::invalidate(const WorldBox& box) {
    invalidated_.push_back(box);
}

// Keeps the cascades, and so their light, if they still suit the scene. Otherwise all probes start over.
void DdgiImpl::refit(gpu::Recorder& recorder) {
    std::vector<Cascade> fitted = fitCascades(scene_.extent(), options_);
    if (!passes_ || !(areStillAdequate(cascades_, fitted) || followScene(cascades_, fitted))) {
        uint32_t probeCount = 0;
        for (const Cascade& cascade : fitted) {
            probeCount += cascade.probeCount();
        }
        scene_.device().log(LogLevel::Info,
                            "fitting " + std::to_string(probeCount) + " probes to the scene: they start over");
        passes_.emplace(recorder, field, options_, std::max(probeCount, 1U));
        cascades_ = std::move(fitted);
        placements_.clear();
        staleReadbacks_ = readbacks_.size();
        changeCursor_ = scene_.changes().newest();
        statistics_ = {.cascades = static_cast<uint32_t>(cascades_.size()),
                       .probes = probeCount,
                       .spacing = cascades_.empty() ? 0 : static_cast<float>(largest(cascades_.front().spacing)),
                       .settled = cascades_.empty() ? 1.0F : 0.0F};
    }
    fittedVersion_ = scene_.extentVersion();
}

FrameConstants DdgiImpl::frameConstants(const dvec3& focus) const {
    const Sun& sun = scene_.sun();
    const float near = orFitted(options_.tierDistances[0], NEAR_TIER_DISTANCE * statistics_.spacing);
    const float middle = orFitted(options_.tierDistances[1], near * (MIDDLE_TIER_DISTANCE / NEAR_TIER_DISTANCE));
    return {.focus = focus - scene_.origin(),
            .number = frameNumber_,
            .tierPeriods = {options_.tierPeriods[0], options_.tierPeriods[1], options_.tierPeriods[2]},
            .rayBudget = options_.rayBudget,
            .isClassic = options_.preset == DdgiPreset::Classic ? 1U : 0U,
            .toSun = sun.irradiance != Rgb{} ? unitVector(sun.toSun) : vec3(0),
            .tierDistances = {std::min(near, middle), middle},
            .farHitDistance = orFitted(options_.farHitDistance, FAR_HIT_DISTANCE * statistics_.spacing)};
}

// Returns whether any cascade has scrolled.
bool DdgiImpl::scrollCascades(gpu::Recorder& recorder, const dvec3& focus, FrameConstants& frame) {
    std::vector<CascadePlacement> placements = placeCascades(cascades_, focus, scene_.origin());
    std::vector<probes::AglowCascade> onGpu;
    bool scrolled = false;
    for (size_t level = 0; level < placements.size(); ++level) {
        const Cell size = cascades_[level].size;
        const Cell step =
            placements_.empty() ? size : glm::abs(placements[level].firstCell - placements_[level].firstCell);
        const bool teleported = glm::any(glm::greaterThan(step * int64_t{TELEPORT_DIVISOR}, size));
        frame.scrolls[level] = {placements[level].firstCell,
                                teleported ? MAX_PENDING_BOUNCES : BOUNCES_AFTER_SCROLLING};
        frame.startingCascades |= teleported ? 1U << level : 0;
        onGpu.push_back(placements[level].onGpu);
        scrolled |= step != Cell(0);
    }
    const WorldBox& bounds = scene_.extent().bounds;
    field.publish(recorder, passes_->storage().resources,
                  passes_->storage().describe(onGpu, {bounds.min - scene_.origin(), bounds.max - scene_.origin()}));
    placements_ = std::move(placements);
    return scrolled;
}

// Reads the schedule of the frame that last used this slot, which has finished, and copies this frame's into it.
void DdgiImpl::readStatistics(gpu::Recorder& recorder) {
    const gpu::Buffer& readback = readbacks_[recorder.device().frameSlot()];
    const Schedule finished = staleReadbacks_ == 0 ? readback.mapped<Schedule>()[0] : Schedule{};
    staleReadbacks_ -= staleReadbacks_ != 0 ? 1 : 0;
    statistics_.awakeProbes = std::min(finished.census.awake, statistics_.probes); // The census has pockets too.
    statistics_.updatedProbes = finished.updatesInFrame;
    statistics_.lightRays = finished.updatesInFrame * options_.raysPerProbe;
    statistics_.budgetedRays = finished.budgetedRaysInFrame;
    statistics_.settled = fractionOf(finished.census.settled, statistics_.probes * FULLY_SETTLED);
    restartingFraction_ = fractionOf(finished.census.restarting, statistics_.probes);
    idleFrames_ = finished.census.awake == 0 && statistics_.budgetedRays == 0 ? idleFrames_ + 1 : 0;
    finishedFrames_ = finished.census.unfinished == 0 ? finishedFrames_ + 1 : 0;
    recorder.copy(passes_->schedule(), readback);
}

// Returns whether it recorded any passes. With `ownTracer` it records none once all probes are known to sleep.
bool DdgiImpl::generateRays(gpu::Recorder& recorder, const gpu::SharedSet& scene, const dvec3& focus, bool ownTracer) {
    require(isPosition(focus), "the focus is NaN or beyond 1e12");
    require(recordedInFrame_ != scene_.device().frameNumber(), "probes record once for each Context::beginFrame");
    if (!passes_ || fittedVersion_ != scene_.extentVersion()) {
        refit(recorder);
    }
    recordedInFrame_ = scene_.device().frameNumber();
    frameNumber_ += frameNumber_ == 0 ? 8 : 1; // A new probe's frame numbers are 0, which must lie well in the past.

    FrameConstants frame = frameConstants(focus);
    ChangeSummary changes = describeChanges(scene_.changes(), changeCursor_, scene_.origin(), frame);
    for (const WorldBox& box : invalidated_) {
        changes.boxes.push_back(
            {.min = box.min - scene_.origin(), .isInvalidated = 1, .max = box.max - scene_.origin()});
    }
    if (!changes.geometryBounds.empty()) {
        extendScrollBounds(cascades_, changes.geometryBounds);
    }
    const bool wallsChanged = !changes.boxes.empty();
    const bool geometryChanged = wallsChanged || !changes.geometryBounds.empty();
    detectionFramesLeft_ =
        geometryChanged || changes.switchesLight ? CHANGE_DETECTION_FRAMES : std::max(detectionFramesLeft_, 1U) - 1;
    frame.detectsChanges = detectionFramesLeft_;

    rescanDue_ |= scrollCascades(recorder, focus, frame) || wallsChanged;
    if (std::exchange(lastFocus_, frame.focus) != frame.focus || rescanDue_ || changes.any) {
        idleFrames_ = 0;
    }
    finishedFrames_ = rescanDue_ ? 0 : finishedFrames_;
    isBoosted_ = boost_.advance(frame.startingCascades != 0 ? 1 : frame.globalChange, restartingFraction_);

    // The GPU's counts arrive some frames late. Only counts from after the last change prove that no work is left.
    passes_->setAllFinished(finishedFrames_ > 2 * readbacks_.size());
    passes_->setSamplesLights(ownTracer && scene_.needsNextEventEstimation());
    const bool hasWork = !cascades_.empty() && !(ownTracer && idleFrames_ > 2 * readbacks_.size());
    if (hasWork) {
        passes_->generateRays(recorder, scene, frame, rescanDue_, std::move(changes.boxes));
    }
    changeCursor_ = scene_.changes().newest();
    invalidated_.clear();
    rescanDue_ = false;
    return hasWork;
}

// To the probes, a further round is one more frame, in which nothing has changed. It reuses the buffers of the first,
// and reads the light that the first has left, so it also adds a bounce.
void DdgiImpl::recordRound(gpu::Recorder& recorder, const gpu::SharedSet& scene, const dvec3& focus, uint32_t round) {
    ++frameNumber_;
    FrameConstants frame = frameConstants(focus);
    frame.round = round;
    frame.detectsChanges = detectionFramesLeft_;
    passes_->generateRays(recorder, scene, frame, false, {});
    passes_->traceAndShade(recorder, scene);
    passes_->blend(recorder, scene);
}

void DdgiImpl::record(VkCommandBuffer commands, const dvec3& focus) {
    const gpu::SharedSet scene = scene_.bindings();
    gpu::Recorder recorder(scene_.device(), commands, "ddgi.upload");
    if (generateRays(recorder, scene, focus, true)) {
        passes_->traceAndShade(recorder, scene);
        passes_->blend(recorder, scene);
        for (uint32_t round = 1; isBoosted_ && round < options_.rayBoost; ++round) {
            recordRound(recorder, scene, focus, round);
        }
        readStatistics(recorder);
    }
}

ProbeRays DdgiImpl::recordRays(VkCommandBuffer commands, const dvec3& focus) {
    const gpu::SharedSet scene = scene_.bindings();
    gpu::Recorder recorder(scene_.device(), commands, "ddgi.upload");
    generateRays(recorder, scene, focus, false);
    const ProbeRays rays = passes_->exportRays(recorder, scene);
    exportedInFrame_ = recordedInFrame_;
    return rays;
}

void DdgiImpl::recordBlend(VkCommandBuffer commands) {
    require(exportedInFrame_ == scene_.device().frameNumber(), "recordBlend must follow this frame's recordRays");
    const gpu::SharedSet scene = scene_.bindings();
    gpu::Recorder recorder(scene_.device(), commands, "ddgi.upload");
    exportedInFrame_.reset();
    if (!cascades_.empty()) {
        passes_->importResults(recorder);
        passes_->blend(recorder, scene);
        readStatistics(recorder);
    }
}

} // namespace ddgi

Ddgi::Ddgi(const std::shared_ptr<ddgi::DdgiImpl>& impl) : Probes({impl, &impl->field}, nullptr), impl_(impl) {}

Result<Ddgi> Ddgi::create(Scene& scene, const DdgiOptions& options) {
    return guarded([&] {
        const bool samplesEmitters = options.surfaceCache || options.raySampling == RaySampling::Guided;
        return Ddgi(std::make_shared<ddgi::DdgiImpl>(
            samplesEmitters ? scene::SceneView::withEmitterList(scene) : scene::SceneView(scene), options));
    });
}

Status Ddgi::record(VkCommandBuffer commands, Position focus) {
    return guarded([&] { impl_->record(commands, toGlm(focus)); });
}

Result<ProbeRays> Ddgi::recordRays(VkCommandBuffer commands, Position focus) {
    return guarded([&] { return impl_->recordRays(commands, toGlm(focus)); });
}

Status Ddgi::recordBlend(VkCommandBuffer commands) {
    return guarded([&] { impl_->recordBlend(commands); });
}

Status Ddgi::invalidate(const Box& box) {
    return guarded([&] {
        require(isBox(box), "the box to invalidate is inside out or NaN");
        impl_->invalidate(toGlm(box));
    });
}

DdgiStatistics Ddgi::statistics() const {
    return impl_->statistics();
}

} // namespace aglow
