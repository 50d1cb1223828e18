// Turns what the application has drawn into what the passes over the screen expect.
//
//   decode_normals.comp   unpacks normals that are not signed and in world space
//   find_proxies.comp     looks where the scene's surface lies in front of the drawn one,
//   snap_depths.comp      and this moves the pixels there onto it
#pragma once

#include "view/screen.h"

namespace aglow::view {

class GBufferImport {
public:
    static void listPipelines(gpu::PipelineList& pipelines, const scene::SceneView& scene, const GBuffer& gBuffer);

    /// Points `screen` at images of its own where the application's will not do. Call it after `setGloss`. The scene's
    /// surfaces are those that stop `rayKind`.
    void record(gpu::Recorder& recorder, const scene::SceneView& scene, const Camera& camera, const GBuffer& gBuffer,
                uint32_t rayKind, Screen& screen);

private:
    gpu::Image depths_, normals_, mappedNormals_;
    gpu::Buffer slack_, proxies_;
};

} // namespace aglow::view
