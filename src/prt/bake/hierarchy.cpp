#include "prt/bake/hierarchy.h"

#include "prt/bake/runs.h"

#include <numeric>

namespace aglow::prt {
namespace {

// Union-find over `count` items. An edge pairs a key with an item, and items that share a key are connected. Returns
// for each item the lowest index in its component.
std::vector<uint32_t> connectedComponents(size_t count, std::vector<std::pair<uint32_t, uint32_t>> edges) {
    std::vector<uint32_t> labels(count);
    std::iota(labels.begin(), labels.end(), 0);
    const auto root = [&](uint32_t i) {
        while (labels[i] != i) {
            i = labels[i] = labels[labels[i]];
        }
        return i;
    };
    std::ranges::sort(edges);
    for (size_t i = 1; i < edges.size(); ++i) {
        if (edges[i].first == edges[i - 1].first) {
            const uvec2 roots(root(edges[i].second), root(edges[i - 1].second));
            labels[std::max(roots.x, roots.y)] = std::min(roots.x, roots.y);
        }
    }
    std::ranges::transform(labels, labels.begin(), root);
    return labels;
}

// A node that has no parent yet.
struct Candidate {
    uint32_t node = 0;
    uint32_t kind = 0;
    Aabb box;
    std::vector<uint32_t> probes;   // All that its surfels see.
    std::array<uint32_t, 5> cell{}; // Its block, its grid cell and its kind.
    uint32_t component = 0;
};

// Builds one level, on a grid whose cells are 2^level surfels wide. In each cell, the candidates of one kind that are
// connected through shared probes become a cluster. A candidate that stays alone moves up unchanged.
std::vector<Candidate> buildLevel(std::vector<Hierarchy::Node>& nodes, std::vector<Candidate> candidates,
                                  uint32_t level, float surfelWidth) {
    for (Candidate& candidate : candidates) {
        const Hierarchy::Node& node = nodes[candidate.node];
        const vec3 inCells = node.position / std::ldexp(surfelWidth, static_cast<int>(level));
        const uvec3 cell = ivec3(glm::clamp(glm::floor(inCells), -1e9F, 1e9F));
        candidate.cell = {node.block, cell.z, cell.y, cell.x, candidate.kind};
    }
    std::ranges::stable_sort(candidates, {}, &Candidate::cell);

    std::vector<Candidate> parents;
    const auto mergeIntoCluster = [&](std::span<Candidate> members) {
        Candidate& merged = parents.emplace_back(std::move(members.front()));
        if (members.size() == 1) {
            return;
        }
        const uint32_t first = std::exchange(merged.node, countOf(nodes));
        nodes[first].parent = merged.node;
        uint32_t surfels = nodes[first].surfels;
        for (const Candidate& member : members.subspan(1)) {
            nodes[member.node].parent = merged.node;
            surfels += nodes[member.node].surfels;
            merged.box.grow(member.box);
            merged.probes.insert(merged.probes.end(), member.probes.begin(), member.probes.end());
        }
        std::ranges::sort(merged.probes);
        merged.probes.erase(std::unique(merged.probes.begin(), merged.probes.end()), merged.probes.end());
        const float width = largest(merged.box.size()) + surfelWidth;
        nodes.push_back({nodes[first].position, width, Hierarchy::none, nodes[first].block, level, surfels});
    };
    forEachRun(std::span(candidates), &Candidate::cell, [&](std::span<Candidate> sameCell) {
        std::vector<std::pair<uint32_t, uint32_t>> edges;
        for (uint32_t i = 0; i < sameCell.size(); ++i) {
            std::ranges::for_each(sameCell[i].probes, [&](uint32_t probe) { edges.emplace_back(probe, i); });
        }
        for (size_t i = 0; const uint32_t component : connectedComponents(sameCell.size(), std::move(edges))) {
            sameCell[i++].component = component;
        }
        std::ranges::stable_sort(sameCell, {}, &Candidate::component);
        forEachRun(sameCell, &Candidate::component, mergeIntoCluster);
    });
    return parents;
}

} // namespace

Hierarchy::Node nodeOf(const Grid& grid, const Surfel& surfel) {
    const ivec3 block = glm::clamp(surfel.position, grid.min, grid.max) / grid.widthOf({});
    return {.position = surfel.position, .block = grid.numberOf(glm::min(block, grid.blocks - 1))};
}

Hierarchy buildHierarchy(const Grid& grid, std::span<const Surfel> surfels, std::span<const uint32_t> kinds) {
    std::vector<Hierarchy::Node> nodes(SKY_PATCHES);
    std::vector<Candidate> candidates;
    for (const Surfel& surfel : surfels) {
        Candidate& candidate = candidates.emplace_back(
            Candidate{countOf(nodes), kinds[nodes.size() - SKY_PATCHES], {surfel.position, surfel.position}});
        std::ranges::copy_if(std::bit_cast<std::array<uint32_t, 4>>(surfel.probes),
                             std::back_inserter(candidate.probes),
                             [](uint32_t probe) { return probe != probes::AGLOW_NO_PROBE; });
        nodes.push_back(nodeOf(grid, surfel));
    }
    for (uint32_t level = 1; level <= CLUSTER_LEVELS; ++level) {
        candidates = buildLevel(nodes, std::move(candidates), level, grid.surfelWidth);
    }
    return {std::move(nodes)};
}

} // namespace aglow::prt
