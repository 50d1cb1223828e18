#include "prt/bake/layout_builder.h"

#include "base/workers.h"
#include "prt/bake/tuning.h"

#include <glm/packing.hpp>

namespace aglow::prt {
namespace {

static_assert(PROBES_PER_CORNER == probes::AGLOW_PROBES_PER_CORNER);

using probes::AGLOW_BRANCH, probes::AGLOW_KIND_BITS, probes::AGLOW_NO_PROBE, probes::AGLOW_REGION;

} // namespace

LayoutBuilder::LayoutBuilder(Fit fit, const BakeOptions& options)
    : fit_(std::move(fit)), options_(options),
      clearance_(options.clearance > 0 ? options.clearance : CLEARANCE_PER_SPACING * grid().spacing) {
    beginRound();
}

uint32_t LayoutBuilder::cornerIndexOf(const Cell& corner) {
    const auto [entry, isNew] = cornerIndices_.try_emplace(corner.key(), countOf(corners_));
    if (isNew) {
        corners_.emplace_back(vec3(corner.at) * grid().voxel, grid().widthOf(corner));
    }
    return entry->second;
}

// Lists the octrees' leaves and their corners. A leaf whose corners are as they were in the last round keeps its
// regions.
void LayoutBuilder::beginRound() {
    std::unordered_map<uint64_t, LeafPlan> previousLeaves;
    for (LeafPlan& leaf : std::exchange(leaves_, {})) {
        previousLeaves.emplace(leaf.cell.key(), std::move(leaf));
    }
    fit_.octree.walk(fit_.triangles, [&](const Cell& cell, std::span<const uint32_t> nearby) {
        if (!fit_.octree.isSplit(cell)) {
            leaves_.push_back({.cell = cell, .nearby = {nearby.begin(), nearby.end()}});
        }
    });
    std::ranges::sort(leaves_, {}, [&](const LeafPlan& leaf) {
        return std::pair(grid().numberOf(leaf.cell.block()), codeOf(leaf.cell));
    });
    // The smallest leaf that uses a corner limits how far its probes may move. If that changes, the corner is relocated
    // again.
    std::vector<Corners> corners;
    std::unordered_map<uint64_t, uint32_t> finestLayers; // By the position of the corner.
    for (LeafPlan& leaf : leaves_) {
        corners.push_back(fit_.octree.cornersOf(leaf.cell));
        leaf.hanging = corners.back().hanging;
        for (const Cell& corner : corners.back().cells) {
            uint32_t& layer = finestLayers.try_emplace(Cell{corner.at}.key(), corner.layer).first->second;
            layer = std::min(layer, corner.layer);
        }
    }
    for (size_t i = 0; i < leaves_.size(); ++i) {
        LeafPlan& leaf = leaves_[i];
        std::ranges::transform(corners[i].cells, leaf.cornerIndices.begin(), [&](const Cell& corner) {
            return cornerIndexOf({corner.at, finestLayers[Cell{corner.at}.key()]});
        });
        if (const auto old = previousLeaves.find(leaf.cell.key());
            old != previousLeaves.end() && old->second.cornerIndices == leaf.cornerIndices) {
            leaf = std::move(old->second);
        } else {
            pendingLeaves_.push_back(i);
        }
    }
}

std::vector<VisibilitySample> LayoutBuilder::nextVisibilitySamples(size_t leafCount) {
    const std::span<const size_t> batch = std::span(pendingLeaves_).last(std::min(leafCount, pendingLeaves_.size()));
    pendingSamples_.resize(batch.size());
    fit_.octree.workers().forEach(batch.size(), [&](size_t i) {
        LeafPlan& leaf = leaves_[batch[i]];
        pendingSamples_[i] = sampleLeaf(grid().boxOf(leaf.cell), fit_.triangles, std::exchange(leaf.nearby, {}));
    });
    std::vector<VisibilitySample> gpuSamples;
    for (size_t i = 0; i < batch.size(); ++i) {
        const LeafPlan& leaf = leaves_[batch[i]];
        const auto indices = std::bit_cast<std::array<uvec4, 2>>(leaf.cornerIndices);
        const float width = grid().widthOf(leaf.cell);
        const vec3 centre = grid().boxOf(leaf.cell).centre();
        for (const LeafSamples::Point& point : pendingSamples_[i].points) {
            gpuSamples.push_back({centre + width * point.position, width, point.normal, 0, {indices[0], indices[1]}});
        }
    }
    return gpuSamples;
}

// Interpolation is wrong where a surface is occluded by something nearer than the probes, and most wrong where it sees
// no probe at all:
//   priority = contact scale * sum(occlusion) / (samples + prior) + (needs a fallback probe ? a large constant : 0).
float LayoutBuilder::splitPriorityOf(const LeafPlan& leaf, const LeafSamples& samples,
                                     std::span<const VisibilityResult> results) const {
    vec2 occlusion(0, OCCLUSION_PRIOR_SAMPLES); // The sum, and the count.
    for (size_t i = 0; i < results.size(); ++i) {
        if (results[i].visibleProbes != 0 && samples.points[i].normal != vec3(0)) {
            occlusion += vec2(results[i].occlusion, 1);
        }
    }
    const bool needsFallback = std::ranges::any_of(
        leaf.partition.regions, [](const RegionPlan& region) { return region.fallbackProbe.has_value(); });
    if (leaf.cell.layer > options_.surfaceLayer || leaf.cell.layer <= options_.finestLayer) {
        return 0;
    }
    const float meanOcclusion = leaf.cell.layer > options_.gapLayer ? occlusion.x / occlusion.y : 0;
    return meanOcclusion * (samples.hasSeveralInstances ? CONTACT_PRIORITY_SCALE : 1) +
           (needsFallback ? FALLBACK_SPLIT_PRIORITY : 0);
}

void LayoutBuilder::addVisibilityResults(std::span<const VisibilityResult> results) {
    std::vector<size_t> firsts{0};
    for (const LeafSamples& samples : pendingSamples_) {
        firsts.push_back(firsts.back() + samples.points.size());
    }
    const size_t remaining = pendingLeaves_.size() - pendingSamples_.size();
    fit_.octree.workers().forEach(pendingSamples_.size(), [&](size_t i) {
        LeafPlan& leaf = leaves_[pendingLeaves_[remaining + i]];
        const std::span<const VisibilityResult> leafResults = results.subspan(firsts[i], firsts[i + 1] - firsts[i]);
        leaf.partition = partition(pendingSamples_[i], leafResults, clearance_ / grid().widthOf(leaf.cell));
        leaf.splitPriority = splitPriorityOf(leaf, pendingSamples_[i], leafResults);
    });
    pendingLeaves_.resize(remaining);
}

bool LayoutBuilder::refine(size_t spareProbes) {
    std::vector<const LeafPlan*> candidates;
    for (const LeafPlan& leaf : leaves_) {
        if (leaf.splitPriority > MIN_SPLIT_PRIORITY) {
            candidates.push_back(&leaf);
        }
    }
    std::ranges::stable_sort(candidates, std::greater(), &LeafPlan::splitPriority);
    const size_t before = fit_.octree.splitCount();
    const auto maxSplits = static_cast<size_t>(static_cast<double>(spareProbes) / PROBES_PER_SPLIT);
    for (size_t i = 0; i < candidates.size() && fit_.octree.splitCount() < before + maxSplits; ++i) {
        fit_.octree.split(candidates[i]->cell);
    }
    if (fit_.octree.splitCount() == before) {
        return false;
    }
    beginRound();
    return true;
}

// Numbers the probes while it writes the leaves into their blocks. A corner's probes belong to the first block in which
// a region sees one of them, and a probe that no region sees is dropped.
class LayoutBuilder::Numbering {
public:
    explicit Numbering(const LayoutBuilder& layout) : layout_(layout), uses_(layout.cornerProbes_.size()) {
        for (const LeafPlan& leaf : layout.leaves_) {
            uint32_t candidates = 0;
            std::ranges::for_each(leaf.partition.regions,
                                  [&](const RegionPlan& plan) { candidates |= plan.candidates; });
            for (uint32_t corner = 0; corner < 8; ++corner) {
                CornerUse& use = uses_[leaf.cornerIndices.at(corner)];
                use.probes |= ofCorner(candidates, corner);
                // A hanging corner stands for one of the parent's.
                const float width =
                    layout.grid().widthOf(leaf.cell) * ((leaf.hanging >> corner & 1U) != 0 ? 2.0F : 1.0F);
                use.leafWidth = std::max(use.leafWidth, width);
            }
        }
    }

