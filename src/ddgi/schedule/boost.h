#pragma once

#include "ddgi/tuning.h"

namespace aglow::ddgi {

/// Decides in which frames the probes may spend more than their ray budget: for a while after a large change begins.
/// Only a beginning counts, so change that goes on, however fast, soon returns to the usual budget.
class Boost {
public:
    /// Call it once a frame; it returns whether that frame is boosted. `knownChange` is the fraction of all light that
    /// the CPU knows to be new. `restarting` is the fraction of the probes that keep no history, which also reveals
    /// lamps and doors, but arrives from the GPU some frames late.
    bool advance(float knownChange, float restarting) {
        framesLeft_ -= framesLeft_ != 0 ? 1 : 0;
        watch(knownChange, hasKnownChange_);
        watch(restarting, isRestarting_);
        return framesLeft_ != 0;
    }

private:
    // A Schmitt trigger.
    void watch(float fraction, bool& isLarge) {
        if (!isLarge && fraction >= LARGE_CHANGE) {
            framesLeft_ = BOOST_FRAMES;
        }
        isLarge = fraction >= (isLarge ? LARGE_CHANGE / 2 : LARGE_CHANGE);
    }

    uint32_t framesLeft_ = 0;
    bool hasKnownChange_ = false;
    bool isRestarting_ = false;
};

} // namespace aglow::ddgi
