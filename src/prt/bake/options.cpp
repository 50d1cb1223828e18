#include "prt/bake/options.h"

#include "probes/options.h"
#include "prt/bake/tuning.h"
#include "prt/data/baked.h"

namespace aglow::prt {

void requireValid(const BakeOptions& options) {
    probes::requireValidGrid(options.spacing, options.volume);
    require(options.maxProbes == 0 || (options.maxProbes >= 64 && options.maxProbes <= maxProbes),
            "maxProbes must be 64 to 1,048,576, or 0");
    require(std::ranges::is_sorted(std::array{options.finestLayer, options.gapLayer, options.surfaceLayer,
                                              options.coarsestLayer, blockLayer}),
            "the finest, gap, surface and coarsest layers must be 0 to 10, and non-decreasing");
    require(options.clearance >= 0 && options.clearance <= 1e9F, "the clearance must be 0 to 1e9");
    require(options.maxOffset >= 0 && options.maxOffset <= 0.45F, "maxOffset must be 0 to 0.45");
    require(options.candidates >= 1 && options.candidates <= GROUP_SIZE, "candidates must be 1 to 64");
    require(options.backFaceShare >= 0 && options.backFaceShare <= 1, "backFaceShare must be 0 to 1");
    require(options.raysPerProbe >= 512 && options.raysPerProbe <= maxRaysPerProbe &&
                options.raysPerProbe % GROUP_SIZE == 0,
            "a bake's rays per probe must be 512 to 16,384, in steps of 64");
    require(options.surfelsPerEdge >= 1 && options.surfelsPerEdge <= 4, "surfelsPerEdge must be 1 to 4");
    require(options.clusterAngle >= 0 && options.clusterAngle <= 2, "clusterAngle must be 0 to 2");
    require(options.maxEntries >= 64 && options.maxEntries <= maxRaysPerProbe, "maxEntries must be 64 to 16,384");
}

uint32_t probeLimitOf(const BakeOptions& options) {
    const uint32_t fallback = options.spacing > 0 ? maxProbes : DEFAULT_PROBE_LIMIT;
    return options.maxProbes != 0 ? options.maxProbes : fallback;
}

Failure tooManyProbes(const BakeOptions& options) {
    return {ErrorCode::LimitExceeded, "this spacing needs more than " + std::to_string(probeLimitOf(options)) +
                                          " probes: widen it, leave it to be fitted, bake a smaller volume" +
                                          (options.maxProbes != 0 ? ", or allow more probes" : "")};
}

} // namespace aglow::prt
