// The CPU builders' invariants. scene/tracer_test.cpp traces rays through what they build.
#include "base/workers.h"
#include "bvh/bvh.h"
#include "bvh/dynamic_bvh.h"
#include "bvh/reinsertion.h"
#include "support/random.h"

#include <gmock/gmock.h>

#include <numeric>

namespace aglow::tests {
namespace {

// The most entries that a depth-first traversal from `node` can hold: at each level, the siblings not yet visited.
uint32_t stackNeeded(const bvh::Bvh& tree, uint32_t node) { // NOLINT(misc-no-recursion)
    uint32_t children = 0;
    uint32_t deepest = 0;
    for (int slot = 0; slot < 4; ++slot) {
        const uint32_t child = tree.nodes[node].children[slot];
        children += child != bvh::NO_CHILD ? 1 : 0;
        deepest = std::max(deepest, bvh::isNode(child) ? stackNeeded(tree, child) : 0);
    }
    return children - 1 + deepest;
}

// The primitives of each leaf that a traversal reaches when it descends into the boxes that hold `point`.
std::vector<uint32_t> primitivesAt(const bvh::Bvh& tree, const vec3& point, float margin) {
    std::vector<uint32_t> primitives;
    for (std::vector<uint32_t> stack{0}; !stack.empty();) {
        const bvh::BvhNode& node = tree.nodes.at(stack.back());
        stack.pop_back();
        for (int slot = 0; slot < 4; ++slot) {
            const Aabb box{{node.minX[slot], node.minY[slot], node.minZ[slot]},
                           {node.maxX[slot], node.maxY[slot], node.maxZ[slot]}};
            const uint32_t child = node.children[slot];
            if (child == bvh::NO_CHILD || !box.padded(margin).contains({point, point})) {
                continue;
            }
            if (bvh::isNode(child)) {
                stack.push_back(child);
                continue;
            }
            const uint32_t leaf = child & bvh::CHILD_PAYLOAD;
            for (uint32_t i = 0; i <= leaf % 4; ++i) {
                primitives.push_back(tree.order.at(leaf / 4 + i));
            }
        }
    }
    return primitives;
}

testing::AssertionResult listsEachOnce(std::vector<uint32_t> order, size_t count) {
    std::vector<uint32_t> all(count);
    std::iota(all.begin(), all.end(), 0);
    std::ranges::sort(order);
    return testing::AssertionResult(order == all);
}

TEST(Bvh, EachBoxIsInOneLeafAndInsideAllOfItsAncestors) {
    Random random(1);
    for (const uint32_t count : {1U, 2U, 5U, 500U, 40000U}) {
        std::vector<Aabb> boxes(count);
        for (Aabb& box : boxes) {
            const vec3 centre = random.below(4) == 0 ? vec3(1) : random.point(8); // No plane separates equal centres.
            const vec3 halfSize = glm::abs(random.point(1));
            box = {centre - halfSize, centre + halfSize};
        }
        const bvh::Bvh tree = bvh::buildBvh(boxes, {1 + count % 4, bvh::BLAS_STACK}, {});
        EXPECT_TRUE(listsEachOnce(tree.order, count));
        for (uint32_t i = 0; i < count; i += 1 + count / 500) {
            ASSERT_THAT(primitivesAt(tree, boxes[i].min, 0), testing::Contains(i));
            ASSERT_THAT(primitivesAt(tree, boxes[i].max, 0), testing::Contains(i));
        }
    }
}

TEST(Bvh, ADegenerateChainStaysWithinAnyStackLimit) {
    // Each box is a little larger than the last and lies just behind it, so the SAH favours one long chain.
    std::vector<Aabb> boxes;
    for (uint32_t i = 0; i < 3000; ++i) {
        const float size = 1e-9F * std::pow(1.015F, static_cast<float>(i));
        boxes.push_back({vec3(-1, -1, 1) * size, vec3(2, 2, 1) * size});
    }
    ASSERT_GT(stackNeeded(bvh::buildBvh(boxes, {1, 1000}, {}), 0), 30U) << "without a limit it must need more";
    for (const uint32_t limit : {18U, 21U, 30U}) {
        const bvh::Bvh tree = bvh::buildBvh(boxes, {1, limit}, {});
        EXPECT_LE(stackNeeded(tree, 0), limit);
        EXPECT_TRUE(listsEachOnce(tree.order, boxes.size()));
    }
}

TEST(Bvh, SpatialSplitsCoverEachTriangleAndAddAtMostHalfAsManyReferences) {
    Random random(9);
    std::vector<bvh::Quad> slivers;
    for (uint32_t i = 0; i < 600; ++i) {
        const vec3 a = random.point(8);
        const vec3 b = a + random.point(0.6F);
        const vec3 c = a + random.point(i % 4 == 0 ? 9 : 0.3F);
        slivers.push_back({.a = a, .b = b, .c = c, .d = c + random.point(0.5F)});
    }
    EXPECT_TRUE(listsEachOnce(bvh::buildBvh(slivers, bvh::BvhPreference::Small, {}).order, slivers.size()));
    const bvh::Bvh tree = bvh::buildBvh(slivers, bvh::BvhPreference::Fast, {});
    EXPECT_THAT(tree.order.size(), testing::AllOf(testing::Gt(700U), testing::Le(900U)));
    for (uint32_t i = 0; i < 8 * slivers.size(); ++i) {
        const bvh::Quad& quad = slivers[i / 8];
        const vec3 onEdge = glm::mix(quad.a, i % 2 == 0 ? quad.b : quad.d, random.between(0, 1));
        ASSERT_THAT(primitivesAt(tree, glm::mix(onEdge, quad.c, random.between(0, 1)), 1e-5F),
                    testing::Contains(i / 8));
    }
}

// Lists a binary tree's items and returns the sum of its inner nodes' areas, to which the SAH cost is proportional.
float innerArea(const bvh::BuildNode& node, std::vector<uint32_t>& items) { // NOLINT(misc-no-recursion)
    if (node.children[0] == nullptr) {
        items.push_back(node.item);
        return 0;
    }
    float area = node.box.halfArea();
    for (const bvh::BuildNode* child : node.children) {
        EXPECT_TRUE(node.box.contains(child->box) && node.height > child->height);
        area += innerArea(*child, items);
    }
    return area;
}

TEST(Bvh, ReinsertionLowersTheCostAndKeepsTheItemsAndTheHeight) {
    Random random(4);
    bvh::Subset all;
    for (uint32_t i = 0; i < 2000; ++i) { // A split by centres serves a few long boxes among small ones badly.
        const vec3 centre = random.point(8);
        const vec3 halfSize = glm::abs(random.point(i % 20 == 0 ? 5 : 0.1F));
        all.items.push_back({{centre - halfSize, centre + halfSize}, i});
        all.box.grow(all.items.back().box);
    }
    for (const uint32_t maxHeight : {12U, 14U, 40U}) {
        all.maxHeight = maxHeight;
        std::deque<bvh::BuildNode> nodes = bvh::buildBinaryTree(all, {{}, all.box.halfArea()});
        std::vector<uint32_t> items;
        const float before = innerArea(nodes.front(), items);
        bvh::reinsertLargestSubtrees(nodes, maxHeight);
        items.clear();
        EXPECT_LT(innerArea(nodes.front(), items), 0.95F * before) << maxHeight;
        EXPECT_TRUE(listsEachOnce(items, all.items.size()));
        EXPECT_LE(nodes.front().height, maxHeight);
    }
}

TEST(Bvh, AQuickOneHoldsEachQuadWithinTheStackHoweverTheyCluster) {
    Random random(2);
    std::vector<bvh::Quad> quads;
    for (uint32_t i = 0; i < 5000; ++i) {
        const vec3 a = random.point(std::exp2(-static_cast<float>(i % 14)));
        quads.push_back({.a = a, .b = 1.1F * a, .c = a, .d = 0.9F * a});
    }
    const bvh::Bvh tree = bvh::buildBvh(quads, bvh::BvhPreference::Quick, {});
    EXPECT_TRUE(listsEachOnce(tree.order, quads.size()));
    EXPECT_LE(stackNeeded(tree, 0), bvh::BLAS_STACK);
    for (uint32_t i = 0; i < quads.size(); i += 7) {
        ASSERT_THAT(primitivesAt(tree, quads[i].b, 0), testing::Contains(i));
    }
}

// Keeps a copy of a DynamicBvh from its changed nodes alone, as the GPU does.
struct MirroredTree {
    size_t update() {
        tree.update(Workers::none());
        copy.nodes.resize(tree.nodeCount());
        for (const uint32_t index : tree.changedNodes()) {
            bvh::BvhNode& node = copy.nodes[index] = tree.node(index);
            for (int slot = 0; slot < 4; ++slot) {
                if (const uint32_t child = node.children[slot]; !bvh::isNode(child) && child != bvh::NO_CHILD) {
                    node.children[slot] = bvh::LEAF_CHILD + 4 * (child - bvh::INSTANCE_CHILD);
                }
            }
        }
        const size_t changed = tree.changedNodes().size();
        tree.forgetChanges();
        return changed;
    }

