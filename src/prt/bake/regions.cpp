#include "prt/bake/regions.h"

#include "prt/bake/tuning.h"

#include <glm/gtc/packing.hpp>

#include <bitset>

namespace aglow::prt {
namespace {

using SampleSet = std::bitset<maxSamplesPerLeaf>;

// This must classify a point as aglowDescendLeaf does at run time. A sample lies further off its own surface than
// rounding reaches, so a flat plane needs no tolerance.
bool isAbove(const LeafSamples::Plane& plane, const LeafSamples::Point& point) {
    const float alignment = glm::dot(vec3(plane.equation), point.normal);
    const float bias = std::copysign(
        std::clamp(probes::AGLOW_ALIGNMENT_GAIN * std::abs(alignment) - probes::AGLOW_TIGHT_DEAD_ZONE, 0.0F, 1.0F),
        alignment);
    return glm::dot(plane.equation, vec4(point.position, 1)) + (plane.isFlat ? 0 : bias * probes::AGLOW_MIN_TOLERANCE) >
           0;
}

uvec2 packed(const LeafSamples::Plane& plane) {
    const auto bits = std::bit_cast<uvec2>(glm::packSnorm4x16(plane.equation));
    return {(bits.x & ~probes::AGLOW_FLAT_PLANE) | (plane.isFlat ? probes::AGLOW_FLAT_PLANE : 0), bits.y};
}

// Two probes are in the same space if some sample sees both, directly or through a chain of such pairs. Returns the
// probes of each space.
std::vector<uint32_t> spacesOf(std::span<const VisibilityResult> results) {
    std::vector<uint32_t> spaces;
    for (const VisibilityResult& result : results) {
        uint32_t joined = result.visibleProbes;
        std::ranges::for_each(spaces,
                              [&](uint32_t space) { joined |= (space & result.visibleProbes) != 0 ? space : 0; });
        if (joined != 0) {
            std::erase_if(spaces, [&](uint32_t space) { return (space & joined) != 0; });
            spaces.push_back(joined);
        }
    }
    return spaces;
}

float sizeOf(const SampleSet& set) {
    return static_cast<float>(set.count());
}

class PartitionBuilder {
public:
    PartitionBuilder(const LeafSamples& samples, std::span<const VisibilityResult> results, float clearance)
        : samples_(samples), results_(results), clearance_(clearance), spaces_(spacesOf(results)),
          labels_(spaces_.size()) {
        // Samples inside solids are usually ignored: if the solid had a region of its own, which has no probes, a point
        // on its surface could fall into it and turn black. They count only where the planes are exact and the solid is
        // spacious enough to be a room that was modelled inside out.
        float solidOpenness = 0;
        for (const VisibilityResult& result : results) {
            solidOpenness += result.isInsideSolid != 0 ? result.escapeFraction - MIN_ESCAPE_FRACTION : 0;
        }
        for (size_t i = 0; i < results.size(); ++i) {
            const VisibilityResult& result = results[i];
            seesAnyProbe_[i] = result.visibleProbes != 0;
            seesNoProbe_[i] =
                result.visibleProbes == 0 && result.isInsideSolid == 0 && result.escapeFraction > MIN_ESCAPE_FRACTION;
            relevant_[i] = seesAnyProbe_[i] || seesNoProbe_[i] ||
                           (result.isInsideSolid != 0 && samples.isPlanar && solidOpenness > 0);
            for (size_t space = 0; space < spaces_.size(); ++space) {
                labels_[space][i] = (result.visibleProbes & spaces_[space]) != 0;
            }
        }
        labels_.push_back(~seesAnyProbe_);
        for (const LeafSamples::Plane& plane : samples.planes) {
            SampleSet& above = abovePlanes_.emplace_back();
            for (size_t i = 0; i < results.size(); ++i) {
                above[i] = isAbove(plane, samples.points[i]);
            }
        }
    }

    Partition build() {
        partition_.link = buildSubtree(relevant_, 0).link;
        partition_.isExact = samples_.isPlanar;
        return std::move(partition_);
    }

private:
    struct Subtree {
        uint32_t link = 0;
        float cost = 0;
    };

    // Gini impurity, weighted by the set's size n: the sum over the labels of n p (1 - p), where p is the fraction of
    // the set that has the label.
    float impurity(const SampleSet& set) const {
        const float size = sizeOf(set);
        float sum = 0;
        for (const SampleSet& label : labels_) {
            const float positives = sizeOf(set & label);
            sum += positives * (size - positives);
        }
        return sum / std::max(size, 1.0F);
    }

