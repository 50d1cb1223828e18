#include "ddgi/ddgi_impl.h"

#include "ddgi/options.h"

namespace aglow {
namespace ddgi {

DdgiImpl::DdgiImpl(scene::SceneView scene, const DdgiOptions& options)
    : scene_(std::move(scene)), field(scene_, false) {
    setOptions(options);
}

void DdgiImpl::setOptions(const DdgiOptions& options) {
    options_ = checked(options, scene_.device());
    fittedVersion_.reset();
    if (options.surfaceCache || options.raySampling == RaySampling::Guided) {
        scene_.keepEmitterList();
    }
}

void DdgiImpl::compile() const {
    gpu::PipelineList pipelines;
    Passes::listPipelines(pipelines, field, options_);
    Passes::listExportPipelines(pipelines, field, options_);
    scene_.device().compile(pipelines);
}

void DdgiImpl::invalidate(const WorldBox& box) {
    for (ProbeSet* probes : {current_.get(), next_.get()}) {
        if (probes != nullptr) {
            probes->invalidate(box);
        }
    }
}

DdgiStatistics DdgiImpl::statistics() const {
    DdgiStatistics statistics = current_ ? current_->statistics() : DdgiStatistics();
    statistics.isRefitting = next_ != nullptr;
    return statistics;
}

// Brings probes as close to the scene and the options as they can come. Returns whether that is close enough.
bool DdgiImpl::adapt(gpu::Recorder& recorder, ProbeSet& probes, std::span<const Cascade> fitted) const {
    followScene(probes.cascades, scene_.extent(), probes.options());
    const auto isSameGrid = [](const Cascade& a, const Cascade& b) {
        return a.spacing == b.spacing && a.size == b.size;
    };
    const bool suitsOptions =
        storeAlike(probes.options(), options_) &&
        (placeAlike(probes.options(), options_) ||
         (probes.options().volume == options_.volume && std::ranges::equal(probes.cascades, fitted, isSameGrid)));
    if (suitsOptions) {
        probes.setOptions(recorder, options_);
    } else { // These probes will be replaced, but keep to the new budget until then.
        DdgiOptions budgeted = probes.options();
        budgeted.rayBudget = std::min(budgeted.rayBudget, options_.rayBudget);
        budgeted.rayBoost = std::min(budgeted.rayBoost, options_.rayBoost);
        budgeted.batchFrames = std::min(budgeted.batchFrames, options_.batchFrames);
        probes.setOptions(recorder, budgeted);
    }
    return suitsOptions && areStillAdequate(probes.cascades, fitted);
}

// Whether the current probes have no light that anyone would miss.
bool DdgiImpl::isCurrentDisposable() const {
    if (!current_ || current_->cascades.empty() || current_->age() <= MAX_DISPOSABLE_FRAMES) {
        return true;
    }
    const WorldBox& bounds = scene_.extent().bounds;
    return !bounds.empty() && !reachOf(current_->cascades).overlaps(bounds);
}

void DdgiImpl::followFocusCount(uint32_t count) {
    framesWithFewerFoci_ = count < focusCount_ ? framesWithFewerFoci_ + 1 : 0;
    if (count > focusCount_ || framesWithFewerFoci_ > FRAMES_UNTIL_FOCUS_IS_DROPPED) {
        focusCount_ = count;
        fittedVersion_.reset();
    }
}

// Keeps the current probes if they can be adapted, or else the next ones. Failing both, it makes new ones.
void DdgiImpl::refit(gpu::Recorder& recorder) {
    if (next_ && isCurrentDisposable()) {
        current_ = std::move(next_);
    }
    const scene::Extent& extent = scene_.extent();
    std::vector<Cascade> fitted = fitCascades(extent, options_, focusCount_);
    const bool isDisposable = isCurrentDisposable();
    if (current_ && adapt(recorder, *current_, fitted)) {
        next_.reset();
        return;
    }
    if (!isDisposable) {
        currentFallsShort_ = fitted.empty() || !areStillAdequate(current_->cascades, fitted);
        if (next_ && adapt(recorder, *next_, fitted)) {
            return;
        }
        if (!fitted.empty()) {
            fitted = fitCascades(withRoomToGrow(extent, current_->cascades), options_, focusCount_);
            followScene(fitted, extent, options_);
        }
    }
    scene_.device().log(LogLevel::Info, "fitting " + std::to_string(probeCountOf(fitted)) + " probes to the scene");
    next_.reset();
    (isDisposable ? current_ : next_) = std::make_unique<ProbeSet>(recorder, scene_, options_, std::move(fitted));
}

bool DdgiImpl::isNextReady() const {
    const DdgiStatistics& statistics = next_->statistics();
    const uint64_t costPerProbe = RELOCATION_COST + CELL_COST + MAX_UPDATES_BEFORE_HANDOVER * options_.raysPerProbe;
    const uint64_t maxAge = MAX_UPDATES_BEFORE_HANDOVER + statistics.probes * costPerProbe / options_.rayBudget;
    const float wanted = currentFallsShort_ ? SETTLED_FOR_URGENT_HANDOVER : SETTLED_FOR_HANDOVER;
    return (next_->areAllLit() && statistics.settled >= wanted) || next_->age() > maxAge;
}

void DdgiImpl::beginFrame(gpu::Recorder& recorder, std::span<const dvec3> foci) {
    scene_.requireRecorded();
    require(recordedInFrame_ != scene_.device().frameNumber(), "probes record once for each Context::beginFrame");
    exporting_ = nullptr;
    if (restoring_) {
        auto restored =
            std::make_unique<ProbeSet>(recorder, scene_, restoring_->optionsWith(options_), restoring_->cascades);
        restored->restore(recorder, *restoring_);
        restoring_.reset();
        current_ = std::move(restored);
        next_.reset();
        fittedVersion_.reset();
        // The next version may come from a measurement that began before the snapshot's level was loaded.
        firstVersionAfterRestoring_ = scene_.extentVersion() + 2;
        wasTurnOfNext_ = true; // So that it advances before it is published.
    }
    followFocusCount(static_cast<uint32_t>(foci.size()));
    if (!scene_.isMeasuringExtent()) {
        firstVersionAfterRestoring_ = 0;
    }
    if (fittedVersion_ != scene_.extentVersion() && scene_.extentVersion() >= firstVersionAfterRestoring_) {
        refit(recorder);
        fittedVersion_ = scene_.extentVersion();
    }
    if (next_ && isNextReady()) {
        current_ = std::move(next_);
    }
    recordedInFrame_ = scene_.device().frameNumber();
}

// While there are two sets of probes, each call gives the turn to the other.
bool DdgiImpl::isTurnOfNext() {
    wasTurnOfNext_ = next_ && !wasTurnOfNext_;
    return wasTurnOfNext_;
}

void DdgiImpl::record(VkCommandBuffer commands, const std::vector<dvec3>& foci) {
    gpu::Recorder recorder(scene_.device(), commands, "ddgi.upload");
    beginFrame(recorder, foci);
    if (!next_ && current_->canWait(foci)) {
        current_->wait(recorder);
    } else if (const bool isBudgetSpent = !isTurnOfNext() && current_->advance(recorder, foci, true);
               next_ && !isBudgetSpent) {
        next_->advance(recorder, foci, false);
    }
    current_->publish(recorder, field);
}

ProbeRays DdgiImpl::recordRays(VkCommandBuffer commands, const std::vector<dvec3>& foci) {
    gpu::Recorder recorder(scene_.device(), commands, "ddgi.upload");
    beginFrame(recorder, foci);
    ProbeSet& probes = isTurnOfNext() ? *next_ : *current_;
    const ProbeRays rays = probes.exportRays(recorder, foci);
    current_->publish(recorder, field);
    exporting_ = &probes;
    return rays;
}

void DdgiImpl::recordBlend(VkCommandBuffer commands) {
    require(exporting_ != nullptr && recordedInFrame_ == scene_.device().frameNumber(),
            "recordBlend must follow this frame's recordRays");
    gpu::Recorder recorder(scene_.device(), commands, "ddgi.upload");
    std::exchange(exporting_, nullptr)->blendImportedRays(recorder);
}

void DdgiImpl::recordSnapshot(VkCommandBuffer commands) {
    require(current_ && recordedInFrame_ == scene_.device().frameNumber(),
            "recordSnapshot must follow this frame's record");
    require(!current_->cascades.empty(), "an empty scene has no probes to save");
    gpu::Recorder recorder(scene_.device(), commands, "ddgi.upload");
    copy_ = current_->copyForSnapshot(recorder);
}

std::vector<std::byte> DdgiImpl::snapshot() {
    require(copy_.has_value(), "snapshot must follow recordSnapshot");
    std::vector<std::byte> bytes = encode(copy_->read());
    copy_.reset();
    return bytes;
}

void DdgiImpl::restore(std::span<const std::byte> bytes) {
    Snapshot decoded = decode(bytes);
    Passes::requireRoom(scene_.device(), decoded.optionsWith(options_), probeCountOf(decoded.cascades));
    restoring_ = std::move(decoded);
}

} // namespace ddgi

Ddgi::Ddgi(const std::shared_ptr<ddgi::DdgiImpl>& impl) : Probes({impl, &impl->field}, nullptr), impl_(impl) {}

Result<Ddgi> Ddgi::create(Scene& scene, const DdgiOptions& options) {
    return guarded([&] { return Ddgi(std::make_shared<ddgi::DdgiImpl>(scene::SceneView(scene), options)); });
}

Status Ddgi::setOptions(const DdgiOptions& options) {
    return guarded([&] { impl_->setOptions(options); });
}

Status Ddgi::compile() {
    return guarded([&] { impl_->compile(); });
}

Status Ddgi::record(VkCommandBuffer commands, Position focus) {
    return record(commands, std::span(&focus, 1));
}

Status Ddgi::record(VkCommandBuffer commands, std::span<const Position> foci) {
    return guarded([&] { impl_->record(commands, probes::checkedFoci(foci)); });
}

Result<ProbeRays> Ddgi::recordRays(VkCommandBuffer commands, Position focus) {
    return recordRaysAround(commands, std::span(&focus, 1));
}

Result<ProbeRays> Ddgi::recordRaysAround(VkCommandBuffer commands, std::span<const Position> foci) {
    return guarded([&] { return impl_->recordRays(commands, probes::checkedFoci(foci)); });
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

Status Ddgi::recordSnapshot(VkCommandBuffer commands) {
    return guarded([&] { impl_->recordSnapshot(commands); });
}

Result<std::vector<std::byte>> Ddgi::snapshot() {
    return guarded([&] { return impl_->snapshot(); });
}

Status Ddgi::restore(std::span<const std::byte> snapshot) {
    return guarded([&] { impl_->restore(snapshot); });
}

DdgiStatistics Ddgi::statistics() const {
    return impl_->statistics();
}

} // namespace aglow
