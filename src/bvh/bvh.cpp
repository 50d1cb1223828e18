#include "bvh/bvh.h"

#include "base/workers.h"
#include "bvh/binary_builder.h"
#include "bvh/linear_builder.h"
#include "bvh/reinsertion.h"

#include <glm/gtc/type_ptr.hpp>

#include <algorithm>
#include <utility>

namespace aglow::bvh {
namespace {

constexpr int nodeWidth = 4;

// A subset of up to so many items is one thread's work.
constexpr size_t maxSubsetItems = 16384;
// From this size on a subset is collapsed at once, so that the binary nodes of a large tree never all exist together. A
// smaller one waits for the rest, so that it may share a wide node with its neighbours.
constexpr size_t minCollapsedItems = 256;
// Beyond this, memory and its traffic count for more than the few steps that emptier leaves would spare.
constexpr size_t maxQuadsForLooseLeaves = 1U << 20U;

// Finds the cheapest way to collapse the binary tree into wide nodes, by dynamic programming (Ylitie et al. 2017).
// A node and a quad each cost the tracer one iteration. With C(n, s) the cost of a subtree in up to s slots:
//
//     C(n, 1) = min(area(n) * quads(n)    , area(n) + D(n, 4))        a leaf, or a wide node
//     C(n, s) = min(C(n, 1), D(n, s))
//     D(n, s) = the least C(first, k) + C(second, s - k) over k       the slots are dealt to its children
void computeCollapseCosts(BuildNode& node, const BvhLimits& limits) { // NOLINT(misc-no-recursion): the height bounds it
    const float area = node.box.halfArea();
    if (node.children[0] == nullptr) {
        node.costs.fill(area);
        node.isWideLeaf = node.collapsed == nullptr;
        return;
    }
    const auto [first, second] = node.children;
    computeCollapseCosts(*first, limits);
    computeCollapseCosts(*second, limits);
    for (int slots = 2; slots <= nodeWidth; ++slots) {
        for (int toFirst = 1; toFirst < slots; ++toFirst) {
            if (const float cost = first->costs[toFirst - 1] + second->costs[slots - toFirst - 1];
                toFirst == 1 || cost < node.costs[slots - 1]) {
                node.costs[slots - 1] = cost;
                node.firstSlots[slots - 1] = toFirst;
            }
        }
    }
    const float asLeaf = area * static_cast<float>(node.leafCount);
    node.isWideLeaf = node.leafCount <= limits.leafSize && (limits.fillsLeaves || asLeaf <= area + node.costs.back());
    node.costs[0] = node.isWideLeaf ? asLeaf : area + node.costs.back();
    for (int slots = 2; slots < nodeWidth; ++slots) {
        if (node.costs[0] < node.costs[slots - 1]) {
            node.costs[slots - 1] = node.costs[0];
            node.firstSlots[slots - 1] = 0;
        }
    }
}

// The binary nodes that become the children of one wide node.
struct Children {
    std::array<const BuildNode*, nodeWidth> nodes{};
    uint32_t count = 0;
    uint32_t height = 0;

