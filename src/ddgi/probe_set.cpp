#include "ddgi/probe_set.h"

#include "ddgi/schedule/dirty_regions.h"

namespace aglow::ddgi {
namespace {

float orFitted(float asked, float fitted) {
    return asked > 0 ? std::min(asked, 1e30F) : fitted;
}

// The census counts the pockets' probes too.
float fractionOf(uint32_t part, uint32_t whole) {
    return static_cast<float>(std::min(part, whole)) / static_cast<float>(whole);
}

} // namespace

ProbeSet::ProbeSet(gpu::Recorder& recorder, const scene::SceneView& scene, const DdgiOptions& options,
                   std::vector<Cascade> fitted)
    : cascades(std::move(fitted)), scene_(scene), options_(options), field_(scene, false),
      passes_(recorder, field_, options, std::max(probeCountOf(cascades), 1U)), changeCursor_(scene.changes().newest()),
      statistics_{.cascades = static_cast<uint32_t>(cascades.size()),
                  .probes = probeCountOf(cascades),
                  .spacing = cascades.empty() ? 0 : static_cast<float>(largest(cascades.front().spacing)),
                  .settled = cascades.empty() ? 1.0F : 0.0F} {
    for (uint32_t i = 0; i < scene.device().options.framesInFlight; ++i) {
        readbacks_.push_back({gpu::Buffer(scene.device(), "ddgi.schedule", sizeof(Schedule), gpu::Memory::Readback)});
        readbacks_.back().schedule.mapped<Schedule>()[0] = {};
    }
}

void ProbeSet::setOptions(gpu::Recorder& recorder, const DdgiOptions& options) {
    passes_.setOptions(recorder, options);
    shadingChanged_ |=
        options.surfaceCache != options_.surfaceCache || options.farHitDistance != options_.farHitDistance;
    options_ = options;
}

FrameConstants ProbeSet::frameConstants(uint32_t frames) const {
    const Sun& sun = scene_.sun();
    const float near = orFitted(options_.tierDistances[0], NEAR_TIER_DISTANCE * statistics_.spacing);
    const float middle = orFitted(options_.tierDistances[1], near * (MIDDLE_TIER_DISTANCE / NEAR_TIER_DISTANCE));
    const uvec3 periods(options_.tierPeriods[0], options_.tierPeriods[1], options_.tierPeriods[2]);
    FrameConstants frame{.number = frameNumber_,
                         .tierPeriods = glm::max(periods / frames, 1U),
                         .rayBudget = frames * options_.rayBudget,
                         .isClassic = options_.preset == DdgiPreset::Classic ? 1U : 0U,
                         .toSun = sun.irradiance != Rgb{} ? unitVector(sun.toSun) : vec3(0),
                         .tierDistances = {std::min(near, middle), middle},
                         .farHitDistance = orFitted(options_.farHitDistance, FAR_HIT_DISTANCE * statistics_.spacing)};
    for (const dvec3& focus : foci_) {
        frame.foci[frame.focusCount++] = vec4(focus - scene_.origin(), 0);
    }
    return frame;
}

// The origin may have moved since the cascades were placed.
void ProbeSet::publish(gpu::Recorder& recorder, probes::Field& field) const {
    std::vector<probes::AglowCascade> onGpu;
    for (size_t i = 0; i < placements_.size(); ++i) {
        onGpu.emplace_back(placements_[i].onGpu).firstPosition =
            cascades[i].anchor + dvec3(placements_[i].firstCell) * cascades[i].spacing - scene_.origin();
    }
    const WorldBox& bounds = scene_.extent().bounds;
    field.publish(recorder, passes_.storage().resources,
                  passes_.storage().describe(onGpu, {bounds.min - scene_.origin(), bounds.max - scene_.origin()}));
}

void ProbeSet::scrollCascades(gpu::Recorder& recorder, FrameConstants& frame) {
    std::vector<CascadePlacement> placements = placeCascades(cascades, foci_, scene_.origin());
    for (size_t i = 0; i < placements.size(); ++i) {
        const Cell size = cascades[i].size;
        const Cell step = placements_.empty() ? size : glm::abs(placements[i].firstCell - placements_[i].firstCell);
        const bool teleported = glm::any(glm::greaterThan(step * int64_t{TELEPORT_DIVISOR}, size));
        frame.scrolls[i] = {placements[i].firstCell, teleported ? MAX_PENDING_BOUNCES : BOUNCES_AFTER_SCROLLING};
        frame.startingCascades |= teleported ? 1U << i : 0;
        rescanDue_ |= step != Cell(0);
    }
    placements_ = std::move(placements);
    publish(recorder, field_);
}

// Reads the schedule of the frame that last used this slot, which has finished, and copies this frame's into it.
void ProbeSet::readStatistics(gpu::Recorder& recorder, bool waits) {
    Readback& readback = readbacks_[recorder.device().frameSlot()];
    if (std::exchange(readback.hasWaited, waits)) {
        statistics_.updatedProbes = statistics_.lightRays = statistics_.budgetedRays = 0;
    } else {
        takeStatistics(readback.schedule.mapped<Schedule>()[0]);
    }
    if (!waits) {
        recorder.copy(passes_.schedule(), readback.schedule);
    }
}

void ProbeSet::takeStatistics(const Schedule& finished) {
    statistics_.awakeProbes = std::min(finished.census.awake, statistics_.probes);
    statistics_.updatedProbes = finished.updatesInFrame;
    statistics_.lightRays = finished.updatesInFrame * options_.raysPerProbe;
    statistics_.budgetedRays = finished.budgetedRaysInFrame;
    statistics_.settled = fractionOf(finished.census.settled, statistics_.probes * FULLY_SETTLED);
    restartingFraction_ = fractionOf(finished.census.restarting, statistics_.probes);
    idleFrames_ = finished.census.awake == 0 && statistics_.budgetedRays == 0 ? idleFrames_ + 1 : 0;
    finishedFrames_ = finished.census.unfinished == 0 ? finishedFrames_ + 1 : 0;
}

// Only light may wait. A probe that is missing or in the wrong place would leak, and so gets its rays at once.
bool ProbeSet::isChangeGentle(std::span<const dvec3> foci) const {
    // The first counts that arrive after a change are from before it.
    const bool areAllPlaced = finishedFrames_ > readbacks_.size();
    const bool isSteady =
        areAllPlaced && !isBoosted_ && !isAsleep() && !wasRestored_ && !shadingChanged_ && invalidated_.empty();
    return isSteady && !isUrgent(scene_.changes(), changeCursor_) &&
           std::ranges::equal(placeCascades(cascades, foci, scene_.origin()), placements_, {},
                              &CascadePlacement::firstCell, &CascadePlacement::firstCell);
}

bool ProbeSet::canWait(std::span<const dvec3> foci) const {
    return waitedFrames_ + 1 < options_.batchFrames && isChangeGentle(foci);
}

void ProbeSet::wait(gpu::Recorder& recorder) {
    readStatistics(recorder, true);
    ++waitedFrames_;
}

// Returns whether it recorded any passes. With `ownTracer` it records none once all probes are known to sleep.
bool ProbeSet::generateRays(gpu::Recorder& recorder, std::span<const dvec3> foci, bool ownTracer, uint32_t budgets) {
    ++frameNumber_;
    if (!std::ranges::equal(foci, foci_)) {
        foci_.assign(foci.begin(), foci.end());
        idleFrames_ = 0;
    }
    FrameConstants frame = frameConstants(budgets);
    ChangeSummary changes = describeChanges(scene_.changes(), changeCursor_, scene_.origin(), frame);
    for (const WorldBox& box : invalidated_) {
        changes.boxes.push_back(
            {.min = box.min - scene_.origin(), .isInvalidated = 1, .max = box.max - scene_.origin()});
    }
    if (wasRestored_) { // Any wall and any light may differ from what the snapshot saw.
        changes.boxes.push_back({.min = allSpace().min, .max = allSpace().max});
    }
    if (wasRestored_ || shadingChanged_) {
        frame.globalChange += UNKNOWN_CHANGE;
        changes.any = changes.switchesLight = true;
    }
    if (!changes.geometryBounds.empty()) {
        extendScrollBounds(cascades, changes.geometryBounds);
    }
    const bool wallsChanged = !changes.boxes.empty();
    const bool geometryChanged = wallsChanged || !changes.geometryBounds.empty();
    detectionFramesLeft_ =
        geometryChanged || changes.switchesLight ? CHANGE_DETECTION_FRAMES : std::max(detectionFramesLeft_, 1U) - 1;
    frame.detectsChanges = detectionFramesLeft_;

    rescanDue_ |= wallsChanged;
    scrollCascades(recorder, frame);
    idleFrames_ = rescanDue_ || changes.any ? 0 : idleFrames_;
    finishedFrames_ = rescanDue_ ? 0 : finishedFrames_;
    isBoosted_ = boost_.advance(frame.startingCascades != 0 ? 1 : frame.globalChange, restartingFraction_);

    // The GPU's counts arrive some frames late. Only counts from after the last change prove that no work is left.
    passes_.setAllFinished(finishedFrames_ > 2 * readbacks_.size());
    passes_.setSamplesLights(ownTracer && scene_.needsNextEventEstimation());
    const bool hasWork = !cascades.empty() && !(ownTracer && isAsleep());
    if (hasWork) {
        passes_.generateRays(recorder, scene_.bindings(), frame, rescanDue_, std::move(changes.boxes));
    }
    changeCursor_ = scene_.changes().newest();
    invalidated_.clear();
    rescanDue_ = wasRestored_ = shadingChanged_ = false;
    age_ += 1 + std::exchange(waitedFrames_, 0);
    return hasWork;
}

// To the probes, a further round is one more frame, in which nothing has changed. It reuses the buffers of the first,
// and reads the light that the first has left, so it also adds a bounce.
void ProbeSet::recordRound(gpu::Recorder& recorder, uint32_t round) {
    ++frameNumber_;
    FrameConstants frame = frameConstants(1);
    frame.round = round;
    frame.detectsChanges = detectionFramesLeft_;
    passes_.generateRays(recorder, scene_.bindings(), frame, false, {});
    passes_.traceAndShade(recorder, scene_.bindings());
    passes_.blend(recorder, scene_.bindings());
}

bool ProbeSet::advance(gpu::Recorder& recorder, std::span<const dvec3> foci, bool mayBoost) {
    // A frame that places probes is long already, so it gives up the budget that has been saved.
    const uint32_t budgets =
        waitedFrames_ != 0 && isChangeGentle(foci) ? std::min(waitedFrames_ + 1, options_.batchFrames) : 1;
    if (!generateRays(recorder, foci, true, budgets)) {
        return false;
    }
    passes_.traceAndShade(recorder, scene_.bindings());
    passes_.blend(recorder, scene_.bindings());
    for (uint32_t round = budgets; mayBoost && isBoosted_ && round < options_.rayBoost; ++round) {
        recordRound(recorder, round);
    }
    readStatistics(recorder);
    return true;
}

ProbeRays ProbeSet::exportRays(gpu::Recorder& recorder, std::span<const dvec3> foci) {
    generateRays(recorder, foci, false, 1);
    return passes_.exportRays(recorder, scene_.bindings());
}

void ProbeSet::blendImportedRays(gpu::Recorder& recorder) {
    if (!cascades.empty()) {
        passes_.importResults(recorder);
        passes_.blend(recorder, scene_.bindings());
        readStatistics(recorder);
    }
}

void ProbeSet::restore(gpu::Recorder& recorder, const Snapshot& snapshot) {
    upload(recorder, snapshot, passes_.storage(), passes_.states());
    std::ranges::transform(snapshot.firstCells, std::back_inserter(placements_),
                           [](const Cell& cell) { return CascadePlacement{cell}; });
    wasRestored_ = true;
    age_ = MAX_DISPOSABLE_FRAMES + 1;
}

SnapshotCopy ProbeSet::copyForSnapshot(gpu::Recorder& recorder) const {
    Snapshot layout{.options = options_, .cascades = cascades};
    std::ranges::transform(placements_, std::back_inserter(layout.firstCells), &CascadePlacement::firstCell);
    return {recorder, std::move(layout), passes_.storage(), passes_.states()};
}

} // namespace aglow::ddgi