    bvh::DynamicBvh tree;
    bvh::Bvh copy;
};

TEST(Bvh, ADynamicOneFollowsAnyEditsAndTouchesFewNodes) {
    constexpr uint32_t count = 20000;
    Random random(3);
    MirroredTree mirrored;
    mirrored.copy.order.resize(count);
    std::iota(mirrored.copy.order.begin(), mirrored.copy.order.end(), 0);
    std::vector<vec3> centres(count);
    std::vector<bool> isPresent(count);
    const auto put = [&](uint32_t item, const vec3& centre) {
        centres[item] = centre;
        isPresent[item] = true;
        mirrored.tree.set(item, {centre - 0.5F, centre + 0.5F});
    };
    for (uint32_t item = 0; item < count; ++item) {
        put(item, random.point(50));
    }
    mirrored.update();

    size_t changedNodes = 0;
    constexpr uint32_t rounds = 20000;
    for (uint32_t round = 0; round < rounds; ++round) { // New items arrive in a row, as along a flight.
        const uint32_t gone = random.below(count);
        const uint32_t nudged = random.below(count);
        put(nudged, centres[nudged] + random.point(1));
        mirrored.tree.remove(gone);
        isPresent[gone] = false;
        put(random.below(count), vec3(0.02F * static_cast<float>(round), 0, 0) + random.point(10));
        changedNodes += mirrored.update();
    }
    EXPECT_LT(changedNodes / rounds, 30U);
    EXPECT_LE(stackNeeded(mirrored.copy, 0), bvh::TLAS_STACK);
    for (uint32_t item = 0; item < count; ++item) {
        ASSERT_EQ(std::ranges::count(primitivesAt(mirrored.copy, centres[item] + 0.49F, 0), item),
                  isPresent[item] ? 1 : 0);
    }
}

} // namespace
} // namespace aglow::tests