    uint32_t moved = 0;

    void beginBlock(const Block* previous) {
        first_ += previous != nullptr ? roundUpToPages(countOf(previous->probes)) : 0;
    }

    void addLeaf(const LeafPlan& leaf, Block& block) {
        const auto toBlockLink = [splits = countOf(block.splits), regions = countOf(block.regions)](uint32_t link) {
            const uint32_t kind = link & AGLOW_KIND_BITS;
            return link + (kind == AGLOW_BRANCH ? splits : 0) + (kind == AGLOW_REGION ? regions : 0);
        };
        block.leaves.push_back({codeOf(leaf.cell), toBlockLink(leaf.partition.link), leaf.hanging});
        for (const Split& split : leaf.partition.splits) {
            block.splits.push_back({split.plane, {toBlockLink(split.links[0]), toBlockLink(split.links[1])}});
        }
        for (const RegionPlan& plan : leaf.partition.regions) {
            block.regions.push_back(regionOf(leaf, plan, block));
        }
    }

private:
    struct CornerUse {
        uint32_t probes = 0; ///< A bit for each of its CornerProbes that some region sees.
        float leafWidth = 0; ///< Of the largest leaf that uses it.
        uint32_t firstNumber = AGLOW_NO_PROBE;
    };

    static uint32_t ofCorner(uint32_t candidates, uint32_t corner) {
        return candidates >> PROBES_PER_CORNER * corner & ((1U << PROBES_PER_CORNER) - 1);
    }

