#include "ddgi/options.h"

#include "ddgi/passes.h"
#include "ddgi/placement/cascades.h"
#include "probes/options.h"

namespace aglow::ddgi {

constexpr uint32_t maxRayBudget = 4000000;

DdgiOptions implied(DdgiOptions options) {
    options.batchFrames = std::min(options.batchFrames, maxRayBudget / options.rayBudget);
    if (options.preset == DdgiPreset::Classic) {
        options.rayBoost = options.batchFrames = 1;
        options.surfaceCache = false;
        options.raysPerProbe = MAX_RAYS_PER_PROBE;
        options.raySampling = RaySampling::Fibonacci;
        options.farHitDistance = std::numeric_limits<float>::infinity();
    }
    return options;
}

DdgiOptions checked(DdgiOptions options, const gpu::Device& device) {
    require(options.preset == DdgiPreset::Default || options.preset == DdgiPreset::Classic,
            "there is no such DdgiPreset");
    probes::requireValidGrid(options.spacing, options.volume);
    require(options.maxProbes >= 512 && options.maxProbes <= 262144, "maxProbes must be 512 to 262,144");
    require(options.rayBudget >= 4096 && options.rayBudget <= maxRayBudget, "rayBudget must be 4,096 to 4,000,000");
    require(options.raysPerProbe % GROUP_SIZE == 0 && options.raysPerProbe - 1 < MAX_RAYS_PER_PROBE,
            "raysPerProbe must be 64, 128, 192 or 256");
    require(static_cast<uint32_t>(options.raySampling) <= GUIDED, "there is no such RaySampling");
    require(options.tierPeriods[0] >= 1 && std::ranges::is_sorted(options.tierPeriods) &&
                options.tierPeriods[2] <= 4096,
            "tierPeriods must be 1 to 4,096, and non-decreasing");
    require(options.tierDistances[0] >= 0 && options.tierDistances[1] >= 0 &&
                (options.tierDistances[1] == 0 || options.tierDistances[0] <= options.tierDistances[1]),
            "tierDistances must be non-negative and non-decreasing");
    require(options.farHitDistance >= 0, "farHitDistance must not be negative or NaN");
    require(options.rayBoost >= 1 && options.rayBoost <= 3, "rayBoost must be 1 to 3");
    require(options.batchFrames >= 1 && options.batchFrames <= 3, "batchFrames must be 1 to 3");
    options = implied(options);
    options.packRays = options.packRays && device.capabilities.hasSubgroupBallot;
    // A volume with a spacing needs no scene to be fitted, so it can fail here.
    const bool isFixed = options.volume && options.spacing > 0;
    Passes::requireRoom(device, options, isFixed ? probeCountOf(fitCascades({}, options)) : options.maxProbes);
    return options;
}

bool placeAlike(const DdgiOptions& first, const DdgiOptions& second) {
    return first.preset == second.preset && first.spacing == second.spacing && first.volume == second.volume &&
           first.maxProbes == second.maxProbes;
}

bool storeAlike(const DdgiOptions& first, const DdgiOptions& second) {
    return first.preset == second.preset && first.byteOffsets == second.byteOffsets &&
           first.raySampling == second.raySampling &&
           (first.raysPerProbe == second.raysPerProbe || first.raySampling != RaySampling::Restir);
}

} // namespace aglow::ddgi
