#pragma once

#include "cli/headless_session.h"
#include "cli/movers.h"

namespace aglow::app {

/// All that `bench` moves: the sun, the camera and the Movers. It depends only on the frame's number, so a second
/// session can repeat a run.
class BenchMotion {
public:
    explicit BenchMotion(HeadlessSession& session);

    /// Call it before each frame. It returns the CPU time in milliseconds that the Movers' calls to the Scene took.
    double move(uint32_t frame);

private:
    HeadlessSession& session_;
    assets::Viewpoint start_;
    Movers movers_;
};

} // namespace aglow::app
