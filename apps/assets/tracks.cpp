#include "assets/tracks.h"

#include <glm/gtc/type_ptr.hpp>

#include <stdexcept>

namespace aglow::assets {
namespace {

size_t partsPerKey(const Track& track) {
    return track.curve == Track::Curve::Cubic ? 3 : 1;
}

size_t widthOf(const Track& track) {
    return track.values.size() / (track.times.size() * partsPerKey(track));
}

// `part` is -1 for the slope into a cubic key, 0 for its value and 1 for the slope out of it.
const double* keyOf(const Track& track, size_t key, int part = 0) {
    return &track.values[(key * partsPerKey(track) + partsPerKey(track) / 2 + part) * widthOf(track)];
}

glm::dquat rotationOf(const double* q) {
    return glm::normalize(glm::dquat(q[3], q[0], q[1], q[2]));
}

std::vector<double> valueAt(const Track& track, double seconds) {
    const size_t after = std::ranges::upper_bound(track.times, seconds) - track.times.begin();
    const size_t before = std::max<size_t>(after, 1) - 1;
    std::vector<double> value(keyOf(track, before), keyOf(track, before) + widthOf(track));
    if (after == 0 || after == track.times.size() || track.curve == Track::Curve::Step) {
        return value;
    }
    const double span = track.times[after] - track.times[before];
    const double t = (seconds - track.times[before]) / span;
    if (track.curve == Track::Curve::Linear && track.property == Track::Property::Rotation) {
        const glm::dquat q = glm::slerp(rotationOf(value.data()), rotationOf(keyOf(track, after)), t);
        return {q.x, q.y, q.z, q.w};
    }
    for (size_t i = 0; i < value.size(); ++i) {
        const double next = keyOf(track, after)[i];
        if (track.curve == Track::Curve::Linear) {
            value[i] += t * (next - value[i]);
        } else {
            value[i] = hermite(value[i], next, span * keyOf(track, before, 1)[i], span * keyOf(track, after, -1)[i], t);
        }
    }
    return value;
}

} // namespace

void requireValid(const Track& track) {
    const auto isFinite = [](double value) { return std::isfinite(value); };
    const size_t keys = track.times.size() * partsPerKey(track);
    const size_t width = track.property == Track::Property::Rotation ? 4 : 3;
    if (keys == 0 || track.values.empty() || track.values.size() % keys != 0 ||
        (track.property != Track::Property::Weights && widthOf(track) != width)) {
        throw std::runtime_error("an animation's values do not match its times");
    }
    if (!std::ranges::all_of(track.times, isFinite) || !std::ranges::all_of(track.values, isFinite) ||
        !std::ranges::is_sorted(track.times)) {
        throw std::runtime_error("an animation's keys are NaN, or out of order");
    }
}

bool isConstant(const Track& track) {
    for (size_t i = 0; i < track.values.size(); ++i) {
        const bool isSlope = track.curve == Track::Curve::Cubic && i / widthOf(track) % 3 != 1;
        const double expected = isSlope ? 0 : keyOf(track, 0)[i % widthOf(track)];
        if (std::abs(track.values[i] - expected) > 1e-6 * std::max(1.0, std::abs(expected))) {
            return false;
        }
    }
    return true;
}

void play(const Track& track, double seconds, Node& node) {
    std::vector<double> value = valueAt(track, seconds);
    switch (track.property) {
    case Track::Property::Translation:
        node.translation = glm::make_vec3(value.data());
        break;
    case Track::Property::Rotation:
        node.rotation = rotationOf(value.data());
        break;
    case Track::Property::Scale:
        node.scale = glm::make_vec3(value.data());
        break;
    case Track::Property::Weights:
        node.weights = std::move(value);
        break;
    }
}

} // namespace aglow::assets