    void add(const vec3& position, const vec3& offset, float leafWidth, Block& block) {
        block.probes.push_back({.position = position,
                                .offset = glm::packSnorm4x8(vec4(offset, 0)),
                                .reach = REACH_PER_LEAF_WIDTH * leafWidth});
        block.distanceMaps.emplace_back();
        moved += offset != vec3(0) ? 1 : 0;
    }

    // Where planes only approximate the surfaces, a lit point can fall into the wrong region, such as the dark hollow
    // of an arch. The corners that a region does not use then keep the least weight, and their distance maps decide.
    Region regionOf(const LeafPlan& leaf, const RegionPlan& plan, Block& block) {
        Region region{};
        const auto fillEmptyCorners = [&](uint32_t candidates, uint32_t weight) {
            for (uint32_t corner = 0; uint32_t & word : region) {
                word = word != 0 ? word
                                 : wordOf(leaf.cornerIndices.at(corner), ofCorner(candidates, corner), weight, block);
                ++corner;
            }
        };
        fillEmptyCorners(plan.candidates, probes::AGLOW_FULL_WEIGHT);
        if (plan.fallbackProbe) {
            addFallbackProbe(leaf, *plan.fallbackProbe, region, block);
        }
        fillEmptyCorners(leaf.partition.isExact ? 0 : ~0U, 0);
        return region;
    }

    // It takes the nearest corner that has no probe for this region, if there is one.
    void addFallbackProbe(const LeafPlan& leaf, const vec3& offset, Region& region, Block& block) {
        const Aabb box = layout_.grid().boxOf(leaf.cell);
        const vec3 position = box.centre() + offset * box.size();
        const auto rankOf = [&](size_t corner) {
            return std::pair(region.at(corner) != 0,
                             glm::distance(position, vec3(layout_.corners_[leaf.cornerIndices.at(corner)])));
        };
        const size_t nearest = std::ranges::min(std::array<size_t, 8>{0, 1, 2, 3, 4, 5, 6, 7}, {}, rankOf);
        if (region.at(nearest) == 0) {
            region.at(nearest) = cornerWord(first_ + countOf(block.probes), 1);
            add(position, offset, box.size().x, block);
        }
    }

    // The corner word for some of a corner's probes. It is 0 for none.
    uint32_t wordOf(uint32_t cornerIndex, uint32_t wanted, uint32_t weight, Block& block) {
        CornerUse& use = uses_[cornerIndex];
        const bool isNew = use.firstNumber == AGLOW_NO_PROBE;
        if ((wanted & use.probes) == 0) {
            return 0;
        }
        use.firstNumber = isNew ? first_ + countOf(block.probes) : use.firstNumber;
        const vec4 corner = layout_.corners_[cornerIndex];
        uint32_t candidates = 0;
        for (uint32_t i = 0, kept = 0; i < PROBES_PER_CORNER; ++i) {
            if ((use.probes >> i & 1U) == 0) {
                continue;
            }
            candidates |= (wanted >> i & 1U) << kept++;
            if (const vec3 position = layout_.cornerProbes_[cornerIndex].probes[i]; isNew) {
                add(position, (position - vec3(corner)) / corner.w, use.leafWidth, block);
                // Relocation draws a probe toward any surface near it, so one that has not moved has none.
                block.probes.back().isInOpenAir =
                    position == vec3(corner) || corner.w > OPEN_AIR_SPACINGS * layout_.grid().spacing ? 1 : 0;
            }
        }
        return cornerWord(use.firstNumber, candidates, weight);
    }

    const LayoutBuilder& layout_;
    std::vector<CornerUse> uses_;
    uint32_t first_ = 0;
};

std::vector<Block> LayoutBuilder::blocks(Index::Head& head) const {
    std::vector<std::vector<const LeafPlan*>> leavesOf(grid().blockCount());
    std::vector<bool> invalid(cornerProbes_.size());
    for (const LeafPlan& leaf : leaves_) {
        leavesOf[grid().numberOf(leaf.cell.block())].push_back(&leaf);
        std::ranges::for_each(leaf.cornerIndices, [&](uint32_t cornerIndex) {
            invalid[cornerIndex] = cornerProbes_[cornerIndex].probes[0].w == 0;
        });
    }
    std::vector<Block> blocks(leavesOf.size());
    Numbering numbering(*this);
    for (size_t i = 0; i < blocks.size(); ++i) {
        numbering.beginBlock(i > 0 ? &blocks[i - 1] : nullptr);
        std::ranges::for_each(leavesOf[i], [&](const LeafPlan* leaf) { numbering.addLeaf(*leaf, blocks[i]); });
    }
    head.grid = grid();
    head.movedProbes = numbering.moved;
    head.invalidCorners = static_cast<uint32_t>(std::count(invalid.begin(), invalid.end(), true));
    return blocks;
}

} // namespace aglow::prt
