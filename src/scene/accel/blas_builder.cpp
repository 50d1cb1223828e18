#include "scene/accel/blas_builder.h"

#include "base/workers.h"

namespace aglow::scene {
namespace {

constexpr size_t quadsPerTask = 65536;

// Calls `body(first, end)` for runs that together cover all below `count`.
template <typename Body>
void forEachRun(size_t count, const Workers& workers, const Body& body) {
    workers.forEach(ceilDiv(count, quadsPerTask),
                    [&](size_t task) { body(task * quadsPerTask, std::min((task + 1) * quadsPerTask, count)); });
}

Quad quadOf(const BlasPart& part, size_t index) {
    const uvec4& corners = part.geometry->quads[index];
    const auto at = [&](uint32_t vertex) {
        const vec3& position = part.geometry->positions[vertex];
        return part.instance == NO_INSTANCE ? position : vec3(transformPoint(part.transform, position));
    };
    return {at(corners.x), part.firstIndexRow + static_cast<uint32_t>(index),
            at(corners.y), part.flags,
            at(corners.z), part.instance,
            at(corners.w), part.flags};
}

std::vector<Quad> quadsOf(const std::vector<BlasPart>& parts, const Workers& workers) {
    std::vector<size_t> starts{0};
    std::ranges::for_each(parts,
                          [&](const BlasPart& part) { starts.push_back(starts.back() + part.geometry->quads.size()); });
    std::vector<Quad> quads(starts.back());
    forEachRun(quads.size(), workers, [&](size_t first, size_t end) {
        size_t part = std::ranges::upper_bound(starts, first) - starts.begin() - 1;
        for (size_t i = first; i < end; ++i) {
            while (i == starts[part + 1]) {
                ++part;
            }
            quads[i] = quadOf(parts[part], i - starts[part]);
        }
    });
    return quads;
}

std::vector<uint8_t> depthsOf(std::span<const bvh::BvhNode> nodes) {
    std::vector<uint8_t> depths(nodes.size());
    for (size_t index = 0; index < nodes.size(); ++index) {
        for (const uint32_t child : bvh::childrenOf(nodes[index])) {
            if (bvh::isNode(child)) {
                depths[child] = depths[index] + 1;
            }
        }
    }
    return depths;
}

} // namespace

BuiltBlas buildBlas(const std::vector<BlasPart>& parts, std::optional<bvh::BvhPreference> preference,
                    const Workers& workers) {
    std::vector<Quad> quads = quadsOf(parts, workers);
    BuiltBlas built;
    if (!preference) {
        const auto others =
            std::stable_partition(quads.begin(), quads.end(), [](const Quad& quad) { return quad.flags == 0; });
        built.opaqueCount = static_cast<uint32_t>(others - quads.begin());
        built.quads = std::move(quads);
        return built;
    }
    bvh::Bvh tree = bvh::buildBvh(quads, *preference, workers);
    built.quads.resize(tree.order.size());
    forEachRun(tree.order.size(), workers, [&](size_t first, size_t end) {
        for (size_t i = first; i < end; ++i) {
            built.quads[i] = quads[tree.order[i]];
        }
    });
    built.opaqueCount = static_cast<uint32_t>(built.quads.size());
    built.nodes = std::move(tree.nodes);
    built.depths = parts.front().instance == NO_INSTANCE ? depthsOf(built.nodes) : std::vector<uint8_t>();
    built.isQuick = preference == bvh::BvhPreference::Quick;
    return built;
}

} // namespace aglow::scene
