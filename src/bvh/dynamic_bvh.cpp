#include "bvh/dynamic_bvh.h"

#include <bit>
#include <tuple>
#include <utility>

namespace aglow::bvh {
namespace {

// When more than one item in so many is to be inserted, building the whole anew is about as fast, and better.
constexpr size_t itemsPerInsertion = 4;
// A new tree leaves some of the stack to the insertions that follow.
constexpr uint32_t stackRoomWhenBuilt = TLAS_STACK - 12;
// A rotation must save this much of a node's area. Less would rotate back and forth on rounding errors.
constexpr float minRotationGain = 0.02F;

} // namespace

Aabb DynamicBvh::Node::bounds() const {
    return unionOf(unionOf(boxes[0], boxes[1]), unionOf(boxes[2], boxes[3]));
}

uint32_t DynamicBvh::Node::slotOf(uint32_t child) const {
    return static_cast<uint32_t>(std::ranges::find(children, child) - children.begin());
}

BvhNode DynamicBvh::node(uint32_t index) const {
    const Node& own = nodes_[index];
    BvhNode made{.children = {own.children[0], own.children[1], own.children[2], own.children[3]}};
    for (int slot = 0; slot < 4; ++slot) {
        setChildBox(made, slot, own.boxes[slot]);
    }
    return made;
}

// After it, nothing that only edits nodes can fail.
void DynamicBvh::reserveNodes(size_t count) {
    if (count > nodes_.capacity()) {
        const size_t room = count + count / 2;
        freeNodes_.reserve(room);
        changed_.reserve(room);
        nodes_.reserve(room);
    }
}

uint32_t DynamicBvh::newNode() {
    if (freeNodes_.empty()) {
        nodes_.emplace_back();
        return nodeCount() - 1;
    }
    const uint32_t index = freeNodes_.back();
    freeNodes_.pop_back();
    nodes_[index] = {.hasChanged = nodes_[index].hasChanged};
    return index;
}

void DynamicBvh::noteChange(uint32_t node) {
    if (!std::exchange(nodes_[node].hasChanged, true)) {
        changed_.push_back(node);
    }
}

void DynamicBvh::forgetChanges() {
    std::ranges::for_each(changed_, [&](uint32_t node) { nodes_[node].hasChanged = false; });
    changed_.clear();
}

void DynamicBvh::setChild(uint32_t parent, uint32_t slot, uint32_t child, const Aabb& box) {
    nodes_[parent].children[slot] = child;
    nodes_[parent].boxes[slot] = box;
    if (child != none) {
        (isNode(child) ? nodes_[child].parent : leaves_[child - INSTANCE_CHILD].node) = parent;
    }
    noteChange(parent);
}

void DynamicBvh::measureStackNeed(uint32_t node) {
    uint8_t deepest = 0;
    for (const uint32_t child : nodes_[node].children) {
        deepest = std::max(deepest, stackNeedOf(child));
    }
    nodes_[node].stackNeed = static_cast<uint8_t>(std::min(deepest + std::max(nodes_[node].count - 1, 0), 255));
}

// An item may stray by the size of its node, which then has about twice the width.
void DynamicBvh::settle(uint32_t item) {
    Leaf& leaf = leaves_[item];
    leaf.home = leaf.box.centre();
    leaf.range = largest(nodes_[leaf.node].bounds().size());
}

void DynamicBvh::shift(const vec3& offset) {
    std::ranges::for_each(leaves_, [&](Leaf& leaf) { leaf.home += offset; });
}

void DynamicBvh::set(uint32_t item, const Aabb& box) {
    if (item >= leaves_.size()) {
        leaves_.reserve(std::bit_ceil(size_t{item} + 1));
        leaves_.resize(item + 1);
    }
    Leaf& leaf = leaves_[item];
    const bool staysInNode = leaf.node != none && largest(glm::abs(box.centre() - leaf.home)) <= leaf.range;
    if (!staysInNode && !leaf.isPending) {
        pending_.push_back(item);
        leaf.isPending = true;
    }
    itemCount_ += std::exchange(leaf.isPresent, true) ? 0 : 1;
    leaf.box = box;
    if (staysInNode) {
        setChild(leaf.node, nodes_[leaf.node].slotOf(INSTANCE_CHILD + item), INSTANCE_CHILD + item, box);
        for (uint32_t node = leaf.node; node != none && !std::exchange(nodes_[node].needsRefit, true);) {
            node = nodes_[node].parent;
        }
    }
}

void DynamicBvh::remove(uint32_t item) noexcept {
    if (item < leaves_.size() && std::exchange(leaves_[item].isPresent, false)) {
        --itemCount_;
        unlink(item);
    }
}

void DynamicBvh::unlink(uint32_t item) {
    const uint32_t index = std::exchange(leaves_[item].node, none);
    if (index == none) {
        return;
    }
    Node& node = nodes_[index];
    const uint32_t slot = node.slotOf(INSTANCE_CHILD + item);
    if (const uint32_t last = --node.count; slot != last) {
        setChild(index, slot, node.children[last], node.boxes[last]);
    }
    setChild(index, node.count, none, {});
    if (node.count == 1 && node.parent != none) { // Its only child takes its place.
        setChild(node.parent, nodes_[node.parent].slotOf(index), node.children[0], node.boxes[0]);
        freeNodes_.push_back(index);
        mendUpward(node.parent);
    } else {
        mendUpward(index);
    }
}

// Swaps a child with a grandchild, if that shrinks the node between them.
void DynamicBvh::rotate(uint32_t node) {
    const Node& upper = nodes_[node];
    struct Swap {
        float gain = 0;
        uint32_t middle = 0, sinking = 0, rising = 0; // Slots of the node, and one of the node in `middle`.
    } best;
    for (uint32_t middle = 0; middle < upper.count; ++middle) {
        if (!isNode(upper.children[middle])) {
            continue;
        }
        const Node& lower = nodes_[upper.children[middle]];
        const float area = upper.boxes[middle].halfArea();
        for (uint32_t rising = 0; rising < lower.count; ++rising) {
            const Aabb rest = unionOf(unionOf(lower.boxes[(rising + 1) % 4], lower.boxes[(rising + 2) % 4]),
                                      lower.boxes[(rising + 3) % 4]);
            for (uint32_t sinking = 0; sinking < upper.count; ++sinking) {
                const float gain = area - unionOf(rest, upper.boxes[sinking]).halfArea();
                if (sinking != middle && gain > std::max(best.gain, minRotationGain * area)) {
                    best = {gain, middle, sinking, rising};
                }
            }
        }
    }
    if (best.gain > 0) {
        const uint32_t lower = upper.children[best.middle];
        const uint32_t risen = nodes_[lower].children[best.rising];
        const Aabb risenBox = nodes_[lower].boxes[best.rising];
        setChild(lower, best.rising, upper.children[best.sinking], upper.boxes[best.sinking]);
        setChild(node, best.sinking, risen, risenBox);
        setChild(node, best.middle, lower, nodes_[lower].bounds());
        nodes_[lower].needsRefit |= upper.needsRefit; // What has sunk may still wait for one.
        measureStackNeed(lower);
    }
}

void DynamicBvh::mendUpward(uint32_t node) {
    for (; node != none; node = nodes_[node].parent) {
        rotate(node);
        measureStackNeed(node);
        if (const uint32_t parent = nodes_[node].parent; parent != none) {
            const uint32_t slot = nodes_[parent].slotOf(node);
            const Aabb box = nodes_[node].bounds();
            if (const Aabb& was = nodes_[parent].boxes[slot]; was.min != box.min || was.max != box.max) {
                setChild(parent, slot, node, box);
            }
        }
    }
}

// It descends into the child that grows least, and takes the cheapest place on that way. A place costs the area by
// which the nodes above it grow, plus that of a new node unless a slot is free.
void DynamicBvh::insert(uint32_t item) {
    const Aabb& box = leaves_[item].box;
    struct Place {
        float cost = std::numeric_limits<float>::infinity();
        uint32_t node = 0, slot = 0;
    } best;
    float growthAbove = 0;
    for (uint32_t index = 0; isNode(index) && growthAbove <= best.cost;) {
        const Node& node = nodes_[index];
        if (node.count < 4) {
            best = {growthAbove, index, node.count};
        }
        uint32_t next = none;
        std::tuple<float, float, uint8_t> least(std::numeric_limits<float>::infinity(), 0, 0);
        for (uint32_t slot = 0; slot < node.count; ++slot) {
            const uint32_t child = node.children[slot];
            const float joined = unionOf(box, node.boxes[slot]).halfArea();
            if (growthAbove + joined <= best.cost) {
                best = {growthAbove + joined, index, slot};
            }
            const std::tuple rank(joined - node.boxes[slot].halfArea(), joined, stackNeedOf(child));
            if (isNode(child) && rank < least) {
                least = rank;
                next = child;
            }
        }
        growthAbove += std::get<0>(least);
        index = next;
    }

    uint32_t target = best.node;
    if (best.slot < nodes_[best.node].count) { // A new node holds the item and the child that was there.
        target = newNode();
        const Node& parent = nodes_[best.node];
        setChild(target, nodes_[target].count++, parent.children[best.slot], parent.boxes[best.slot]);
        setChild(best.node, best.slot, target, {});
    }
    setChild(target, nodes_[target].count++, INSTANCE_CHILD + item, box);
    mendUpward(target);
    settle(item);
}

Aabb DynamicBvh::refit(uint32_t node) { // NOLINT(misc-no-recursion): the tracer's stack bounds it
    nodes_[node].needsRefit = false;
    for (uint32_t slot = 0; slot < nodes_[node].count; ++slot) {
        if (const uint32_t child = nodes_[node].children[slot]; isNode(child) && nodes_[child].needsRefit) {
            setChild(node, slot, child, refit(child));
        }
    }
    return nodes_[node].bounds();
}

void DynamicBvh::rebuild(const Workers& workers) {
    std::vector<uint32_t> items;
    std::vector<Aabb> boxes;
    for (uint32_t item = 0; item < leaves_.size(); ++item) {
        if (leaves_[item].isPresent) {
            items.push_back(item);
            boxes.push_back(leaves_[item].box);
        }
    }
    const Bvh built = buildBvh(boxes, {.leafSize = 1, .stackRoom = stackRoomWhenBuilt}, workers);
    reserveNodes(built.nodes.size());

    nodes_.assign(built.nodes.size(), {});
    freeNodes_.clear();
    changed_.clear();
    for (uint32_t index = nodeCount(); index-- > 0;) {
        for (const uint32_t child : childrenOf(built.nodes[index])) {
            if (isNode(child)) {
                setChild(index, nodes_[index].count++, child, nodes_[child].bounds());
            } else if (child != none) {
                const uint32_t place = built.order[(child & CHILD_PAYLOAD) / 4];
                setChild(index, nodes_[index].count++, INSTANCE_CHILD + items[place], boxes[place]);
            }
        }
        measureStackNeed(index);
    }
    std::ranges::reverse(changed_); // In rising order they are uploaded together.
    std::ranges::for_each(items, [&](uint32_t item) { settle(item); });
}

void DynamicBvh::update(const Workers& workers) {
    if (itemCount_ != 0 && (nodes_.empty() || pending_.size() * itemsPerInsertion > itemCount_)) {
        rebuild(workers);
    } else if (itemCount_ != 0) {
        reserveNodes(nodes_.size() + pending_.size());
        refit(0);
        for (const uint32_t item : pending_) {
            if (leaves_[item].isPresent) {
                unlink(item);
                insert(item);
            }
        }
        if (nodes_[0].stackNeed > TLAS_STACK) {
            rebuild(workers);
        }
    }
    std::ranges::for_each(pending_, [&](uint32_t item) { leaves_[item].isPending = false; });
    pending_.clear();
}

} // namespace aglow::bvh
