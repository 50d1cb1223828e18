#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace aglow::prt {

/// Numbers distinct keys in the order in which they arrive. The baker looks up a key for every ray, and this hash table
/// with linear probing does that several times as fast as std::unordered_map.
class KeyTable {
public:
    static constexpr uint32_t absent = ~0U;

    explicit KeyTable(size_t expectedKeys = 8) : slots_(std::bit_ceil(2 * expectedKeys + 2)) {}

    uint32_t size() const { return size_; }
    uint32_t find(uint64_t key) const { return slots_[slotOf(key)].number; }

    /// Returns the key's number, which is the former `size()` if it is new.
    uint32_t insert(uint64_t key) {
        if (2 * size_t{size_} >= slots_.size()) {
            for (const Slot& old : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
                if (old.number != absent) {
                    slots_[slotOf(old.key)] = old;
                }
            }
        }
        Slot& slot = slots_[slotOf(key)];
        if (slot.number == absent) {
            slot = {key, size_++};
        }
        return slot.number;
    }

private:
    struct Slot {
        uint64_t key = 0;
        uint32_t number = absent;
    };

    // Fibonacci hashing: the top bits of the key times 2^64 over the golden ratio.
    size_t slotOf(uint64_t key) const {
        size_t slot = key * 0x9E3779B97F4A7C15U >> static_cast<uint32_t>(64 - std::countr_zero(slots_.size()));
        while (slots_[slot].number != absent && slots_[slot].key != key) {
            slot = (slot + 1) & (slots_.size() - 1);
        }
        return slot;
    }

    std::vector<Slot> slots_;
    uint32_t size_ = 0;
};

} // namespace aglow::prt
