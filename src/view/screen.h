#pragma once

#include "gpu/image_binding.h"
#include "scene/scene_view.h"
#include "view/records.h"

namespace aglow::view {

/// From a pixel and its depth to the world, relative to the camera's position. Refuses a singular camera.
dmat4 offsetFromPixel(const Camera& camera, VkExtent2D size);

/// A camera's depth image and the image to write, checked. view/screen.glsl reads it.
class Screen {
public:
    /// Takes a ResolveFrame, a ShadowFrame or a ReflectionFrame.
    template <typename Frame>
    Screen(const scene::SceneView& scene, const Frame& frame)
        : constants(describe(scene, frame.camera, frame.size, frame.exposure, frame.gBuffer)),
          depth_(gpu::bindingOf(frame.depth, "depth")),
          normal_(frame.normal.view != VK_NULL_HANDLE ? gpu::bindingOf(frame.normal, "normal") : depth_) {
        constants.flags = frame.normal.view != VK_NULL_HANDLE ? HAS_NORMALS : 0;
    }

    /// For passes that have a thread for each square of `step` pixels.
    void reduceBy(uint32_t step) {
        constants.step = static_cast<int>(step);
        constants.reducedSize = ceilDiv(uvec2(constants.size), step);
    }

    /// What a specular lobe needs beside the depth and the normals. Only the roughness is required.
    struct Gloss {
        ImageChannel roughness, metallic;
        ImageView mappedNormal;
        float maxRoughness = 1;
        bool tracesMirrorsApart = false;
    };
    void setGloss(const Gloss& gloss);
    void setMappedNormal(const ImageView& image); ///< It may be none.
    const gpu::Binding& mappedNormal() const { return mappedNormal_; }

    /// Names the next bindings of a pass, as view/gloss.glsl has them. Without `setGloss` they only hold their places.
    gpu::Pass& bindGloss(gpu::Pass& pass) const { return pass.reads(roughness_, metallic_, mappedNormal_); }

    /// Begins a pass whose first two bindings and constants are the screen's.
    gpu::Pass pass(gpu::Recorder& recorder, const gpu::Shader& shader) const;

    /// An image that a pass will write.
    static gpu::Binding target(const ImageView& image, const char* name);

    ScreenConstants constants;

private:
    friend class GBufferImport;

    static ScreenConstants describe(const scene::SceneView& scene, const Camera& camera, VkExtent2D size,
                                    float exposure, const GBuffer& gBuffer);

    gpu::Binding depth_, normal_;
    gpu::Binding roughness_ = depth_, metallic_ = depth_, mappedNormal_ = depth_;
};

} // namespace aglow::view
