#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace aglow::scene {

/// The indices whose InstanceRecords, and whose leaves in the TLAS, must be written again. Each is listed once.
class StaleRecords {
public:
    /// After it, adding that index cannot fail.
    void reserve(uint32_t index) {
        indices_.reserve(std::bit_ceil(size_t{index} + 1));
        isListed_.resize(std::max<size_t>(isListed_.size(), index + 1));
    }

    void add(uint32_t index) {
        if (!isListed_[index]) {
            isListed_[index] = true;
            indices_.push_back(index);
        }
    }

    template <typename Predicate>
    void keepOnly(const Predicate& stays) {
        std::erase_if(indices_, [&](uint32_t index) { return !(isListed_[index] = stays(index)); });
    }

    const std::vector<uint32_t>& indices() const { return indices_; }

private:
    std::vector<uint32_t> indices_;
    std::vector<bool> isListed_;
};

} // namespace aglow::scene
