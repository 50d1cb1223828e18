#pragma once

#include <aglow/probes.h>
#include <aglow/result.h>
#include <aglow/scene.h>
#include <aglow/types.h>

#include <vulkan/vulkan_core.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#pragma push_macro("Status")
#undef Status

namespace aglow {

namespace ddgi {
class DdgiImpl;
}

enum class DdgiPreset {
    Default,
    /// DDGI as first published, for comparisons: 22 x 22 x 22 probes over the scene or `volume`, each tracing 256 rays
    /// every frame. Of the other options it heeds only `maxProbes`, `byteOffsets`, `sharedBlend` and `packRays`.
    Classic,
};

/// How a probe samples its rays' directions. All converge on the same light.
enum class RaySampling {
    Fibonacci, ///< A spherical Fibonacci set, rotated at random.
    Uniform,   ///< A low-discrepancy sequence that goes on from update to update.
    Ris,       ///< Resampled importance sampling: one of four candidates, by what the probe has seen.
    Restir,    ///< Reservoirs reused over time and between neighbours.
    Guided,    ///< Path guiding: toward what the probe and its neighbours have found bright.
};

/// The defaults fit any scene. Lengths are in scene units, and 0 asks for a fitted one.
struct DdgiOptions {
    DdgiPreset preset = DdgiPreset::Default;
    float spacing = 0;           ///< Between the finest cascade's probes.
    std::optional<Box> volume{}; ///< One fixed grid over this box, in place of cascades that follow the focus.
    uint32_t maxProbes = 30000;  ///< Bounds memory. 512 to 262,144.

    /// Bounds time: the rays that probes trace in a frame, 4,096 to 4,000,000. The short rays that place probes
    /// count a quarter each, and a ray's shadow rays go with it.
    uint32_t rayBudget = 160000;
    uint32_t raysPerProbe = 64; ///< 64, 128, 192 or 256.
    RaySampling raySampling = RaySampling::Guided;

    /// While light keeps changing, a probe is updated every so many frames, by its distance from the focus. The periods
    /// must be 1 to 4,096, and non-decreasing.
    std::array<uint32_t, 3> tierPeriods{4, 16, 64};
    std::array<float, 2> tierDistances{}; ///< Where the first and the second tier end.
    float farHitDistance = 0;             ///< Hits beyond it are shaded more cheaply. Infinity shades all in full.

    // These change time and memory but not the light, and exist to be measured.
    bool byteOffsets = true; ///< Keep a probe's offset in one byte.
    bool sharedBlend = true; ///< Blend rays from shared memory.
    bool packRays = false;   ///< Compact the rays that need shading into a list, so that threads diverge less.

    /// For 48 frames after a start, a cut or a large change of light, `record` may spend this many times `rayBudget`:
    /// 1 to 3. It takes no memory. Steady change is never boosted, and neither is `recordRays`.
    uint32_t rayBoost = 1;
    /// Light the rays' hits from a cache on the surfaces, and not from the probes themselves, which are too bright in
    /// creases. Use it if coarse probes are seen directly; a gather has a cache of its own. `recordRays` ignores it.
    bool surfaceCache = false;
    /// While light changes gently, `record` saves up the `rayBudget` of so many frames and spends it in one: 1 to 3.
    /// A large GPU traces 200,000 rays almost as soon as 60,000, so this lowers the mean time, and raises the worst.
    uint32_t batchFrames = 1;

    /// The classic preset without `byteOffsets` and `sharedBlend`.
    static DdgiOptions classic() { return {.preset = DdgiPreset::Classic, .byteOffsets = false, .sharedBlend = false}; }
};

struct DdgiStatistics {
    uint32_t cascades = 0;
    uint32_t probes = 0;
    float spacing = 0; ///< The finest.

    // Of the newest finished frame.
    uint32_t awakeProbes = 0;   ///< Not settled yet.
    uint32_t updatedProbes = 0; ///< Traced for light.
    uint32_t lightRays = 0;
    /// Light rays, and a quarter of the placement rays: never more than `rayBudget` times `rayBoost` or `batchFrames`.
    uint32_t budgetedRays = 0;
    /// How settled the light is, as a mean over the probes: 0 without light, 0.5 once the bounces have arrived, and 1
    /// when the noise has gone too and all probes sleep. Light that keeps changing holds it below 1.
    float settled = 0;

    bool isRefitting = false; ///< New probes are being lit. All of the above describes those that still serve.
};

/// A frame's rays, for a tracer of your own. <aglow/shaders/probe_rays.glsl> declares the records. The buffers are
/// valid for that frame. Only the GPU knows how many rays there are: always a multiple of 64.
struct ProbeRays {
    VkBuffer rays = VK_NULL_HANDLE;    ///< Storage: an AglowRay each.
    VkBuffer results = VK_NULL_HANDLE; ///< Storage: write an AglowRayResult for each.
    uint32_t capacity = 0;             ///< Of both.

    /// Indirect and storage. At this offset it holds a VkDispatchIndirectCommand for groups of 64, then the rays'
    /// count.
    VkBuffer launch = VK_NULL_HANDLE;
    VkDeviceSize launchOffset = 0;
};

/// Dynamic diffuse global illumination (DDGI): probes that trace rays whenever their light may have changed.
class AGLOW_API Ddgi : public Probes {
public:
    /// The probes fit themselves to the scene when they first record. If it outgrows them, new ones are lit in the
    /// background while the old ones go on serving. That takes their memory twice over, but no further rays.
    static Result<Ddgi> create(Scene& scene, const DdgiOptions& options = {});

    /// No light is lost. Options that call for other probes take effect once those are lit, and the rest at once.
    Status setOptions(const DdgiOptions& options);

    /// Compiles all that `record` and `recordRays` may need with the present options.
    Status compile();

    /// Once a frame, after the scene's `record`. Probes are finest and freshest around `focus`.
    Status record(VkCommandBuffer commands, Position focus);
    /// With 1 to `maxFoci` of them, which share `maxProbes` and `rayBudget`. Keep them in the same order.
    Status record(VkCommandBuffer commands, std::span<const Position> foci);
    Status record(VkCommandBuffer commands, const Camera& camera) {
        return record(commands, camera.worldFromView.origin);
    }

    /// `record` in two halves, between which you trace and shade the rays. The scene still places the probes, stops
    /// leaks and says when light changes, so give it your walls and lights, or call `invalidate`.
    Result<ProbeRays> recordRays(VkCommandBuffer commands, Position focus);
    Result<ProbeRays> recordRaysAround(VkCommandBuffer commands, std::span<const Position> foci);
    Status recordBlend(VkCommandBuffer commands);

    /// Makes the probes in a box forget their light and look at the geometry again. The scene's own changes need none.
    Status invalidate(const Box& box);

    /// Copies the probes and their light for `snapshot`. Call it after `record`.
    Status recordSnapshot(VkCommandBuffer commands);
    /// The bytes to save, once the frame of `recordSnapshot` has finished on the GPU. It gives them once.
    Result<std::vector<std::byte>> snapshot();
    /// The next `record` begins with a snapshot's light, and then follows whatever has changed since it was taken.
    /// Bytes that are cut or damaged fail with ErrorCode::BadFile, and those of a newer version with
    /// ErrorCode::Unsupported.
    Status restore(std::span<const std::byte> snapshot);

    DdgiStatistics statistics() const;

private:
    explicit Ddgi(const std::shared_ptr<ddgi::DdgiImpl>& impl);

    std::shared_ptr<ddgi::DdgiImpl> impl_;
};

} // namespace aglow

#pragma pop_macro("Status")
