#include "scene/bvh.h"

#include <glm/gtc/type_ptr.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <future>

namespace aglow::scene {
namespace {

constexpr int width = 4;
constexpr int mostBins = 32;
constexpr size_t mostItemsForOneThread = 65536;

struct Item {
    Aabb box;
    uint32_t index = 0;

    vec3 doubledCentre() const { return box.low + box.high; }
};

struct Group {
    std::span<Item> items;
    Aabb box;
};

Group groupOf(std::span<Item> items) {
    Group group{items, {}};
    for (const Item& item : items) {
        group.box.grow(item.box);
    }
    return group;
}

Aabb centresOf(std::span<const Item> items) {
    Aabb centres;
    for (const Item& item : items) {
        centres.grow(item.doubledCentre());
    }
    return centres;
}

std::array<Group, 2> splitInHalf(std::span<Item> items) {
    const int axis = longestAxis(centresOf(items).size());
    const size_t half = items.size() / 2;
    std::ranges::nth_element(items, items.begin() + static_cast<ptrdiff_t>(half), {},
                             [axis](const Item& item) { return item.doubledCentre()[axis]; });
    return {groupOf(items.first(half)), groupOf(items.subspan(half))};
}

struct Bin {
    Aabb box;
    uint32_t count = 0;

    void add(const Bin& other) {
        box.grow(other.box);
        count += other.count;
    }
    float cost() const { return box.halfArea() * static_cast<float>(count); }
};

struct Split {
    float cost = std::numeric_limits<float>::infinity();
    int axis = -1;
    int firstRightBin = 0;
    Aabb left, right;
};

class Builder {
public:
    Builder(const Item* firstItem, uint32_t leafSize) : firstItem_(firstItem), leafSize_(leafSize) {}

    std::vector<BvhNode> build(const Group& group, uint32_t stackRoom) { // NOLINT(misc-no-recursion): see addNode
        addNode(group, stackRoom);
        return std::move(nodes_);
    }

private:
    void considerAxis(int axis, int binCount, Split& best) {
        const std::array<Bin, mostBins>& bins = bins_[axis];
        rightOf_[binCount - 1] = bins[binCount - 1];
        for (int i = binCount - 2; i > 0; --i) {
            rightOf_[i] = rightOf_[i + 1];
            rightOf_[i].add(bins[i]);
        }
        Bin left;
        for (int i = 1; i < binCount; ++i) {
            left.add(bins[i - 1]);
            if (left.count != 0 && rightOf_[i].count != 0 && left.cost() + rightOf_[i].cost() < best.cost) {
                best = {left.cost() + rightOf_[i].cost(), axis, i, left.box, rightOf_[i].box};
            }
        }
    }

    std::array<Group, 2> splitByArea(std::span<Item> items) {
        const int binCount = static_cast<int>(std::min<size_t>(mostBins, 2 + items.size()));
        const Aabb centres = centresOf(items);
        const vec3 scale = static_cast<float>(binCount) / glm::max(centres.size(), 1e-30F);
        const auto binOf = [&](const Item& item) {
            return glm::min(ivec3((item.doubledCentre() - centres.low) * scale), binCount - 1);
        };
        for (std::array<Bin, mostBins>& bins : bins_) {
            std::fill_n(bins.begin(), binCount, Bin{});
        }
        for (const Item& item : items) {
            const ivec3 bin = binOf(item);
            bins_[0][bin.x].add({item.box, 1});
            bins_[1][bin.y].add({item.box, 1});
            bins_[2][bin.z].add({item.box, 1});
        }
        Split best;
        for (int axis = 0; axis < 3; ++axis) {
            considerAxis(axis, binCount, best);
        }
        if (best.axis < 0) {
            return splitInHalf(items);
        }
        const auto goesLeft = [&](const Item& item) { return binOf(item)[best.axis] < best.firstRightBin; };
        const auto rightCount = static_cast<size_t>(items.end() - std::partition(items.begin(), items.end(), goesLeft));
        return {Group{items.first(items.size() - rightCount), best.left}, Group{items.last(rightCount), best.right}};
    }

