#include "scene/geometry/extent_tracker.h"

#include "base/workers.h"

namespace aglow::scene {
namespace {

constexpr uint32_t instancesPerBlock = 128;
constexpr uint32_t instancesSurveyedPerFrame = 1024;

} // namespace

void ExtentTracker::reserve(uint32_t instance) {
    blocks_.resize(std::max<size_t>(blocks_.size(), instance / instancesPerBlock + 1));
}

void ExtentTracker::observe(const Change& change, uint32_t instance) {
    blocks_[instance / instancesPerBlock].isStale = true;
    bounds_.reset();
    if (const auto* added = std::get_if<InstanceAdded>(&change)) {
        area_ += added->instance.area;
        addedSinceVersion_.grow(added->instance.bounds);
        hasNewFeatures_ |= !added->instance.isProp && !extent_.features.contains(added->instance.bounds);
    } else if (const auto* removed = std::get_if<InstanceRemoved>(&change)) {
        for (double* area : {&area_, &keptArea_, &surveyedArea_}) {
            *area -= removed->instance.area;
        }
    } else if (const auto* moved = std::get_if<InstanceMoved>(&change)) {
        area_ += double{moved->after.area} - moved->before.area;
        const WorldBox& bounds = moved->after.bounds;
        if (!boundsAtVersion_.padded(largest(bounds.size()) / 16).contains(bounds)) {
            movedOutBounds_.grow(bounds);
            movedOutArea_ += moved->after.area;
        }
    }
}

// If so, it takes the present scene as the one to compare with. A town that is added to a landscape changes
// neither the bounds nor much of the area, so its instances count too.
bool ExtentTracker::isOutdated() {
    if (boundsAtVersion_.contains(addedSinceVersion_) && !hasNewFeatures_ && instances_.size() <= 2 * countAtVersion_ &&
        area_ <= 2 * areaAtVersion_ && area_ >= areaAtVersion_ / 2) {
        return false;
    }
    boundsAtVersion_ = bounds();
    addedSinceVersion_ = {};
    hasNewFeatures_ = false;
    countAtVersion_ = instances_.size();
    areaAtVersion_ = area_ = std::max(area_, 0.0);
    return true;
}

bool ExtentTracker::isTiny() const {
    uint64_t triangles = 0;
    if (instances_.size() <= maxTrianglesBuiltAtOnce) {
        instances_.forEach([&](uint32_t, const InstanceData& instance) {
            triangles += meshes_[instance.description.mesh].triangleCount();
        });
    }
    return std::max<uint64_t>(triangles, instances_.size()) <= maxTrianglesBuiltAtOnce;
}

void ExtentTracker::copyParts(uint32_t first, uint32_t end, std::vector<ExtentPart>& parts) const {
    for (uint32_t index = first; index < std::min(end, instances_.indexCount()); ++index) {
        if (const InstanceData* instance = instances_.at(index);
            instance != nullptr && instance->description.inIndirectLight) {
            parts.emplace_back(meshes_, *instance);
        }
    }
}

// The free path is estimated from the box around all walls, which one small thing far away can blow up. Lengths grow
// only as the root of areas, so it may grow no faster than that while the old walls stand.
void ExtentTracker::adopt(Extent extent, double area) const {
    if (!extent_.bounds.empty() && keptArea_ > 0) {
        extent.freePath = std::min(extent.freePath, extent_.freePath * std::sqrt(std::max(area / keptArea_, 1.0)));
    }
    extent_ = extent;
    keptArea_ = area;
    mustMeasure_ = false;
}

void ExtentTracker::advanceSurvey() {
    const uint32_t end = *surveyed_ + instancesSurveyedPerFrame;
    parts_.reserve(instances_.indexCount());
    copyParts(std::exchange(*surveyed_, end), end, parts_);
    if (end >= instances_.indexCount()) {
        std::vector<ExtentPart> parts = std::exchange(parts_, {});
        surveyed_ = 0; // If the task cannot be started, the survey begins again.
        measuring_ = device_.workers().start(
            [all = std::move(parts)]() mutable { return measureExtent(std::exchange(all, {})); });
        surveyed_.reset();
    }
}

void ExtentTracker::endFrame() {
    // A room that is carried away counts, but a door that rises through the roof does not.
    if (const WorldBox reached = std::exchange(movedOutBounds_, {}); std::exchange(movedOutArea_, 0) > area_ / 3) {
        addedSinceVersion_.grow(reached);
    }
    if (isReady(measuring_)) {
        surveyed_ = 0; // If the task has failed, likewise.
        adopt(measuring_.get(), surveyedArea_);
        surveyed_.reset();
        ++version_;
    }
    if (!isMeasuring() && isOutdated()) {
        if (mustMeasure_ || extent_.bounds.empty() || isTiny()) {
            mustMeasure_ = true;
            ++version_;
        } else {
            surveyed_ = 0;
            surveyedArea_ = area_;
        }
    }
    if (surveyed_) {
        advanceSurvey();
    }
}

WorldBox ExtentTracker::bounds() const {
    if (!bounds_) {
        bounds_.emplace();
        for (uint32_t first = 0; Block & block : blocks_) {
            if (std::exchange(block.isStale, false)) {
                block.bounds = {};
                for (uint32_t i = first; i < std::min(first + instancesPerBlock, instances_.indexCount()); ++i) {
                    block.bounds.grow(instances_.at(i) != nullptr ? instances_.at(i)->bounds : WorldBox());
                }
            }
            bounds_->grow(block.bounds);
            first += instancesPerBlock;
        }
    }
    return *bounds_;
}

const Extent& ExtentTracker::measured() const {
    if (mustMeasure_) {
        std::vector<ExtentPart> parts;
        copyParts(0, instances_.indexCount(), parts);
        adopt(measureExtent(parts), area_);
    }
    return extent_;
}

} // namespace aglow::scene
