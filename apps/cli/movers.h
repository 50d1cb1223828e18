#pragma once

#include "assets/model.h"

namespace aglow::app {

/// Loads for `bench`, in the middle of a scene: small boxes that spin and circle, point lights of which some circle
/// too, and static boxes of which one is replaced in each frame.
class Movers {
public:
    Movers(Scene& scene, uint32_t count, uint32_t lampCount, uint32_t staticCount);

    /// Moves them, and returns the CPU time in milliseconds that the calls to the Scene took.
    double move(uint32_t frame);

private:
    Transform poseOf(uint32_t mover, uint32_t frame) const;
    Light lampAt(uint32_t lamp, uint32_t frame) const;
    InstanceHandle addStatic(uint32_t number);

    Scene& scene_;
    WorldBox bounds_;
    uint32_t boxCount_;
    std::vector<InstanceHandle> instances_, statics_;
    MeshHandle box_;
    std::vector<LightHandle> lamps_;
};

} // namespace aglow::app