    void add(const BuildNode& node, int slots) { // NOLINT(misc-no-recursion): the slots bound it
        if (const int toFirst = node.firstSlots[slots - 1]; toFirst != 0) {
            add(*node.children[0], toFirst);
            add(*node.children[1], slots - toFirst);
        } else {
            nodes[count++] = &node;
            height = std::max<uint32_t>(height, node.height);
        }
    }
};

void addItems(const BuildNode& node, Bvh& bvh) { // NOLINT(misc-no-recursion): a leaf holds four at most
    if (node.leafCount == 1) {
        bvh.order.push_back(node.item);
    } else {
        addItems(*node.children[0], bvh);
        addItems(*node.children[1], bvh);
    }
}

uint32_t append(const Bvh& subtree, Bvh& bvh) {
    const uvec2 bases(bvh.nodes.size(), bvh.order.size());
    std::ranges::transform(subtree.nodes, std::back_inserter(bvh.nodes),
                           [&](const BvhNode& node) { return relocated(node, bases); });
    bvh.order.insert(bvh.order.end(), subtree.order.begin(), subtree.order.end());
    return bases.x;
}

// Traversal leaves a node's other children on the stack. Where that could overflow it, the node keeps only its two
// binary children, so that the subtree needs no more entries than it is high.
uint32_t addNode(const BuildNode& node, uint32_t stackRoom, Bvh& bvh) { // NOLINT(misc-no-recursion)
    if (node.collapsed != nullptr) {
        return append(std::exchange(*node.collapsed, {}), bvh);
    }
    Children children;
    children.add(node, nodeWidth);
    if (children.count - 1 + children.height > stackRoom) {
        children = {{node.children[0], node.children[1]}, 2};
    }
    const auto index = static_cast<uint32_t>(bvh.nodes.size());
    bvh.nodes.emplace_back();
    for (int slot = 0; slot < nodeWidth; ++slot) {
        const BuildNode* own = children.nodes[slot];
        uint32_t child = NO_CHILD;
        if (own != nullptr && own->isWideLeaf) {
            child = LEAF_CHILD + static_cast<uint32_t>(bvh.order.size() * 4) + own->leafCount - 1;
            addItems(*own, bvh);
        } else if (own != nullptr) {
            child = addNode(*own, stackRoom - (children.count - 1), bvh);
        }
        bvh.nodes[index].children[slot] = child;
        setChildBox(bvh.nodes[index], slot, own != nullptr ? own->box : Aabb());
    }
    return index;
}

Bvh collapse(BuildNode& root, BvhLimits limits, size_t expectedNodes) {
    computeCollapseCosts(root, limits);
    Bvh bvh;
    bvh.order.reserve(root.leafCount);
    bvh.nodes.reserve(expectedNodes);
    addNode(root, limits.stackRoom, bvh);
    return bvh;
}

uint8_t stackNeededBy(const Bvh& bvh) {
    std::vector<uint8_t> needs(bvh.nodes.size());
    for (size_t index = needs.size(); index-- > 0;) {
        int siblings = -1;
        for (const uint32_t child : childrenOf(bvh.nodes[index])) {
            siblings += child != NO_CHILD ? 1 : 0;
            needs[index] = std::max<uint8_t>(needs[index], isNode(child) ? needs[child] : 0);
        }
        needs[index] += siblings;
    }
    return needs.front();
}

// A part of the items, on its way to becoming the subtree at `node`.
struct Job {
    Subset subset;
    BuildNode* node = nullptr;
    std::deque<BuildNode> binary{};
    Bvh collapsed{};

