// A denoiser for light that is sampled a few times for each square of pixels. It knows nothing of what the light is.
// docs/denoiser.md explains the whole, and tuning.h has its numbers.
//
//   known_light.glsl  a caller may first write the part of the light that it knows without noise
//   lobes.glsl        specular light follows its image, and mixes only within its lobe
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
// - Zhdan 2021, "ReBLUR: A Hierarchical Recurrent Denoiser": a fast history beside the slow one, and the
//   virtual motion of reflections.
#pragma once

#include "denoise/records.h"
#include "view/reprojector.h"

namespace aglow::denoise {

/// A frame calls `begin`, makes its samples in a pass with `bind`, calls `end`, and reads `result` in another pass.
///
/// The screen's size and step may change in any frame. The history is kept, and the buffers only ever grow.
class Denoiser {
public:
    struct Options {
        const char* name = nullptr; ///< For the times of all its passes and for its memory, in place of "denoise.*".
        bool hasKnownLight = false;
        uint32_t maxFilterPasses = MAX_FILTER_PASSES;
        /// It holds only the glossy texels of a screen that has `setGloss`, and their hit distances are parallaxes.
        bool isSpecular = false;
    };

    struct Frame {
        view::Reprojector::Frame view;
        gpu::Binding motion;         ///< Any image, if the view has no motion vectors.
        uint32_t minRate = MAX_RATE; ///< How many of each four texels are sampled where the history is long.
        bool isCut = false;
        /// If the scene has changed in a way that may matter: the fraction of all light that is surely new, or 0.
        std::optional<float> change{};
    };

    /// From a ResolveFrame, a ShadowFrame or a ReflectionFrame.
    template <typename ApplicationFrame>
    static Frame frameOf(const ApplicationFrame& frame) {
        const bool hasMotion = frame.motion.view != VK_NULL_HANDLE;
        return {.view = {frame.camera, frame.size, vec2(frame.jitter[0], frame.jitter[1]),
                         hasMotion ? vec2(frame.motionScale[0], frame.motionScale[1]) : vec2(0)},
                .motion = gpu::bindingOf(hasMotion ? frame.motion : frame.depth, "motion"),
                .isCut = frame.isCut};
    }

    Denoiser(gpu::Device& device, const Options& options);

    static void listPipelines(gpu::PipelineList& pipelines, const Options& options);

    /// With known light, a pass writes each texel's to this buffer before each `begin`.
    gpu::Buffer& nextKnownLight(const view::Screen& screen);
    void begin(gpu::Recorder& recorder, const view::Screen& screen, const Frame& frame);
    /// Names the next bindings of the pass, as sampling.glsl has them.
    gpu::Pass& bind(gpu::Pass& pass);
    /// For specular light: binds that pass, and runs it if any texel is glossy.
    void runSamples(gpu::Pass& pass) { bind(pass).runIndirect(launches_, offsetof(Launches, samples)); }
    gpu::Buffer& histories() { return histories_[0]; } ///< For a pass that serves a second denoiser as well.
    /// Several denoisers take turns, pass by pass, so that the GPU runs them together.
    static void end(gpu::Recorder& recorder, const view::Screen& screen, std::span<Denoiser* const> denoisers);
    const gpu::Buffer& result() const { return texels_[0]; }
    const gpu::Buffer& knownLight() const { return knownLights_[0]; }

    /// The side of the squares of pixels, 1 to 4, that gives about so many texels at most.
    static uint32_t stepFor(VkExtent2D size, uint32_t maxTexels);
    /// How to spend about so many rays in a frame, where the history is long.
    struct Budget {
        uint32_t minRate = 0; ///< As in Frame.
        uint32_t raysPerTexel = 0;
    };
    static Budget budgetFor(const view::Screen& screen, float rays, float maxRaysPerTexel);
    static uint32_t quadCount(const view::Screen& screen);
    static uvec2 texelCount(const view::Screen& screen);
    static uvec2 tileCount(const view::Screen& screen);

private:
    const char* memoryName(const char* own) const { return options_.name != nullptr ? options_.name : own; }
    template <typename Item>
    void makeRoom(gpu::Buffer& buffer, const char* name, uvec2 count) const;
    gpu::Pass pass(gpu::Recorder& recorder, const view::Screen& screen, const gpu::Shader& shader) const;
    void run(gpu::Pass& pass, uvec2 threads, size_t launch) const;
    void sumBlocks(gpu::Recorder& recorder, const view::Screen& screen);
    void detect(gpu::Recorder& recorder, const view::Screen& screen);
    void correct(gpu::Recorder& recorder, const view::Screen& screen);
    void filter(gpu::Recorder& recorder, const view::Screen& screen, uint32_t level);

    gpu::Device& device_;
    Options options_;
    view::Reprojector reprojector_;
    int lastStep_ = 0;              // 0 unless the last frame was recorded to its end.
    float maxFrames_ = MIN_HISTORY; // The history's length.
    gpu::Buffer constants_, rates_, blocks_, corrections_, lobes_, launches_;
    std::array<gpu::Buffer, 2> histories_, texels_, knownLights_; // [0] is the one that was written last.
};

} // namespace aglow::denoise
