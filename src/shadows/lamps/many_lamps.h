// Shadowed light from any number of lamps, at a fixed cost. docs/shadows.md explains it, and tuning.h has its numbers.
//
//   lamp_tiles.comp          lists the lamps that matter to each tile, and makes the strongest few its key lamps
//   key_lamps.comp           traces each texel's rays to the key lamps
//   sample_lamps.comp        samples all other lamps with a few rays, for the denoiser
//   sample_highlights.comp   samples all lamps for glossy texels, for a second denoiser
//   compose_lamps.comp       adds these up for each pixel, and traces the key lamps' shadow edges at full resolution
//
// It is based on:
// - Talbot, Cline and Egbert 2005, "Importance Resampling for Global Illumination".
// - Narkowicz and Costa 2025, "MegaLights: Stochastic Direct Lighting in Unreal Engine 5": tiles remember what they
// saw.
// - Heitz, Hill and McGuire 2018, "Combining Analytic Direct Illumination and Stochastic Shadows": the ratio.
#pragma once

#include "denoise/denoiser.h"
#include "shadows/screen_passes.h"

namespace aglow::shadows {

class ManyLamps {
public:
    ManyLamps(gpu::Recorder& recorder, const scene::SceneView& scene);

    static void listPipelines(gpu::PipelineList& pipelines, const gpu::SpecConstants& constants);
    void record(ScreenPasses passes, const ShadowFrame& frame, uint32_t taps);
    void dropHistory() { lastStep_ = 0; }

private:
    bool sceneHasChanged();
    void rememberLights(gpu::Recorder& recorder);
    void recordTiles(gpu::Recorder& recorder, const view::Screen& screen, const denoise::Denoiser::Frame& frame);
    std::vector<denoise::Denoiser*> beginDenoising(gpu::Recorder& recorder, const view::Screen& screen,
                                                   denoise::Denoiser::Frame frame);

    const scene::SceneView& scene_;
    denoise::Denoiser visible_;
    std::optional<denoise::Denoiser> blocked_;    // Only while the application wants the ratio.
    std::optional<denoise::Denoiser> highlights_; // Only while it wants those.
    view::Reprojector reprojector_;
    std::array<gpu::Buffer, 2> tiles_; // [0] is the one that was written last.
    gpu::Buffer constants_, reports_, keyRecords_, lastLights_, unused_;
    dvec3 lastOrigin_{0};
    uint64_t changeCursor_;
    uint32_t frameCount_ = 0;
    int lastStep_ = 0; // 0 unless the last frame was recorded to its end.
};

} // namespace aglow::shadows
