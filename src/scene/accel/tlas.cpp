#include "scene/accel/tlas.h"

namespace aglow::scene {
namespace {

constexpr uint32_t nodesPerPage = 256;
constexpr uint32_t maxGap = 8; // Sending so many unchanged nodes again is cheaper than another transfer.

} // namespace

uint32_t Tlas::inBuffer(uint32_t node) const {
    return pages_[node / nodesPerPage] + node % nodesPerPage;
}

// It keeps an eighth to spare, so that the first instances to be added do not make the buffer grow.
void Tlas::update(const Workers& workers) {
    tree.update(workers);
    if (pages_.size() * nodesPerPage < tree.nodeCount()) {
        const size_t wanted = (tree.nodeCount() + tree.nodeCount() / 8) / nodesPerPage + 1;
        pages_.reserve(wanted);
        while (pages_.size() < wanted) {
            pages_.push_back(nodes_.allocate(nodesPerPage).first);
        }
    }
}

void Tlas::upload(gpu::Recorder& recorder) {
    std::vector<uint32_t> changed(tree.changedNodes().begin(), tree.changedNodes().end());
    std::ranges::sort(changed);
    std::vector<bvh::BvhNode> nodes;
    std::vector<gpu::Recorder::ByteRange> ranges;
    nodes.reserve(changed.size());
    for (uint32_t next = 0; const uint32_t last : changed) {
        for (next = last - next <= maxGap ? next : last; next <= last; ++next) {
            bvh::BvhNode& node = nodes.emplace_back(tree.node(next));
            const auto place = [&](uint32_t child) { return bvh::isNode(child) ? inBuffer(child) : child; };
            node.children = {place(node.children.x), place(node.children.y), place(node.children.z),
                             place(node.children.w)};
            ranges.push_back({inBuffer(next) * sizeof(node), sizeof(node)});
        }
    }
    recorder.upload(nodes_.buffer(), std::as_bytes(std::span(nodes)), ranges);
    tree.forgetChanges();
}

} // namespace aglow::scene
