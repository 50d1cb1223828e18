#pragma once

#include "assets/model.h"

namespace aglow::app {

/// Small boxes that spin and circle in the middle of a scene, and point lights of which some circle too, as a load for
/// `bench`.
class Movers {
public:
    Movers(Scene& scene, uint32_t count, uint32_t lampCount);

    /// Moves them, and returns the CPU time in milliseconds that the calls to the Scene took.
    double move(uint32_t frame);

private:
    Transform poseOf(uint32_t mover, uint32_t frame) const;
    Light lampAt(uint32_t lamp, uint32_t frame) const;

    Scene& scene_;
    WorldBox bounds_;
    uint32_t boxCount_;
    std::vector<InstanceHandle> instances_;
    std::vector<LightHandle> lamps_;
};

} // namespace aglow::app
