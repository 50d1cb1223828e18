// The sun's visibility. sun.comp traces it, and share_rays.comp smooths that. filter.comp reads it from a shadow map,
// which is the application's or is traced in cascades. It is based on:
// - Reeves, Salesin and Cook 1987, "Rendering Antialiased Shadows with Depth Maps": percentage-closer filtering.
// - Fernando 2005, "Percentage-Closer Soft Shadows": the blocker search.
#pragma once

#include "shadows/screen_passes.h"
#include "shadows/sun/cascades.h"

namespace aglow::shadows {

class SunPasses {
public:
    /// It keeps both references.
    SunPasses(const scene::SceneView& scene, const ShadowOptions& options);

    void listPipelines(gpu::PipelineList& pipelines, const gpu::SpecConstants& constants,
                       const ShadowFrame& frame) const;
    ShadowStatistics record(const ScreenPasses& passes, const ShadowFrame& frame);

private:
    bool filters(const ShadowFrame& frame) const;
    void trace(const ScreenPasses& passes, const ShadowFrame& frame);
    ShadowStatistics filter(const ScreenPasses& passes, const ShadowFrame& frame);

    const scene::SceneView& scene_;
    const ShadowOptions& options_;
    Cascades cascades_;
    gpu::Buffer map_, constants_, samples_;
};

} // namespace aglow::shadows
