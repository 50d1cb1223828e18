#pragma once

#include <aglow/images.h>
#include <aglow/result.h>
#include <aglow/scene.h>
#include <aglow/types.h>

#include <vulkan/vulkan_core.h>

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#pragma push_macro("Status")
#undef Status

namespace aglow {

namespace shadows {
class ShadowsImpl;
}

/// Where a pixel's few taps go.
enum class ShadowSampler {
    White,   ///< At random.
    Poisson, ///< A Poisson disc, turned at random.
    Sobol,   ///< Sobol points, shifted by blue noise.
    Blue,    ///< Sobol points, scrambled so that neighbouring pixels err in opposite directions.
};

enum class SunShadows {
    Traced,   ///< By rays toward the sun's disc. They are exact through any lens, and never leak.
    Filtered, ///< From a shadow map that Aglow traces in cascades. It costs little while the sun stands still.
};

/// What `recordLamps` writes.
enum class LampOutput {
    Irradiance, ///< Shadowed, and summed over the lamps. The sky gets 0.
    Ratio, ///< That over the unshadowed sum, by channel: multiply your own shading of the lamps by it. The sky gets 1.
};

/// Lengths are in scene units.
struct ShadowOptions {
    ShadowSampler sampler = ShadowSampler::Blue;
    uint32_t taps = 4; ///< 1 to 16. Powers of two are best.

    /// One radius for all of the sun's penumbrae, which only a filtered map can have, and so selects one. Without it
    /// they follow the sun's size and the blocker's distance.
    std::optional<float> radius{};
    float bias = 1;       ///< Multiplies the height above a surface below which nothing shades it: 0 to 100.
    bool animated = true; ///< New taps in each frame. Switch it off if you have no temporal filter.

    // Of the cascades, for SunShadows::Filtered.
    uint32_t mapSize = 0; ///< Texels a side: a power of two from 256 to 4096. 0 fits the picture, up to 1024.
    float distance = 0;   ///< From the camera, how far they must reach. 0 is the whole scene.

    SunShadows sun = SunShadows::Traced; ///< For a frame that brings no map of its own.
};

struct ShadowFrame {
    Camera camera{};
    VkExtent2D size{};              ///< In pixels.
    ImageView depth{};              ///< Sampled. The depth aspect, or a float image with the same values.
    ImageView normal{};             ///< Sampled, optional. See GBuffer.
    ImageView output{};             ///< Storage, in GENERAL, of any float or normalised format.
    std::optional<ShadowMap> map{}; ///< For the sun. With it the scene needs no triangles.
    float exposure = 1;             ///< Multiplies the irradiance that `recordLamps` writes.
    LampOutput lampOutput = LampOutput::Irradiance;

    // For the history that `recordLamps` keeps of more than eight lamps.
    ImageView motion{}; ///< Sampled, optional. In RG, the offset to where a surface was a frame ago, unjittered.
    std::array<float, 2> motionScale{1, 1}; ///< Turns that into pixels, rightward and downward.
    std::array<float, 2> jitter{};          ///< The pixels by which the projection shifts the picture, likewise.
    bool isCut = false;                     ///< Drops the history. A change of `size` does not.

    /// Storage, in GENERAL, optional, of floats with RGBA. `recordLamps` writes the lamps' shadowed light to it, summed
    /// over the GGX lobe without its Fresnel term, and times `exposure`. Add `rgb * mix(f0, f90, a)` to your colour.
    ImageView highlights{};
    ImageChannel roughness{}; ///< Needed for `highlights`. glTF's, whose square is GGX's alpha.

    GBuffer gBuffer{}; ///< Your own `map` of the sun holds what you draw, so it is read without slack.
};

/// Of the sun's shadow map. Both are 0 while its shadows are traced.
struct ShadowStatistics {
    uint32_t cascades = 0;
    uint32_t tracedTexels = 0; ///< By the last `record` for the sun. 0 while nothing moves.
};

/// Soft shadows from a depth image. They are noisy in a single frame, and made for a temporal filter to average.
/// Make one for each camera, and record it after the scene.
class AGLOW_API Shadows {
public:
    static Result<Shadows> create(Scene& scene, const ShadowOptions& options = {});

    Status setOptions(const ShadowOptions& options); ///< It keeps its history.

    /// Compiles what all `record` functions need for frames of this size that have these images.
    Status compile(const ShadowFrame& frame);

    /// Writes the fraction of the sun's disc that each pixel sees to all channels. The sky gets 1, and a surface that
    /// faces away gets 0. Behind coloured glass R, G and B differ, and alpha is their mean.
    Status record(VkCommandBuffer commands, const ShadowFrame& frame);

    /// The same for another light, from rays toward its area or its `radius`. Pixels beyond its range or cone get 0.
    Status record(VkCommandBuffer commands, LightHandle light, const ShadowFrame& frame);

    /// Writes the shadowed irradiance from all lights but the sun, at a cost that hardly grows with their number.
    /// Call it once a frame.
    Status recordLamps(VkCommandBuffer commands, const ShadowFrame& frame);

    ShadowStatistics statistics() const;

private:
    explicit Shadows(std::shared_ptr<shadows::ShadowsImpl> impl) : impl_(std::move(impl)) {}

    std::shared_ptr<shadows::ShadowsImpl> impl_;
};

/// What <aglow/shaders/shadow_sampler.glsl> reads: 17 KB, to copy into a buffer of yours.
AGLOW_API std::span<const uint32_t> shadowSamplerTable();

} // namespace aglow

#pragma pop_macro("Status")
