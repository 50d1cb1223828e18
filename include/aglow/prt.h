#pragma once

#include <aglow/bake.h>
#include <aglow/images.h>
#include <aglow/probes.h>

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#pragma push_macro("Status")
#undef Status

namespace aglow {

namespace prt {
class Relighter;
}

struct PrtOptions {
    /// The most probes relit in a frame, with 32 surfels each on average. 0 pauses; up to 32,768.
    uint32_t probeBudget = 4096;
    /// A lower limit for gradual change. It applies except in the 64 frames after a sudden change, such as a lamp that
    /// is switched. A lamp that flickers is gradual.
    uint32_t driftBudget = 1024;
    float radius = 0;         ///< Probes further from every focus keep their light. 0 is unlimited.
    float bounceStrength = 1; ///< Multiplies each bounce after the first, 0 to 1.
    float intensity = 1;      ///< Multiplies the light that is looked up, but not the light that bounces.
};

struct PrtStatistics {
    uint32_t loadedBlocks = 0;
    uint32_t loadedProbes = 0;

    // Of the newest finished frame. Both stay 0 once the light has settled.
    uint32_t relitProbes = 0;
    uint32_t relitSurfels = 0;
};

enum class PrtView {
    Leaves,       ///< Outlined, and tinted by layer.
    Probes,       ///< Spheres in their own light.
    ProbeOffsets, ///< Spheres whose red, green and blue are how far they moved along X, Y and Z.
    Surfels,      ///< In the light that they send out.
    Contributors, ///< Each probe has a colour, which pixels interpolate as they do its light.
};

struct PrtViewFrame {
    Camera camera{};
    VkExtent2D size{};  ///< In pixels.
    ImageView depth{};  ///< Sampled.
    ImageView normal{}; ///< Sampled, optional.
    ImageView output{}; ///< Storage, in GENERAL, any float format with RGB. All of it is replaced.
    float exposure = 1; ///< Multiplies light, but not false colours.
    GBuffer gBuffer{};
};

/// Precomputed radiance transfer: PRT probes that are relit as the sun, lamps, sky and materials change. Dynamic
/// instances block, reflect and emit light too, through rays from the probes near them.
class AGLOW_API Prt : public Probes {
public:
    /// With no block loaded.
    static Result<Prt> create(Scene& scene, const BakeIndex& index, const PrtOptions& options = {});
    /// With all of them.
    static Result<Prt> create(Scene& scene, const Bake& bake, const PrtOptions& options = {});

    /// The block must come from the same Baker or BakeFile as the index. The next `record` uploads it.
    Status load(const BakedBlock& block);
    /// Points in the block then get no light. Probes of other blocks replace its surfels by the mean of the rest.
    Status unload(uint32_t block);

    Status setOptions(const PrtOptions& options); ///< It keeps its light.
    Status compile();                             ///< Compiles all that `record` may need.
    void reset();                                 ///< Forgets all light, as a cut to another time of day needs.
    /// Relights probes that have converged. Call it when a shadow caster that is only in your shadow map has moved.
    void invalidate();

    /// Once a frame, after the scene's `record`. With `sunMap` the sun needs no rays where the map reaches, so the
    /// scene may hold no triangles.
    Status record(VkCommandBuffer commands, Position focus, const std::optional<ShadowMap>& sunMap = {});
    /// With 1 to `maxFoci` of them.
    Status record(VkCommandBuffer commands, std::span<const Position> foci,
                  const std::optional<ShadowMap>& sunMap = {});
    Status record(VkCommandBuffer commands, const Camera& camera, const std::optional<ShadowMap>& sunMap = {}) {
        return record(commands, camera.worldFromView.origin, sunMap);
    }

    /// Draws a debug view, after `record`.
    Status recordView(VkCommandBuffer commands, PrtView view, const PrtViewFrame& frame);

    PrtStatistics statistics() const;

private:
    explicit Prt(const std::shared_ptr<prt::Relighter>& relighter);

    std::shared_ptr<prt::Relighter> impl_;
};

} // namespace aglow

#pragma pop_macro("Status")