    std::optional<size_t> bestPlane(const SampleSet& set) const {
        std::optional<size_t> best;
        float minCost = 0;
        for (size_t plane = 0; plane < abovePlanes_.size(); ++plane) {
            if (const SampleSet upper = set & abovePlanes_[plane]; upper.any() && upper != set) {
                if (const float cost = impurity(upper) + impurity(set ^ upper); !best || cost < minCost) {
                    best = plane;
                    minCost = cost;
                }
            }
        }
        return best;
    }

    // Grows the subtree fully and prunes afterwards, because a split may gain nothing alone: the corner of a room is
    // separated only by the last of its walls. A subtree's cost is its regions' impurity, plus `minGain` for each
    // split.
    Subtree buildSubtree(const SampleSet& set, uint32_t depth) { // NOLINT(misc-no-recursion): bounded by maxSplitDepth
        const float unsplitCost = impurity(set);
        const float minGain = samples_.isPlanar ? MIN_PLANAR_SPLIT_GAIN : MIN_NONPLANAR_SPLIT_GAIN;
        const bool maySplit =
            unsplitCost > minGain && depth < (samples_.isPlanar ? maxSplitDepth : MAX_NONPLANAR_SPLIT_DEPTH);
        if (const std::optional<size_t> plane = maySplit ? bestPlane(set) : std::nullopt) {
            const SampleSet upper = set & abovePlanes_[*plane];
            const uint32_t firstSplit = countOf(partition_.splits);
            const size_t firstRegion = partition_.regions.size();
            partition_.splits.emplace_back();
            const Subtree lowerTree = buildSubtree(set ^ upper, depth + 1);
            const Subtree upperTree = buildSubtree(upper, depth + 1);
            if (const float cost = lowerTree.cost + upperTree.cost + minGain; cost < unsplitCost) {
                partition_.splits[firstSplit] = {packed(samples_.planes[*plane]), {lowerTree.link, upperTree.link}};
                return {probes::AGLOW_BRANCH | firstSplit, cost};
            }
            partition_.splits.resize(firstSplit);
            partition_.regions.resize(firstRegion);
        }
        return {addRegion(set), unsplitCost};
    }

    // A position just above the most open of the samples.
    vec3 fallbackProbeFor(const SampleSet& seesNoProbe) const {
        size_t best = maxSamplesPerLeaf;
        const auto score = [&](size_t i) { return results_[i].freeHeight - results_[i].occlusion; };
        for (size_t i = 0; i < results_.size(); ++i) {
            best = seesNoProbe[i] && (best == maxSamplesPerLeaf || score(i) > score(best)) ? i : best;
        }
        return samples_.points[best].position +
               samples_.points[best].normal * std::min(clearance_, results_[best].freeHeight / 2);
    }

    // Returns the region's link, or 0 if it gets no probes.
    uint32_t addRegion(const SampleSet& set) {
        RegionPlan plan;
        for (size_t space = 0; space < spaces_.size(); ++space) {
            plan.candidates |= (set & labels_[space]).any() ? spaces_[space] : 0;
        }
        if (sizeOf(set & seesNoProbe_) > FALLBACK_PROBE_RATIO * sizeOf(set & seesAnyProbe_)) {
            plan.fallbackProbe = fallbackProbeFor(set & seesNoProbe_);
        } else if (plan.candidates == 0) {
            return 0;
        }
        partition_.regions.push_back(plan);
        return probes::AGLOW_REGION | (countOf(partition_.regions) - 1);
    }

    const LeafSamples& samples_;
    std::span<const VisibilityResult> results_;
    float clearance_;
    SampleSet relevant_, seesAnyProbe_, seesNoProbe_; // `relevant_` leaves out the samples in cracks and solids.
    std::vector<uint32_t> spaces_;
    std::vector<SampleSet> labels_;      // The samples of each space, and last those that are in none.
    std::vector<SampleSet> abovePlanes_; // The samples above each plane.
    Partition partition_;
};

} // namespace

Partition partition(const LeafSamples& samples, std::span<const VisibilityResult> results, float clearance) {
    return PartitionBuilder(samples, results, clearance).build();
}

} // namespace aglow::prt
