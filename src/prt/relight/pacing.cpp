#include "prt/relight/pacing.h"

#include "base/overloaded.h"
#include "prt/relight/tuning.h"

namespace aglow::prt {
namespace {

bool isGlobal(const scene::Change& change) {
    const auto* light = std::get_if<scene::LightChanged>(&change);
    return light != nullptr ? light->after.kind == LightKind::Directional : !scene::changesInstances(change);
}

// Emitters that come, go or jump all count as one, as sparks should.
uint32_t indexOfSubject(const scene::Change& change) {
    return std::visit(Overloaded{[](const scene::LightChanged& light) { return light.light; },
                                 [](const scene::MaterialChanged& material) { return material.instance; },
                                 [](const auto&) { return 0U; }},
                      change);
}

} // namespace

void Pacing::beginFrame(uint32_t frame) {
    frame_ = frame;
    std::erase_if(switches_, [&](const auto& entry) { return frame - entry.second.lastFrame > QUIET_FRAMES; });
}

bool Pacing::flickers(const scene::Change& change) {
    Switches& run = switches_[{change.index(), indexOfSubject(change)}];
    run.count += std::exchange(run.lastFrame, frame_) != frame_ ? 1 : 0;
    return run.count > MAX_SUDDEN_SWITCHES;
}

void Pacing::note(const scene::Change& change) {
    if (!scene::affectsIndirectLight(change)) {
        return;
    }
    const bool isSudden = scene::distantLightDelta(change).fraction() > SUDDEN_CHANGE_FRACTION ||
                          (scene::switchesLight(change) && !flickers(change));
    // Nothing is known yet of how far the first change after a quiet time reaches.
    if (isSudden || isGlobal(change) || frame_ - lastChangeFrame_ >= QUIET_FRAMES) {
        noteGlobalChange(isSudden);
    }
    lastChangeFrame_ = frame_;
}

void Pacing::noteGlobalChange(bool isSudden) {
    lastChangeFrame_ = lastGlobalChangeFrame_ = frame_;
    boostEndFrame_ = isSudden ? frame_ + BOOST_FRAMES : boostEndFrame_;
}

bool Pacing::spotChecks() const {
    return frame_ - lastChangeFrame_ < QUIET_FRAMES && frame_ - lastGlobalChangeFrame_ >= QUIET_FRAMES;
}

} // namespace aglow::prt
