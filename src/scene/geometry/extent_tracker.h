#pragma once

#include "scene/changes.h"
#include "scene/geometry/measure_extent.h"

#include <future>

namespace aglow::scene {

/// Keeps the scene's bounds, and measures its Extent again when much has changed.
///
/// That takes many milliseconds in all but the smallest scenes. So the instances are copied over some frames, a task
/// measures them, and the old Extent holds meanwhile.
class ExtentTracker {
public:
    ExtentTracker(const gpu::Device& device, const Meshes& meshes, const Instances& instances)
        : device_(device), meshes_(meshes), instances_(instances) {}

    void reserve(uint32_t instance); ///< After it, `observe` cannot fail.
    void observe(const Change& change, uint32_t instance);
    void endFrame();

    WorldBox bounds() const;        ///< Always up to date.
    const Extent& measured() const; ///< The first is measured on the spot, when it is first asked for.
    uint32_t version() const { return version_; }
    bool isMeasuring() const { return surveyed_ || measuring_.valid(); }

private:
    struct Block { // Of instances that follow each other by index.
        WorldBox bounds;
        bool isStale = false;
    };

    bool isOutdated();
    bool isTiny() const;
    void copyParts(uint32_t first, uint32_t end, std::vector<ExtentPart>& parts) const;
    void adopt(Extent extent, double area) const;
    void advanceSurvey();

    const gpu::Device& device_;
    const Meshes& meshes_;
    const Instances& instances_;
    mutable std::vector<Block> blocks_;
    mutable std::optional<WorldBox> bounds_;

    mutable Extent extent_;
    mutable double keptArea_ = 0; // How much of the area that it was measured from is still there, at least.
    double surveyedArea_ = 0;     // Likewise, of the survey that is under way.
    mutable bool mustMeasure_ = true;
    std::optional<uint32_t> surveyed_; // While instances are being copied, the index of the next.
    std::vector<ExtentPart> parts_;
    std::future<Extent> measuring_;

    uint32_t version_ = 0;
    WorldBox boundsAtVersion_;
    WorldBox addedSinceVersion_;
    double areaAtVersion_ = 0;
    double area_ = 0;
    size_t countAtVersion_ = 0;
    bool hasNewFeatures_ = false;

    // The instances that have moved beyond `boundsAtVersion_` in this frame.
    WorldBox movedOutBounds_;
    double movedOutArea_ = 0;
};

} // namespace aglow::scene
