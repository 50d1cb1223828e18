#pragma once

#include "scene/math.h"

#include <deque>
#include <vector>

namespace aglow::scene {

/// Something that happened in the scene, and how much it can matter to light elsewhere.
struct Change {
    static constexpr float unlimited = 1e15F;

    WorldBox box{};
    bool geometry = false;    ///< Surfaces came, went or moved inside the box.
    float area = 0;           ///< Of surface that is new, gone or recoloured.
    float intensity = 0;      ///< Of the light that changed, as irradiance at distance 1.
    float travel = unlimited; ///< How far that light moved, if moving is all that it did.
    float range = unlimited;  ///< Of that light.
    float everywhere = 0;     ///< The share of the sun's or the sky's light that is new.

    bool switchesLight() const { return intensity > 0 && travel == unlimited; }
};

/// The share of `before` or `after`, whichever is stronger, by which they differ.
inline float relativeChange(const vec3& before, const vec3& after) {
    const float stronger = largest(glm::max(before, after));
    return stronger > 0 ? largest(glm::abs(after - before)) / stronger : 0;
}

/// The latest changes. Each reader keeps its own cursor.
class ChangeLog {
public:
    void add(const Change& change) noexcept {
        try {
            changes_.push_back(change);
        } catch (const std::bad_alloc&) {
            first_ += changes_.size() + 1; // All readers have fallen behind.
            changes_.clear();
        }
        if (changes_.size() > kept) {
            changes_.pop_front();
            ++first_;
        }
    }

    /// Shows readers what has been added: it has reached the GPU.
    void publish() { published_ = first_ + changes_.size(); }
    uint64_t newest() const { return published_; }

    /// What was published after `cursor`. A reader that fell too far behind hears that everything has changed.
    std::vector<Change> since(uint64_t cursor) const {
        if (cursor == published_) {
            return {};
        }
        if (cursor < first_) {
            const WorldBox everything{dvec3(-farthestCoordinate), dvec3(farthestCoordinate)};
            return {{.box = everything, .geometry = true, .everywhere = 1}};
        }
        return {changes_.begin() + static_cast<ptrdiff_t>(cursor - first_),
                changes_.begin() + static_cast<ptrdiff_t>(published_ - first_)};
    }

private:
    static constexpr size_t kept = 65536;

    std::deque<Change> changes_;
    uint64_t first_ = 0;
    uint64_t published_ = 0;
};

} // namespace aglow::scene