    // A node leaves up to three siblings on the stack, and a balanced tree has one level for each two bits of count.
    static uint32_t stackOfBalancedTree(size_t count) {
        return (width - 1) * ((static_cast<uint32_t>(std::bit_width(count - 1)) + 1) / 2);
    }

    uint32_t addNode(const Group& group, uint32_t stackRoom) { // NOLINT(misc-no-recursion): stackRoom bounds it
        const bool mustBalance = stackOfBalancedTree(group.items.size()) + (width - 1) > stackRoom;
        const auto needForSplit = [&](const Group& child) {
            if (child.items.size() < 2) {
                return -1.0F;
            }
            return mustBalance ? static_cast<float>(child.items.size()) : child.box.halfArea();
        };
        std::array<Group, width> children{group};
        int count = 1;
        for (; count < width; ++count) {
            Group& widest = *std::ranges::max_element(children, {}, needForSplit);
            if (widest.items.size() < 2) {
                break;
            }
            const std::array<Group, 2> halves = mustBalance ? splitInHalf(widest.items) : splitByArea(widest.items);
            widest = halves[0];
            children[count] = halves[1];
        }

        stackRoom -= count - 1;
        std::array<std::future<std::vector<BvhNode>>, width> branches;
        for (int slot = 0; slot < count && group.items.size() > mostItemsForOneThread; ++slot) {
            if (children[slot].items.size() > leafSize_) {
                branches[slot] = std::async(&Builder::build, Builder(firstItem_, leafSize_), children[slot], stackRoom);
            }
        }
        const auto index = static_cast<uint32_t>(nodes_.size());
        nodes_.emplace_back();
        for (int slot = 0; slot < width; ++slot) {
            const std::span<Item> items = children[slot].items;
            uint32_t child = NO_CHILD;
            if (items.size() > leafSize_) {
                child = branches[slot].valid() ? graft(branches[slot].get()) : addNode(children[slot], stackRoom);
            } else if (!items.empty()) {
                child = LEAF_CHILD + static_cast<uint32_t>((items.data() - firstItem_) * 4 + items.size() - 1);
            }
            nodes_[index].children[slot] = child;
            setChildBox(nodes_[index], slot, children[slot].box);
        }
        return index;
    }

    uint32_t graft(const std::vector<BvhNode>& branch) {
        const auto root = static_cast<uint32_t>(nodes_.size());
        for (BvhNode node : branch) {
            node.children += root * uvec4(glm::lessThan(node.children, uvec4(LEAF_CHILD)));
            nodes_.push_back(node);
        }
        return root;
    }

    const Item* firstItem_;
    uint32_t leafSize_;
    std::array<std::array<Bin, mostBins>, 3> bins_;
    std::array<Bin, mostBins> rightOf_;
    std::vector<BvhNode> nodes_;
};

} // namespace

Bvh buildBvh(std::span<const Aabb> boxes, BvhLimits limits) {
    std::vector<Item> items;
    items.reserve(boxes.size());
    for (const Aabb& box : boxes) {
        items.push_back({box, static_cast<uint32_t>(items.size())});
    }
    Bvh bvh{Builder(items.data(), limits.leafSize).build(groupOf(items), limits.stackRoom), {}};
    std::ranges::transform(items, std::back_inserter(bvh.order), &Item::index);
    return bvh;
}

Aabb boundsOf(const BvhNode& node) {
    const auto least = [](const vec4& v) { return std::min(std::min(v.x, v.y), std::min(v.z, v.w)); };
    return {{least(node.lowX), least(node.lowY), least(node.lowZ)},
            -vec3(least(-node.highX), least(-node.highY), least(-node.highZ))};
}

// Through pointers, since glm's indexing branches.
void setChildBox(BvhNode& node, int slot, const Aabb& box) {
    glm::value_ptr(node.lowX)[slot] = box.low.x;
    glm::value_ptr(node.lowY)[slot] = box.low.y;
    glm::value_ptr(node.lowZ)[slot] = box.low.z;
    glm::value_ptr(node.highX)[slot] = box.high.x;
    glm::value_ptr(node.highY)[slot] = box.high.y;
    glm::value_ptr(node.highZ)[slot] = box.high.z;
}

} // namespace aglow::scene
