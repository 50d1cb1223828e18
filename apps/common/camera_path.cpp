// Each channel is a cubic Hermite spline in time, with slopes that keep it monotone between two keys. So the camera
// stays within the box that those two span. A Catmull-Rom spline would swing wide of it, and often into a wall.
//
// Fritsch and Butland 1984, "A Method for Constructing Local Monotone Piecewise Cubic Interpolants".
#include "common/camera_path.h"

#include "assets/tracks.h"

#include <numbers>

namespace aglow::app {
namespace {

constexpr size_t headingChannel = 3;

// The slope at a key, from the secants before and after it and the lengths of their intervals. It is their weighted
// harmonic mean, or 0 at a turning point.
double monotoneSlope(double before, double after, double secondsBefore, double secondsAfter) {
    const double weight = (secondsBefore + 2 * secondsAfter) / (3 * (secondsBefore + secondsAfter));
    return before * after > 0 ? 1 / (weight / before + (1 - weight) / after) : 0;
}

} // namespace

CameraPath::CameraPath(const std::map<std::string, Bookmark>& bookmarks) {
    for (const auto& [name, bookmark] : bookmarks) {
        if (bookmark.time) {
            const assets::Viewpoint view = bookmark.viewpoint();
            const dvec3 ahead = view.target - view.eye;
            const double level = std::hypot(ahead.x, ahead.z);
            keys_.push_back({*bookmark.time,
                             {view.eye.x, view.eye.y, view.eye.z, std::atan2(ahead.x, ahead.z),
                              std::atan2(ahead.y, level), glm::length(ahead), view.fovDegrees}});
        }
    }
    std::ranges::stable_sort(keys_, {}, &Key::seconds);
    for (size_t i = 1; i < keys_.size(); ++i) { // Turn the shorter way round.
        const double last = keys_[i - 1].values[headingChannel];
        double& heading = keys_[i].values[headingChannel];
        heading = last + std::remainder(heading - last, 2 * std::numbers::pi);
    }
    for (size_t i = 1; i + 1 < keys_.size(); ++i) {
        const double before = keys_[i].seconds - keys_[i - 1].seconds;
        const double after = keys_[i + 1].seconds - keys_[i].seconds;
        for (size_t c = 0; c < Channels().size() && before > 0 && after > 0; ++c) {
            keys_[i].slopes[c] = monotoneSlope((keys_[i].values[c] - keys_[i - 1].values[c]) / before,
                                               (keys_[i + 1].values[c] - keys_[i].values[c]) / after, before, after);
        }
    }
}

assets::Viewpoint CameraPath::viewpointAt(double seconds) const {
    const auto next = std::ranges::upper_bound(keys_, seconds, {}, &Key::seconds);
    Channels values = next == keys_.end() ? keys_.back().values : next->values;
    if (next != keys_.begin() && next != keys_.end()) {
        const Key& last = *std::prev(next);
        const double length = next->seconds - last.seconds;
        const double t = (seconds - last.seconds) / length;
        for (size_t c = 0; c < values.size(); ++c) {
            values[c] =
                assets::hermite(last.values[c], next->values[c], length * last.slopes[c], length * next->slopes[c], t);
        }
    }
    const auto [x, y, z, heading, pitch, distance, fov] = values;
    const dvec3 eye(x, y, z);
    const dvec3 ahead(std::sin(heading) * std::cos(pitch), std::sin(pitch), std::cos(heading) * std::cos(pitch));
    return {.eye = eye, .target = eye + distance * ahead, .fovDegrees = fov};
}

} // namespace aglow::app
