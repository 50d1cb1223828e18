#pragma once

#include <aglow/images.h>
#include <aglow/probes.h>
#include <aglow/result.h>
#include <aglow/scene.h>
#include <aglow/types.h>

#include <vulkan/vulkan_core.h>

#include <array>
#include <memory>

#pragma push_macro("Status")
#undef Status

namespace aglow {

namespace resolve {
class ResolveImpl;
}

enum class Resolution {
    Full,
    Half, ///< One pixel in four reads the probes. The others mix those on their own surface, or read them too.
};

enum class Lookup {
    Fast,
    Exact, ///< For PRT probes, to compare with: descends from the root, and traces a ray to each probe.
};

struct ResolveOptions {
    /// A final gather finds what probes are too coarse for. It needs the scene's triangles, and keeps a history.
    bool gather = false;
    /// Bounds its time and its memory. Pixels share a ray in squares of 1 to 4 a side, the least that stay within this:
    /// 2 at 1080p. Where the history is long, about a quarter of the rays is spent.
    uint32_t gatherRays = 600000;

    // Without a gather.
    Resolution resolution = Resolution::Full;
    Lookup lookup = Lookup::Fast;
    bool occlusion = true;       ///< Darkens creases by the depth image. It dithers, and so wants TAA.
    bool marksFallbacks = false; ///< A debug view: at half resolution, pixels that read the probes themselves are red.
};

struct ResolveFrame {
    Camera camera{};
    VkExtent2D size{};  ///< In pixels.
    ImageView depth{};  ///< Sampled. The depth aspect, or a float image with the same values. The far plane is sky.
    ImageView normal{}; ///< Sampled, optional. See GBuffer. Without it, normals come from depth.
    ImageView output{}; ///< Storage, in GENERAL, any float format with RGB. Receives irradiance; the sky gets 0.
    float exposure = 1; ///< Multiplies the output, to keep bright light within a half-float's range.

    /// Sampled, optional. With it `output` is your colour image, which must be sampled too: albedo / pi times
    /// irradiance is added to it, sparing its alpha and the sky.
    ImageView albedo{};

    // For the gather's history.
    ImageView motion{}; ///< Sampled, optional. In RG, the offset to where a surface was a frame ago, unjittered.
    std::array<float, 2> motionScale{1, 1}; ///< Turns that into pixels, rightward and downward.
    std::array<float, 2> jitter{};          ///< The pixels by which the projection shifts the picture, likewise.
    bool isCut = false;                     ///< Drops the history. A change of `size` does not.

    /// Sampled, optional. Like `normal`, but with normal maps: the output then shows their relief, in every pixel. Give
    /// the vertices' normals as `normal`, or leave that out.
    ImageView mappedNormal{};

    GBuffer gBuffer{};
    bool albedoIsSrgb = false; ///< Set it if `albedo` holds sRGB values in a UNORM format.
};

/// Turns a depth image into an image of indirect irradiance. Multiply that by albedo / pi, and add it to your colour.
/// Make one for each camera. It also tells PRT probes which of them are seen, so that those are relit first.
class AGLOW_API Resolve {
public:
    static Result<Resolve> create(Scene& scene, const ResolveOptions& options = {});

    Status setOptions(const ResolveOptions& options); ///< A gather keeps its history.

    /// Compiles what `record` needs for frames of this size that have these images, which it does not read.
    Status compile(const Probes& probes, const ResolveFrame& frame);

    /// After the probes' own `record`.
    Status record(VkCommandBuffer commands, const Probes& probes, const ResolveFrame& frame);

private:
    explicit Resolve(std::shared_ptr<resolve::ResolveImpl> impl) : impl_(std::move(impl)) {}

    std::shared_ptr<resolve::ResolveImpl> impl_;
};

} // namespace aglow

#pragma pop_macro("Status")
