// The path tracer's side of a comparison.
#pragma once

#include "cli/check/comparison.h"
#include "cli/check/held_scene.h"

namespace aglow::app {

/// The reference's light for one shot, to which paths can be added.
class ReferenceLight {
public:
    ReferenceLight(HeldScene& held, const Shot& shot, uint32_t pathsPerPixel, bool needsSpecular);

    void doublePaths();

    /// Tone-maps each pair of the technique's image and the reference's with one exposure: first the whole picture,
    /// with the sky and the emitters that the camera sees, then the indirect light.
    std::array<assets::ByteImage, 4> display(const LightImages& ours);

    /// `ours` has the reference's size, and `blockSide` counts pixels of the technique's.
    Comparisons compareWith(const LightImages& ours, uint32_t blockSide) const;

    const LightImages& light() const { return light_; }
    uint32_t pathsPerPixel() const; ///< Of the technique's size.

private:
    using PathTracer = std::unique_ptr<renderer::Lighting>;

    PathTracer createTracer();
    assets::FloatImage trace(renderer::Lighting& tracer, renderer::Aov aov, uint32_t frames);
    void addFrames(uint32_t frames);

    HeldScene& held_;
    Shot shot_;
    bool tracesSpecular_;
    // One for each output. They count the same frames, so the outputs have the same paths and differences are exact.
    PathTracer direct_, indirect_, specular_;
    uint32_t frames_ = 0;
    LightImages light_;
    LightImages halfway_; // After half of the paths.
};

} // namespace aglow::app