    void run(const Splitter& splitter, BvhLimits limits, bool mayCollapse) {
        limits.stackRoom = subset.maxHeight;
        binary = buildBinaryTree(std::move(subset), splitter);
        reinsertLargestSubtrees(binary, limits.stackRoom);
        *node = binary.front();
        if (mayCollapse && node->leafCount >= minCollapsedItems) {
            collapsed = collapse(binary.front(), limits, 0);
            *node = {.box = node->box,
                     .collapsed = &collapsed,
                     .leafCount = node->leafCount,
                     .height = stackNeededBy(collapsed)};
            binary = {};
        }
    }
};

// The top of the tree is split level by level, until each subset is small. The result is the same for any workers.
Bvh build(Subset all, std::span<const Quad> quads, BvhLimits limits, const Workers& workers) {
    const Splitter splitter(quads, all.box.halfArea());
    std::deque<BuildNode> top;
    std::deque<Job> small;
    std::vector<std::pair<Subset, BuildNode*>> large;
    const auto add = [&](Subset subset) {
        BuildNode* node = &top.emplace_back(BuildNode{subset.box});
        if (subset.items.size() > maxSubsetItems) {
            large.emplace_back(std::move(subset), node);
        } else {
            small.push_back({std::move(subset), node});
        }
        return node;
    };
    add(std::move(all));
    std::vector<BuildNode*> splitNodes;
    while (!large.empty()) {
        auto level = std::exchange(large, {});
        std::vector<std::array<Subset, 2>> halves(level.size());
        workers.forEach(level.size(), [&](size_t i) { halves[i] = splitSubset(std::move(level[i].first), splitter); });
        for (size_t i = 0; i < level.size(); ++i) {
            splitNodes.emplace_back(level[i].second)->children = {add(std::move(halves[i][0])),
                                                                  add(std::move(halves[i][1]))};
        }
    }
    workers.forEach(small.size(), [&](size_t i) { small[i].run(splitter, limits, !splitNodes.empty()); });
    std::for_each(splitNodes.rbegin(), splitNodes.rend(), std::mem_fn(&BuildNode::sumUpChildren));

    size_t expectedNodes = top.size();
    std::ranges::for_each(small,
                          [&](const Job& job) { expectedNodes += job.collapsed.nodes.size() + job.binary.size() / 8; });
    return collapse(top.front(), limits, expectedNodes);
}

template <typename Primitive, typename BoxOfPrimitive>
Subset subsetOf(std::span<const Primitive> primitives, uint32_t maxHeight, const BoxOfPrimitive& boxOf) {
    Subset all{.maxHeight = maxHeight};
    all.items.reserve(primitives.size());
    for (const Primitive& primitive : primitives) {
        all.items.push_back({boxOf(primitive), static_cast<uint32_t>(all.items.size())});
        all.box.grow(all.items.back().box);
    }
    return all;
}

} // namespace

Bvh buildBvh(std::span<const Aabb> boxes, BvhLimits limits, const Workers& workers) {
    return build(subsetOf(boxes, limits.stackRoom, std::identity()), {}, limits, workers);
}

Bvh buildBvh(std::span<const Quad> quads, BvhPreference preference, const Workers& workers) {
    if (quads.empty()) {
        return {};
    }
    if (preference == BvhPreference::Quick) {
        return buildLinearBvh(quads);
    }
    const bool isSmall = preference == BvhPreference::Small;
    Subset all = subsetOf(quads, BLAS_STACK, [](const Quad& quad) { return boundsOf(quad); });
    all.maxDuplicates = isSmall ? 0 : quads.size() / 2;
    const BvhLimits limits{QUADS_PER_LEAF, BLAS_STACK, isSmall || quads.size() > maxQuadsForLooseLeaves};
    return build(std::move(all), quads, limits, workers);
}

BvhNode relocated(BvhNode node, uvec2 bases) {
    for (uint32_t& child : std::span(glm::value_ptr(node.children), nodeWidth)) {
        child += isNode(child) ? bases.x : 0;
        child += child >= LEAF_CHILD && child < INSTANCE_CHILD ? 4 * bases.y : 0;
    }
    return node;
}

Aabb boundsOf(const BvhNode& node) {
    const auto smallest = [](const vec4& v) { return std::min({v.x, v.y, v.z, v.w}); };
    return {{smallest(node.minX), smallest(node.minY), smallest(node.minZ)},
            -vec3(smallest(-node.maxX), smallest(-node.maxY), smallest(-node.maxZ))};
}

// Through pointers, since glm's indexing branches.
void setChildBox(BvhNode& node, int slot, const Aabb& box) {
    glm::value_ptr(node.minX)[slot] = box.min.x;
    glm::value_ptr(node.minY)[slot] = box.min.y;
    glm::value_ptr(node.minZ)[slot] = box.min.z;
    glm::value_ptr(node.maxX)[slot] = box.max.x;
    glm::value_ptr(node.maxY)[slot] = box.max.y;
    glm::value_ptr(node.maxZ)[slot] = box.max.z;
}

} // namespace aglow::bvh
