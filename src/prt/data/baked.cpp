#include "prt/data/baked.h"

#include "base/access.h"
#include "prt/data/geometry.h"

namespace aglow {
namespace prt {

Bake bind(Index index, std::vector<Block> blocks) {
    index.blocks.resize(blocks.size());
    std::ranges::transform(blocks, index.blocks.begin(), &Block::counts);
    index.assignNumbers();
    Bake bake{detail::Access::wrap<BakeIndex>(std::make_shared<const Index>(std::move(index))), {}};
    for (Block& block : blocks) {
        block.index = implOf(bake.index);
        block.number = countOf(bake.blocks);
        bake.blocks.push_back(detail::Access::wrap<BakedBlock>(std::make_shared<const Block>(std::move(block))));
    }
    return bake;
}

} // namespace prt

BakeStatistics BakeIndex::statistics() const {
    BakeStatistics all{.spacing = impl_->head.grid.spacing,
                       .blocks = blockCount(),
                       .movedProbes = impl_->head.movedProbes,
                       .invalidCorners = impl_->head.invalidCorners};
    uint64_t treeRows = 0;
    for (const prt::BlockCounts& block : impl_->blocks) {
        all.leaves += block.leaves;
        all.probes += block.probes;
        all.surfels += block.surfels;
        all.clusters += block.clusters;
        all.entries += block.entries;
        treeRows += uint64_t{block.leaves} * 4 / 3 + block.splits + uint64_t{block.regions} * 2;
    }
    constexpr size_t patchBytes = sizeof(prt::PatchState) + sizeof(vec4); // With its bounding sphere.
    all.gpuBytes = treeRows * sizeof(uvec4) + all.entries * sizeof(prt::TransferEntry) +
                   all.probes * (sizeof(prt::ProbeRecord) + sizeof(probes::AglowBakedProbe) + sizeof(prt::DistanceMap) +
                                 sizeof(prt::ProbeSchedule) + sizeof(uint32_t)) +
                   all.surfels * (sizeof(prt::Surfel) + sizeof(vec4) + patchBytes) +
                   all.clusters * (sizeof(prt::Cluster) + patchBytes);
    return all;
}

uint32_t BakeIndex::blockCount() const {
    return prt::countOf(impl_->blocks);
}

std::optional<Box> BakeIndex::blockBounds(uint32_t block) const {
    if (block >= blockCount()) {
        return std::nullopt;
    }
    const prt::Grid& grid = impl_->head.grid;
    const uvec3 size = grid.blocks;
    const Aabb box = grid.boxOf({.at = {block % size.x, block / size.x % size.y, block / size.x / size.y}});
    return Box{toPosition(grid.origin + dvec3(box.min)), toPosition(grid.origin + dvec3(box.max))};
}

bool BakeIndex::isOf(const Scene& scene) const {
    const Result<bool> matches = guarded([&] {
        std::vector<prt::BakedInstance> instances = prt::bakedInstancesOf(scene::SceneView(scene));
        const uint64_t ofAll = prt::fingerprintOf(instances);
        // A bake in which glass was a hole fits too.
        std::erase_if(instances, [](const prt::BakedInstance& instance) { return instance.isSeeThrough; });
        return ofAll == impl_->head.fingerprint || prt::fingerprintOf(instances) == impl_->head.fingerprint;
    });
    return matches && *matches;
}

uint32_t BakedBlock::number() const {
    return impl_->number;
}

} // namespace aglow
