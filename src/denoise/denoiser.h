// A denoiser for light that is sampled a few times for each square of pixels. It knows nothing of what the light is.
// docs/denoiser.md explains the whole, and tuning.h has its numbers.
//
//   reproject.comp    carries the history over, and decides where this frame's samples go
//   sampling.glsl     the caller's pass adds its samples to the history
//   sum_blocks.comp   sums the history's statistics,
//   detect.comp       tests them for a change of light,
//   correct.comp      and brings the history up to date
//   filter.comp       blurs, as far as the noise demands
//   upsample.glsl     the caller's pass reads the result for each pixel
//
// It is based on:
// - Dammertz, Sewtz, Hanika and Lensch 2010, "Edge-Avoiding A-Trous Wavelet Transform for fast Global Illumination
//   Filtering".
// - Schied et al. 2017, "Spatiotemporal Variance-Guided Filtering": reprojection, and variance as the filter's guide.
// - Zhdan 2021, "ReBLUR: A Hierarchical Recurrent Denoiser": a fast history beside the slow one.
#pragma once

#include "denoise/records.h"
#include "view/reprojector.h"

namespace aglow::denoise {

/// A frame calls `begin`, makes its samples in a pass with `bind`, calls `end`, and reads `result` in another pass.
///
/// The screen's size and step may change in any frame. The history is kept, and the buffers only ever grow.
class Denoiser {
public:
    struct Frame {
        view::Reprojector::Frame view;
        gpu::Binding motion;         ///< Any image, if the view has no motion vectors.
        uint32_t minRate = MAX_RATE; ///< How many of each four texels are sampled where the history is long.
        bool isCut = false;
    };

    Denoiser(gpu::Recorder& recorder, const scene::SceneView& scene);

    void begin(gpu::Recorder& recorder, const scene::SceneView& scene, const view::Screen& screen, const Frame& frame);
    /// Names the next bindings of the pass, as sampling.glsl has them.
    gpu::Pass& bind(gpu::Pass& pass);
    void end(gpu::Recorder& recorder, const view::Screen& screen);
    const gpu::Buffer& result() const { return texels_[0]; }

    static uvec2 texelCount(const view::Screen& screen);
    static uvec2 tileCount(const view::Screen& screen);

private:
    void followChanges(const scene::SceneView& scene);

    view::Reprojector reprojector_;
    int lastStep_ = 0;    // 0 unless the last frame was recorded to its end.
    float maxFrames_ = 0; // The history's length.
    uint64_t changeCursor_;
    gpu::Buffer constants_, rates_, blocks_, corrections_;
    std::array<gpu::Buffer, 2> histories_, texels_; // [0] is the one that was written last.
};

} // namespace aglow::denoise
