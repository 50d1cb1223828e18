// The final gather: rays from the pixels, whose hits are lit by a surface cache, and a denoiser after them.
//
//   gather.comp    traces the rays that the denoiser asks for
//   guiding.glsl   aims them where light has lately come from,
//   learn.comp     and this learns that
//   compose.comp   upsamples the denoised light into the application's image
#pragma once

#include "cache/cache.h"
#include "denoise/denoiser.h"
#include "resolve/target.h"

namespace aglow::resolve {

/// One camera's final gather.
class Gather {
public:
    Gather(gpu::Recorder& recorder, const scene::SceneView& scene, uint32_t maxRays);

    static void listPipelines(gpu::PipelineList& pipelines, const probes::Field& field, const ResolveFrame& frame);

    /// The cache keeps its size, unless that is far too small.
    void setMaxRays(gpu::Recorder& recorder, const scene::SceneView& scene, uint32_t maxRays);
    void record(gpu::Recorder& recorder, const scene::SceneView& scene, Target target, const ResolveFrame& frame);

private:
    void makeRoomForGuides(gpu::Recorder& recorder, uvec2 tiles);

    uint32_t maxRays_, cachePaths_;
    uint32_t frameCount_ = 0;
    uint64_t changeCursor_;
    cache::Cache cache_;
    denoise::Denoiser denoiser_;
    gpu::Buffer guideSums_, guideReports_;
};

} // namespace aglow::resolve
