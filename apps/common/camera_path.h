#pragma once

#include "common/edits.h"

namespace aglow::app {

/// A smooth flight through the bookmarks that have a time. It starts and ends at rest. Two bookmarks at one place make
/// it wait there, and two with one time make a cut.
class CameraPath {
public:
    static constexpr float defaultFps = 30;

    explicit CameraPath(const std::map<std::string, Bookmark>& bookmarks);

    /// It takes two keys at different times to make a path. If there is none, the other functions may not be called.
    bool exists() const { return !keys_.empty() && keys_.back().seconds > keys_.front().seconds; }

    double seconds() const { return keys_.back().seconds; } ///< It runs from 0 to this time.
    assets::Viewpoint viewpointAt(double seconds) const;    ///< Outside its keys' times, the nearest key's.

private:
    // The eye's x, y and z, the heading, the pitch, the distance to the target, and the field of view.
    using Channels = std::array<double, 7>;

    struct Key {
        double seconds = 0;
        Channels values{}, slopes{};
    };

    std::vector<Key> keys_;
};

/// The ViewParams::adaptation for a frame that lasts so long. Along a path the exposure follows the view as an eye
/// does, with a time constant of one second.
inline float adaptationOver(double seconds) {
    return static_cast<float>(1 - std::exp(-seconds));
}

} // namespace aglow::app
