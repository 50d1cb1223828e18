#pragma once

#include "scene/changes.h"

#include <map>

namespace aglow::prt {

/// Follows the scene's changes, and decides from them how hard relighting works.
class Pacing {
public:
    void beginFrame(uint32_t frame);

    void note(const scene::Change& change);
    /// For a change that may reach every probe. After a sudden one, the full budget applies for a while.
    void noteGlobalChange(bool isSudden = false);

    uint32_t lastChangeFrame() const { return lastChangeFrame_; }
    bool isBoosted() const { return frame_ < boostEndFrame_; }

    /// Whether only local things have changed of late, and have gone on changing. schedule.glsl then spares the light
    /// that they do not reach.
    bool spotChecks() const;

    /// Whether spot checks may need to know where light changes in this frame. They do not while the sun turns.
    bool marksChanges() const { return lastGlobalChangeFrame_ != frame_; }

private:
    /// A run of switches of one lamp or emitter, without a long pause.
    struct Switches {
        uint32_t lastFrame = 0;
        uint32_t count = 0;
    };

    bool flickers(const scene::Change& change);

    uint32_t frame_ = 0;
    uint32_t lastChangeFrame_ = 0;
    uint32_t lastGlobalChangeFrame_ = 0;
    uint32_t boostEndFrame_ = 0;
    std::map<std::pair<size_t, uint32_t>, Switches>
        switches_; ///< By the kind of change, and the index of what changed.
};

} // namespace aglow::prt
