#pragma once

#include <aglow/reflections.h>
#include <aglow/resolve.h>
#include <aglow/shadows.h>

#include "renderer/camera_model.h"
#include "renderer/cut_detector.h"
#include "renderer/display.h"
#include "renderer/frame_images.h"
#include "renderer/lighting.h"
#include "renderer/look.h"
#include "renderer/pose_history.h"
#include "renderer/records.h"
#include "renderer/transform_history.h"

namespace aglow::renderer {

/// What the image shows: an arbitrary output variable. Those from `Cascades` on are debug views of the probes.
enum class Aov {
    Color,
    Direct,
    Indirect,
    Irradiance,
    Shadow,
    Albedo,
    Normal,
    Roughness,
    Metalness,
    Specular,
    Cascades,
    Probes,
    ProbeStates,
    ProbeOffsets,
    ProbeTiers,
    Leaves,
    Surfels,
    Contributors,
    Fallbacks,
};

/// Whether a technique can produce that output.
bool canShow(Gi gi, Aov aov);

struct ViewParams {
    assets::Viewpoint viewpoint;
    Aov aov = Aov::Color;
    std::optional<float> exposureStops; ///< Empty for auto-exposure.
    Look look{};
    /// How far auto-exposure moves toward this frame's own, as a fraction of the stops between. The first frame, a
    /// cut and a change of `aov` go all the way.
    float adaptation = 1;

    bool operator==(const ViewParams&) const = default;
};

struct RendererOptions {
    bool taa = true; ///< Without it there is no jitter, and only the path tracer's frames are averaged.
    ShadowOptions shadows{};
    ResolveOptions resolve{};
    ReflectionOptions reflections{};
    float slack = 0; ///< The G-buffer is traced from the scene's own triangles, so any more only measures its cost.
};

/// Renders one camera's image of a lit scene. It drives the techniques through the public API, as an engine would. A
/// frame has these stages:
///
///   1. gbuffer.comp traces the camera rays.
///   2. The library's Shadows and Resolve give the direct and the indirect irradiance at each pixel. For
///      Gi::Reference, direct.comp and paths.comp give them instead.
///   3. specular.comp adds the highlights and the library's Reflections, and layers.glsl the transparent surfaces. For
///      Gi::Reference, highlights.comp and specular_paths.comp add the specular light.
///   4. taa.comp multiplies the irradiance by the albedo, and blends the sum into the history. Under a transparent
///      sky, alpha.comp does the same for the coverage.
///   5. Display chooses the exposure, and makes the image for display.
class Renderer {
public:
    Renderer(Lighting& lighting, uvec2 size, const RendererOptions& options = {});

    /// Changes the size from the next frame on. The histories of TAA and of the library's passes carry over, except the
    /// path tracer's. There is no image until that frame.
    void resize(uvec2 size);

    /// Call this in each frame, after Lighting::record.
    void record(VkCommandBuffer commands, const ViewParams& viewParams);

    uvec2 size() const { return size_; }
    bool hasImage() const { return hasImage_; }
    bool wasCut() const { return wasCut_; } ///< Whether the last frame began a new shot, and so dropped all history.
    /// Whether the last frame had a transparent sky. The debug views of the probes never do.
    bool hasAlpha() const { return static_cast<bool>(current_.alphas); }
    /// Opaque sRGB bytes, in the GENERAL layout. A transparent sky is a checkerboard here.
    VkImage displayImage() const { return display_.screenImage().handle(); }

    /// These read the last frame back, and wait for the GPU to do so.
    assets::FloatImage downloadLinearImage(VulkanDevice& vulkan) const;    ///< Premultiplied by the alpha.
    assets::Image<float> downloadAlpha(VulkanDevice& vulkan) const;        ///< One channel. All 1 without `hasAlpha`.
    assets::ByteImage downloadDisplayImage(VulkanDevice& vulkan) const;    ///< With straight alpha.
    std::optional<dvec3> pointAt(VulkanDevice& vulkan, uvec2 pixel) const; ///< Empty for the sky.
    std::optional<uint32_t> instanceAt(VulkanDevice& vulkan, uvec2 pixel) const; ///< The index of the InstanceHandle.
    /// Without the look's compensation, so it can be passed back in ViewParams. Empty for a black image.
    std::optional<float> exposureStops(VulkanDevice& vulkan) const { return display_.exposureStops(vulkan); }

    /// Tone-maps opaque images of the renderer's size, all with one exposure: `exposureStops`, or else the one metered
    /// from the first image. If there is a last frame, it must be of the same view, since it tells the meter where the
    /// sky and the emitters are. This overwrites the renderer's own image and history.
    std::vector<assets::ByteImage> tonemapWithSharedExposure(VulkanDevice& vulkan,
                                                             const std::vector<assets::FloatImage>& images,
                                                             std::optional<float> exposureStops, const Look& look = {});

private:
    // The images that the next frame's TAA reads as well. taa.comp says what they hold.
    struct HistoryImages {
        gpu::Image motions, colors, states;
        gpu::Image alphas{}; // Only under a transparent sky.

        uvec2 size() const { return sizeOf(colors); }
    };

    FrameImages createFrameImages(uvec2 size) const;
    HistoryImages createHistoryImages(uvec2 size) const;
    bool isReference() const { return lighting_.gi() == Gi::Reference; }
    std::optional<PrtView> prtViewOf(Aov aov) const;
    Aov composedAs(Aov aov) const;
    CameraModel cameraModelOf(const assets::Viewpoint& viewpoint, glm::dvec2 jitter) const;
    void chooseHistory(const ViewParams& viewParams, ViewConstants& view);
    void recordRayPasses(VkCommandBuffer commands, const ViewConstants& view);
    void recordReferencePasses(gpu::Recorder& recorder, const ViewConstants& view);
    template <typename Frame>
    Frame libraryFrame(const Camera& camera, glm::dvec2 jitter, const gpu::Image& output) const;
    void recordDirectLight(VkCommandBuffer commands, const Camera& camera, glm::dvec2 jitter, Aov aov);
    void recordIndirectLight(VkCommandBuffer commands, const Camera& camera, glm::dvec2 jitter, Aov aov);
    void recordReflections(VkCommandBuffer commands, const Camera& camera, glm::dvec2 jitter);
    void recordSpecularAndLayers(VkCommandBuffer commands, ViewConstants view);
    void recordPostProcessing(VkCommandBuffer commands, const ViewParams& viewParams, const ViewConstants& view);
    void recordAlpha(gpu::Recorder& recorder, const ViewConstants& view);

    Lighting& lighting_;
    gpu::Device& device_;
    uvec2 size_;
    bool taa_;
    float slack_;
    Resolve resolve_, fallbacks_;
    Shadows shadows_;
    ReflectionOptions reflectionOptions_;
    std::optional<Reflections> reflections_, layerReflections_; // Made when the materials first need them.
    std::optional<ViewParams> lastViewParams_;
    uint32_t framesAveraged_ = 0;
    uint32_t framesSinceRestart_ = 0;
    uint32_t framesSinceChange_ = 0; // Of the camera, the size or the scene.
    uint32_t framesSinceSceneChange_ = 0;
    bool hasImage_ = false;
    bool wasCut_ = false;
    bool hadLights_ = false;
    TransformHistory transformHistory_;
    PoseHistory poseHistory_;
    CutDetector cutDetector_;

    Display display_;
    FrameImages images_;
    HistoryImages current_, last_; // After a resize, `last_` has the old size for one frame.
};

} // namespace aglow::renderer
