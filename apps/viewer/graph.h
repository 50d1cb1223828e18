#pragma once

#include <aglow/context.h>

#include <deque>
#include <string>

namespace aglow::app {

/// The GPU's time in the last frames, by pass.
class Graph {
public:
    void add(std::span<const PassTime> passes);

    void showBars(float height) const;
    void showTable() const;

    float frameMilliseconds() const;
    float pixelMilliseconds() const; ///< Of the newest frame's passes that grow with the picture.

private:
    std::vector<float> means() const;

    std::vector<std::string> names_;
    std::deque<std::vector<float>> frames_; // By the index of the name.
};

} // namespace aglow::app
