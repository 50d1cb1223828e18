#pragma once

#include <aglow/types.h>

#include "base/failure.h"

#include <bit>
#include <deque>
#include <optional>
#include <vector>

namespace aglow {

/// Objects named by handles. A slot is reused under a new generation, so an old handle never finds a new object.
template <typename HandleType, typename T>
class HandlePool {
public:
    /// The first generation comes from the pool's address, so that another scene's handles find nothing here.
    explicit HandlePool(const char* noun)
        : noun_(noun),
          firstGeneration_(static_cast<uint32_t>(reinterpret_cast<uintptr_t>(this) * 0x9E3779B97F4A7C15U >> 33U)) {}

    /// Returns the index that the next `add` will take. After this, that `add` cannot fail. `remove` never allocates.
    uint32_t reserve() {
        if (free_.empty()) {
            free_.reserve(std::bit_ceil(slots_.size() + 1));
            slots_.push_back({.generation = firstGeneration_});
            free_.push_back(static_cast<uint32_t>(slots_.size() - 1));
        }
        return free_.back();
    }

    HandleType add(T value) {
        const uint32_t index = reserve();
        free_.pop_back();
        slots_[index].value = std::move(value);
        return {index, ++slots_[index].generation};
    }

    void remove(HandleType handle) {
        requireValid(handle);
        free_.push_back(handle.index);
        slots_[handle.index].value.reset();
    }

    /// Sets an index aside, without an object, until it is given back.
    uint32_t lendIndex() {
        const uint32_t index = reserve();
        free_.pop_back();
        return index;
    }
    void takeBack(uint32_t index) { free_.push_back(index); }

    bool contains(HandleType handle) const {
        return handle.index < slots_.size() && slots_[handle.index].generation == handle.generation &&
               slots_[handle.index].value;
    }

    void requireValid(HandleType handle) const {
        if (!contains(handle)) {
            throw Failure(ErrorCode::StaleHandle,
                          std::string("this ") + noun_ + " was removed, or never added to this scene");
        }
    }

    const T& operator[](HandleType handle) const {
        requireValid(handle);
        return *slots_[handle.index].value;
    }
    T& operator[](HandleType handle) { return const_cast<T&>(std::as_const(*this)[handle]); }

    /// Null for a free slot.
    T* at(uint32_t index) { return slots_[index].value ? &*slots_[index].value : nullptr; }
    const T* at(uint32_t index) const { return slots_[index].value ? &*slots_[index].value : nullptr; }

    /// Calls `visit(index, object)`.
    template <typename Visit>
    void forEach(const Visit& visit) {
        visitAll(*this, visit);
    }
    template <typename Visit>
    void forEach(const Visit& visit) const {
        visitAll(*this, visit);
    }

    size_t size() const { return slots_.size() - free_.size(); }
    uint32_t indexCount() const { return static_cast<uint32_t>(slots_.size()); } ///< All indices are below it.

private:
    template <typename Self, typename Visit>
    static void visitAll(Self& self, const Visit& visit) {
        for (uint32_t index = 0; index < self.slots_.size(); ++index) {
            if (auto* object = self.at(index)) {
                visit(index, *object);
            }
        }
    }

    struct Slot {
        std::optional<T> value;
        uint32_t generation = 0;
    };

    const char* noun_;
    uint32_t firstGeneration_;
    std::deque<Slot> slots_; // Growing moves none of them.
    std::vector<uint32_t> free_;
};

} // namespace aglow
