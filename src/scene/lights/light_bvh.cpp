#include "scene/lights/light_bvh.h"

#include <numeric>

namespace aglow::scene {
namespace {

constexpr size_t binCount = 12;
// Below this depth nodes are split at the median, so that no arrangement of lights makes a tree much deeper.
constexpr uint32_t maxUnbalancedDepth = 16;
// More rebuilds a tree of moving lights less often, and samples it with more noise.
constexpr double maxCostGrowth = 1.5;

// A node misjudges the light near it, and more so the larger and brighter it is.
double costOf(const Aabb& box, double intensity) {
    return box.empty() ? 0 : intensity * glm::dot(dvec3(box.size()), dvec3(box.size()));
}

struct Bin {
    Aabb box{};
    double intensity = 0;

    Bin operator+(const Bin& other) const { return {unionOf(box, other.box), intensity + other.intensity}; }
};

// Reorders two or more lights along their longest axis, and returns how many belong to the first child.
size_t split(std::span<uint32_t> lights, std::span<const LightBvh::Leaf> leaves, bool atMedian) {
    Aabb centres;
    for (const uint32_t light : lights) {
        centres.grow(leaves[light].bounds.box.centre());
    }
    const int axis = longestAxis(centres.size());
    const auto coordinate = [&](uint32_t light) { return leaves[light].bounds.box.centre()[axis]; };
    if (atMedian || lights.size() <= 4 || !std::isnormal(centres.size()[axis])) {
        std::ranges::nth_element(lights, lights.begin() + std::ssize(lights) / 2, {}, coordinate);
        return lights.size() / 2;
    }

    const auto binOf = [&](uint32_t light) {
        const float fraction = (coordinate(light) - centres.min[axis]) / centres.size()[axis];
        return std::min(static_cast<size_t>(fraction * binCount), binCount - 1);
    };
    // A dark light may be switched on later, so each counts as no dimmer than a tenth of the mean.
    double total = 0;
    std::ranges::for_each(lights, [&](uint32_t light) { total += leaves[light].bounds.intensity; });
    const double least = 0.1 * total / static_cast<double>(lights.size()) + 1e-30;
    std::array<Bin, binCount> bins{};
    for (const uint32_t light : lights) {
        Bin& bin = bins.at(binOf(light));
        bin = bin + Bin{leaves[light].bounds.box, leaves[light].bounds.intensity + least};
    }
    std::array<Bin, binCount> upTo{};
    std::array<Bin, binCount> from{};
    std::partial_sum(bins.begin(), bins.end(), upTo.begin());
    std::partial_sum(bins.rbegin(), bins.rend(), from.rbegin());
    const auto costAfter = [&](size_t bin) {
        return costOf(upTo.at(bin).box, upTo.at(bin).intensity) +
               costOf(from.at(bin + 1).box, from.at(bin + 1).intensity);
    };
    size_t best = 0;
    for (size_t bin = 1; bin + 1 < binCount; ++bin) {
        best = costAfter(bin) < costAfter(best) ? bin : best;
    }
    const auto second =
        std::partition(lights.begin(), lights.end(), [&](uint32_t light) { return binOf(light) <= best; });
    return static_cast<size_t>(second - lights.begin());
}

} // namespace

void LightBvh::clear() {
    nodes_.release(range_);
    leafNodes_.clear();
}

void LightBvh::build(std::span<const Leaf> leaves) {
    clear();
    if (leaves.empty()) {
        return;
    }
    range_ = nodes_.add(2 * std::max<size_t>(leaves.size() - 1, 1));
    const std::span<LightBvhNode> nodes = nodes_.edit(range_);
    std::ranges::fill(nodes, LightBvhNode{.index = LIGHT_BVH_LEAF, .parent = NO_LIGHT_INDEX});
    bounds_.assign(range_.count, {});
    leafNodes_.resize(leaves.size());
    cost_ = 0;
    std::vector<uint32_t> order(leaves.size());
    std::iota(order.begin(), order.end(), 0);

    struct Task {
        std::span<uint32_t> lights;
        uint32_t node, depth;
    };
    const size_t inFirst = order.size() > 1 ? split(order, leaves, false) : 1;
    std::vector<Task> tasks{{std::span(order).subspan(inFirst), 1, 1}, {std::span(order).first(inFirst), 0, 1}};
    for (uint32_t nextPair = 2; !tasks.empty();) {
        const auto [lights, node, depth] = tasks.back();
        tasks.pop_back();
        if (lights.size() == 1) {
            leafNodes_[lights[0]] = node;
            nodes[node].index = leaves[lights[0]].index;
        } else if (!lights.empty()) {
            const size_t count = split(lights, leaves, depth > maxUnbalancedDepth);
            tasks.push_back({lights.subspan(count), nextPair + 1, depth + 1});
            tasks.push_back({lights.first(count), nextPair, depth + 1});
            nodes[node].index = range_.first + nextPair;
            nextPair += 2;
        }
        if ((nodes[node].index & LIGHT_BVH_LEAF) == 0) { // The children may be the top of another tree.
            for (LightBvhNode& child : nodes_.edit({nodes[node].index, 2})) {
                child.parent = range_.first + node;
            }
        }
    }
    refitAll(leaves);
    relativeCostWhenBuilt_ = relativeCost();
}

void LightBvh::setBounds(uint32_t node, const LightBounds& bounds) {
    cost_ += costOf(bounds.box, bounds.intensity) - costOf(bounds_[node].box, bounds_[node].intensity);
    bounds_[node] = bounds;
    store(bounds, nodes_.fill(range_)[node]);
}

LightBounds LightBvh::boundsOfChildren(uint32_t node) const {
    const uint32_t first = nodes_.items()[range_.first + node].index - range_.first;
    return unionOf(bounds_[first], bounds_[first + 1]);
}

void LightBvh::refit(uint32_t light, const LightBounds& bounds) {
    uint32_t node = leafNodes_[light];
    setBounds(node, bounds);
    for (nodes_.edit({range_.first + node, 1}); node >= 2; nodes_.edit({range_.first + node, 1})) {
        node = nodes_.items()[range_.first + node].parent - range_.first;
        setBounds(node, boundsOfChildren(node));
    }
}

void LightBvh::refitAll(std::span<const Leaf> leaves) {
    const std::span<LightBvhNode> nodes = nodes_.edit(range_);
    for (size_t light = 0; light < leaves.size(); ++light) {
        setBounds(leafNodes_[light], leaves[light].bounds);
    }
    for (uint32_t pair = range_.count - 2; pair >= 2; pair -= 2) {
        setBounds(nodes[pair].parent - range_.first, unionOf(bounds_[pair], bounds_[pair + 1]));
    }
}

// Dimming all lights together does not change it.
double LightBvh::relativeCost() const {
    return cost_ / std::max<double>(bounds().intensity, 1e-30);
}

bool LightBvh::hasDegraded() const {
    return size() > 2 && relativeCost() > maxCostGrowth * relativeCostWhenBuilt_ + 1e-12;
}

} // namespace aglow::scene
