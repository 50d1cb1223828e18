#include "prt/bake/transfer_builder.h"

#include "prt/bake/entry_packing.h"
#include "prt/bake/key_table.h"
#include "prt/bake/runs.h"
#include "prt/bake/tuning.h"

#include <numbers>
#include <numeric>

namespace aglow::prt {
namespace {

constexpr float fixedPointScale = 65536;
constexpr uint32_t none = Hierarchy::none;

// Appends a row to a block's entries: first those with a tint, and after all of them their tints.
void writeRow(TransferBuilder::Row row, std::span<const uint32_t> numbers, ProbeRecord& probe, Block& block) {
    for (TransferBuilder::Entry& each : row) {
        each.entry.patchNumber = numbers[each.entry.patchNumber];
    }
    // Neighbouring threads then read neighbouring patches, and the file compresses better.
    std::ranges::sort(row, {}, [](const TransferBuilder::Entry& each) {
        return std::tuple(each.tint == 0, each.entry.patchNumber, each.entry.directionAndWeight, each.tint);
    });
    const std::span<TransferEntry> target = std::span(block.entries).subspan(probe.firstEntry);
    for (size_t i = 0; i < row.size(); ++i) {
        target[i] = row[i].entry;
        if (i < probe.tintCount) {
            target[row.size() + i] = {0, row[i].tint};
        }
    }
}

} // namespace

// A probe's rays that hit the same patch within the same sector of directions.
struct TransferBuilder::RayBundle {
    uint32_t patch = 0;         // The surfel, or the patch of the sky, that they hit.
    uint32_t fineCluster = 0;   // Its widest ancestor that subtends no more than `clusterAngle`.
    uint32_t coarseCluster = 0; // The same, for the wider angle that keeps the probe within `maxEntries`.
    uint32_t sector = 0;
    float distance = 0;
    float weight = 0;   // The sum of their solid angles.
    vec3 direction{0};  // The sum of their directions, weighted by solid angle.
    vec3 tintOffset{0}; // The same for their tints' differences from white.
};

TransferBuilder::TransferBuilder(const Grid& grid, Hierarchy hierarchy, uint32_t surfelCount,
                                 const BakeOptions& options)
    : grid_(grid), options_(options), nodes_(std::move(hierarchy.nodes)), firstCluster_(SKY_PATCHES + surfelCount),
      readWeights_(firstCluster_) {}

std::vector<TransferBuilder::RayBundle> TransferBuilder::bundlesOf(const vec3& probe,
                                                                   std::span<const CaptureHit> captureHits,
                                                                   std::span<const uint32_t> patches) const {
    std::vector<RayBundle> bundles;
    bundles.reserve(patches.size());
    KeyTable indices(patches.size());
    for (size_t ray = 0; ray < patches.size(); ++ray) {
        const CaptureHit& captured = captureHits[ray];
        const float weight = weightOf(captured.directionAndWeight);
        if (weight == 0) { // An emitter ray that was discarded.
            continue;
        }
        const uint32_t patch =
            patches[ray] < firstCluster_ ? patches[ray] : patches[ray] - firstCluster_ + countOf(nodes_);
        const uint32_t sector = sectorOf(captured.directionAndWeight);
        const uint32_t index = indices.insert(uint64_t{patch} << 6U | sector);
        if (index == bundles.size()) {
            bundles.push_back({.patch = patch,
                               .coarseCluster = patch,
                               .sector = sector,
                               .distance = glm::distance(probe, node(patch).position)});
        }
        bundles[index].weight += weight;
        bundles[index].direction += weight * directionOf(captured.directionAndWeight);
        bundles[index].tintOffset += weight * (unpackEntryTint(captured.tint) - 1.0F);
    }
    return bundles;
}

// Moves each bundle up the hierarchy while width <= angle * distance, and widens the angle a few times, aiming at
// `maxEntries` distinct clusters.
void TransferBuilder::chooseClusters(std::span<RayBundle> bundles) const {
    float angle = options_.clusterAngle;
    for (uint32_t attempt = 0; attempt < MAX_CLUSTERING_ATTEMPTS; ++attempt) {
        KeyTable distinct(bundles.size() / 2);
        for (RayBundle& bundle : bundles) {
            for (uint32_t parent = node(bundle.coarseCluster).parent;
                 parent != none && nodes_[parent].width <= angle * bundle.distance; parent = nodes_[parent].parent) {
                bundle.coarseCluster = parent;
            }
            bundle.fineCluster = attempt == 0 ? bundle.coarseCluster : bundle.fineCluster;
            if (bundle.patch >= SKY_PATCHES) {
                distinct.insert(bundle.coarseCluster);
            }
        }
        const float overshoot = static_cast<float>(distinct.size()) / static_cast<float>(options_.maxEntries);
        if (overshoot <= 1) {
            break;
        }
        angle = std::max(angle, MIN_WIDENED_ANGLE) * WIDENING_MARGIN * std::pow(overshoot, WIDENING_EXPONENT);
    }
}

uint32_t TransferBuilder::lowestCommonAncestor(std::span<const RayBundle> bundles) const {
    uint32_t common = bundles[0].patch;
    for (const RayBundle& bundle : bundles) {
        for (uint32_t patch = bundle.patch; patch != common;) {
            uint32_t& lower = patch < common ? patch : common;
            lower = nodes_[lower].parent;
        }
    }
    return common;
}

// Merges bundles into one entry, with their total solid angle and their mean direction.
//
// The part of a cluster that the probe does not see may be lit quite differently, so the cluster's mean could leak.
// Unless the probe sees enough of the cluster, the entry therefore reads just one of the fine clusters that it does
// see. `u`, from 0 to 1, picks cluster k with probability w_k / sum(w), so the expected value of sum(w) * L_k is the
// exact sum(w_k L_k). That gives noise in place of bias. A fine cluster counts as seen in full if any ray hits it, so
// this acts only on clusters that are wider than `clusterAngle`.
TransferBuilder::Entry TransferBuilder::entryFor(std::span<RayBundle> bundles, float u) {
    RayBundle sum;
    for (const RayBundle& bundle : bundles) {
        sum.weight += bundle.weight;
        sum.direction += bundle.direction;
        sum.tintOffset += bundle.tintOffset;
    }
    uint32_t surfelsInHitClusters = 0;
    std::span<RayBundle> sampled;
    u *= sum.weight;
    forEachRun(bundles, &RayBundle::fineCluster, [&](std::span<RayBundle> part) {
        surfelsInHitClusters += node(part[0].fineCluster).surfels;
        sampled = u >= 0 ? part : sampled;
        std::ranges::for_each(part, [&](const RayBundle& bundle) { u -= bundle.weight; });
    });
    uint32_t common = lowestCommonAncestor(bundles);
    const bool seesEnough = static_cast<float>(surfelsInHitClusters) >=
                            MIN_VISIBLE_CLUSTER_FRACTION * static_cast<float>(node(common).surfels);
    const std::span<RayBundle> taken = seesEnough ? bundles : sampled;
    common = seesEnough ? common : lowestCommonAncestor(taken);
    for (const RayBundle& bundle : node(common).level != 0 ? taken : taken.first(0)) {
        readWeights_[bundle.patch][node(common).level - 1].fetch_add(
            static_cast<uint64_t>(std::ceil(bundle.weight * fixedPointScale)), std::memory_order_relaxed);
    }
    return {{common, packDirectionAndWeight(sum.direction, sum.weight)},
            sum.tintOffset != vec3(0) ? packEntryTint(sum.weight + sum.tintOffset) : 0};
}

TransferBuilder::Row TransferBuilder::rowOf(const vec3& probe, std::span<const CaptureHit> captureHits,
                                            std::span<const uint32_t> patches) {
    std::vector<RayBundle> unsorted = bundlesOf(probe, captureHits, patches);
    chooseClusters(unsorted);
    std::vector<RayBundle> bundles = groupedBy(groupedBy(unsorted, &RayBundle::fineCluster), &RayBundle::coarseCluster);

    Row row;
    // A golden-ratio sequence over the entries, which starts at a hash of the probe's position.
    float u = glm::fract(glm::dot(probe, vec3(7.13F, 3.71F, 5.39F)) / grid_.voxel);
    const auto addEntry = [&](std::span<RayBundle> run) {
        u = glm::fract(u + std::numbers::phi_v<float>);
        row.push_back(entryFor(run, u));
    };
    forEachRun(std::span(bundles), &RayBundle::coarseCluster, [&](std::span<RayBundle> same) {
        const auto add = [](float sum, const RayBundle& part) { return sum + part.weight; };
        if (std::accumulate(same.begin(), same.end(), 0.0F, add) <= MAX_ENTRY_SOLID_ANGLE / STERADIANS_PER_UNIT) {
            addEntry(same);
            return;
        }
        std::ranges::stable_sort(same, {}, &RayBundle::sector);
        forEachRun(same, &RayBundle::sector, addEntry);
    });
    row.shrink_to_fit();
    return row;
}

// For each node, the solid angle of the rays that hit a surfel below it, but read one of its ancestors.
std::vector<uint64_t> TransferBuilder::memberWeights() const {
    std::vector<uint64_t> weights(nodes_.size());
    for (uint32_t surfel = SKY_PATCHES; surfel < firstCluster_; ++surfel) {
        for (uint32_t member = surfel; nodes_[member].parent != none; member = nodes_[member].parent) {
            for (uint32_t level = nodes_[nodes_[member].parent].level; level <= CLUSTER_LEVELS; ++level) {
                weights[member] += readWeights_[surfel][level - 1];
            }
        }
    }
    return weights;
}

// All surfels are kept, but a cluster only if it has members. A block's surfels come first, in Morton order, so that a
// chunk is compact in space. Its clusters follow by level.
std::vector<std::vector<uint32_t>>
TransferBuilder::nodesOfBlocks(std::span<const std::vector<uint32_t>> members) const {
    std::vector<std::tuple<uint32_t, uint32_t, uint32_t>> order;
    for (uint32_t i = SKY_PATCHES; i < nodes_.size(); ++i) {
        if (nodes_[i].level == 0) {
            order.emplace_back(0, codeOf({glm::clamp(nodes_[i].position / grid_.voxel, 0.F, 1e9F), 0}), i);
        } else if (!members[i].empty()) {
            order.emplace_back(nodes_[i].level, 0, i);
        }
    }
    std::ranges::sort(order);
    std::vector<std::vector<uint32_t>> nodesOf(grid_.blockCount());
    for (const auto& [level, code, i] : order) {
        nodesOf[nodes_[i].block].push_back(i);
    }
    return nodesOf;
}

void TransferBuilder::fill(std::span<Block> blocks, std::span<const Surfel> surfels, std::vector<Row> rows,
                           const Workers& workers) {
    const uint32_t clusterCount = countOf(nodes_) - firstCluster_;
    for (const Surfel& late : surfels.subspan(firstCluster_ - SKY_PATCHES)) {
        nodes_.push_back(nodeOf(grid_, late));
    }
    const std::vector<uint64_t> weights = memberWeights();
    std::vector<std::vector<uint32_t>> members(nodes_.size());
    for (uint32_t i = SKY_PATCHES; i < nodes_.size(); ++i) {
        if (weights[i] != 0) {
            members[nodes_[i].parent].push_back(i);
        }
    }
    const std::vector<std::vector<uint32_t>> nodesOf = nodesOfBlocks(members);
    std::vector<uint32_t> numbers(nodes_.size());
    std::iota(numbers.begin(), numbers.end(), 0);
    for (uint32_t next = SKY_PATCHES; const std::vector<uint32_t>& nodes : nodesOf) {
        std::ranges::for_each(nodes, [&](uint32_t i) { numbers[i] = next++; });
        next = roundUpToPages(next);
    }

    std::span<Row> remainingRows = rows;
    for (size_t number = 0; number < blocks.size(); ++number) {
        Block& block = blocks[number];
        uint32_t entryCount = 0;
        for (size_t i = 0; ProbeRecord & probe : block.probes) {
            const Row& row = remainingRows[i++];
            probe.entryCount = countOf(row);
            probe.tintCount = countOf(row) - static_cast<uint32_t>(std::ranges::count(row, 0U, &Entry::tint));
            probe.firstEntry = std::exchange(entryCount, entryCount + probe.entryCount + probe.tintCount);
        }
        block.entries.reserve(entryCount + nodesOf[number].size());
        block.entries.resize(entryCount);
        // Each row is freed once it is written, so only one block is ever held twice.
        workers.forEach(block.probes.size(),
                        [&](size_t i) { writeRow(std::move(remainingRows[i]), numbers, block.probes[i], block); });
        remainingRows = remainingRows.subspan(block.probes.size());

        for (const uint32_t i : nodesOf[number]) {
            if (nodes_[i].level == 0) {
                block.surfels.push_back(surfels[i - SKY_PATCHES - (i < firstCluster_ ? 0 : clusterCount)]);
                continue;
            }
            block.clusters.push_back({countOf(block.entries), countOf(members[i]), nodes_[i].level});
            const uint64_t maxWeight =
                weights[std::ranges::max(members[i], {}, [&](uint32_t m) { return weights[m]; })];
            for (const uint32_t member : members[i]) {
                const float weight = static_cast<float>(weights[member]) / static_cast<float>(maxWeight);
                block.entries.push_back({numbers[member], packDirectionAndWeight({}, weight)});
            }
        }
    }
}

} // namespace aglow::prt
