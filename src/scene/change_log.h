#pragma once

#include "scene/changes.h"

#include <optional>
#include <vector>

namespace aglow::scene {

/// A ring buffer of the latest changes. Each reader keeps a cursor of its own: the `newest()` that it last saw.
class ChangeLog {
public:
    /// It cannot fail, so that an edit never stops halfway. Without memory, every reader gets ChangesLost.
    void add(const Change& change) noexcept {
        const size_t slot = (added_++ - first_) % capacity;
        try {
            (slot < ring_.size() ? ring_[slot] : ring_.emplace_back()) = change;
        } catch (const std::exception&) {
            first_ = added_;
        }
    }

    /// Shows readers what has been added, once the GPU's copy of the scene holds it too.
    void publish() { published_ = added_; }
    uint64_t newest() const { return published_; }

    /// Calls `visit(change)` for all that was published after `cursor`, in order.
    template <typename Visit>
    void forEachSince(uint64_t cursor, const Visit& visit) const {
        if (cursor != published_ && (cursor < first_ || added_ - cursor > capacity)) {
            visit(Change(ChangesLost()));
            return;
        }
        for (; cursor < published_; ++cursor) {
            visit(ring_[(cursor - first_) % capacity]);
        }
    }

private:
    static constexpr size_t capacity = 65536;

    std::vector<Change> ring_;
    uint64_t first_ = 0; // The number of the change with which the ring began.
    uint64_t added_ = 0;
    uint64_t published_ = 0;
};

/// Whether the indirect light may have changed since `cursor`, which moves on. If so, it gives the largest fraction of
/// the sun's or the sky's light that is surely new.
inline std::optional<float> indirectChangeSince(const ChangeLog& log, uint64_t& cursor) {
    std::optional<float> largest;
    log.forEachSince(std::exchange(cursor, log.newest()), [&](const Change& change) {
        if (affectsIndirectLight(change)) {
            largest = std::max(largest.value_or(0), distantLightDelta(change).fraction());
        }
    });
    return largest;
}

} // namespace aglow::scene
