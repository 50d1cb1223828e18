#include "bvh/binary_builder.h"

#include <bit>

namespace aglow::bvh {
namespace {

// One thread splits a larger subset while the others wait, and a spatial split takes several times as long.
constexpr size_t maxItemsForSpatialSplit = 1U << 21U;

// Builds depth first. The current node's items are always at the end of one list, so spatial splits can add to them.
struct Builder {
    Splitter splitter;
    std::vector<Item> items;
    size_t duplicatesLeft;
    std::deque<BuildNode> nodes{};

    Splitter::Halves split(const Group& group, uint32_t height) {
        const bool mustBalance = static_cast<uint32_t>(std::bit_width(group.count - 1)) >= height;
        return mustBalance ? Splitter::splitAtMedian(items, group.count) : splitter.split(items, group, duplicatesLeft);
    }

    BuildNode* buildNode(const Group& group, uint32_t height) { // NOLINT(misc-no-recursion): the height bounds it
        BuildNode& node = nodes.emplace_back(BuildNode{group.box});
        if (group.count == 1) {
            node.item = items.back().index;
            items.pop_back();
            return &node;
        }
        const auto [first, last] = split(group, height);
        // Part of the budget of duplicates is held back for the first child, which also gets what the last leaves.
        const size_t kept = duplicatesLeft * first.count / (first.count + last.count) / 2;
        duplicatesLeft -= kept;
        node.children[1] = buildNode(last, height - 1);
        duplicatesLeft += kept;
        node.children[0] = buildNode(first, height - 1);
        node.children[0]->parent = node.children[1]->parent = &node;
        node.sumUpChildren();
        return &node;
    }
};

} // namespace

std::array<Subset, 2> splitSubset(Subset subset, Splitter splitter) {
    const size_t keptForChildren = subset.items.size() > maxItemsForSpatialSplit ? subset.maxDuplicates : 0;
    Builder builder{std::move(splitter), std::move(subset.items), subset.maxDuplicates - keptForChildren};
    const auto [first, last] = builder.split({builder.items.size(), subset.box}, subset.maxHeight);
    builder.duplicatesLeft += keptForChildren;
    const size_t lastDuplicates = builder.duplicatesLeft * last.count / (first.count + last.count);
    const std::span<const Item> lastItems = std::span(builder.items).last(last.count);
    Subset second{{lastItems.begin(), lastItems.end()}, last.box, subset.maxHeight - 1, lastDuplicates};
    builder.items.resize(first.count);
    if (builder.items.capacity() > 4 * first.count) {
        builder.items.shrink_to_fit();
    }
    return {Subset{std::move(builder.items), first.box, subset.maxHeight - 1, builder.duplicatesLeft - lastDuplicates},
            std::move(second)};
}

std::deque<BuildNode> buildBinaryTree(Subset subset, Splitter splitter) {
    Builder builder{std::move(splitter), std::move(subset.items), subset.maxDuplicates};
    builder.buildNode({builder.items.size(), subset.box}, subset.maxHeight);
    return std::move(builder.nodes);
}

} // namespace aglow::bvh
