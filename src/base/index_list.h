#pragma once

#include <cstdint>
#include <vector>

namespace aglow {

/// The head of a doubly linked list of indices.
struct IndexList {
    static constexpr uint32_t end = ~0U;

    uint32_t first = end;
    uint32_t count = 0;
};

/// The links of any number of lists. Each index is in at most one of them.
class IndexLinks {
public:
    /// Makes room for an index, so that adding and removing it cannot fail.
    void reserve(uint32_t index) {
        if (index >= links_.size()) {
            links_.resize(index + 1);
        }
    }

    void add(IndexList& list, uint32_t index) {
        links_[index] = {IndexList::end, list.first};
        if (list.count++ != 0) {
            links_[list.first].previous = index;
        }
        list.first = index;
    }

    void remove(IndexList& list, uint32_t index) {
        const auto [previous, next] = links_[index];
        (previous != IndexList::end ? links_[previous].next : list.first) = next;
        if (next != IndexList::end) {
            links_[next].previous = previous;
        }
        --list.count;
    }

    /// `visit(index)` may remove that index, and no other.
    template <typename Visit>
    void forEach(const IndexList& list, const Visit& visit) const {
        for (uint32_t index = list.first; index != IndexList::end;) {
            const uint32_t next = links_[index].next;
            visit(index);
            index = next;
        }
    }

private:
    struct Link {
        uint32_t previous = IndexList::end, next = IndexList::end;
    };

    std::vector<Link> links_;
};

} // namespace aglow
