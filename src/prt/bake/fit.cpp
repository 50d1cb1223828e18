#include "prt/bake/fit.h"

#include "prt/bake/options.h"
#include "prt/bake/tuning.h"

namespace aglow::prt {
namespace {

// Crops the scene's bounds around its features, since a ground plane that reaches far beyond them needs no probes
// there.
scene::Extent extentToBake(const scene::SceneView& scene, const BakeOptions& options) {
    scene::Extent extent = scene.measureStaticExtent();
    const WorldBox around = extent.features.padded(BOUNDS_MARGIN * largest(extent.features.size()));
    extent.bounds = {glm::max(extent.bounds.min, around.min), glm::min(extent.bounds.max, around.max)};
    if (options.volume) {
        extent.bounds = extent.features = toGlm(*options.volume);
        extent.freePath = std::min(extent.freePath, largest(extent.bounds.size()));
    }
    return extent;
}

// Empty if the grid would have too many blocks.
std::optional<Grid> gridOver(const WorldBox& bounds, double spacing, const BakeOptions& options) {
    const WorldBox padded = bounds.padded(GRID_PADDING * spacing);
    const dvec3 origin = padded.min - GRID_PHASE * spacing;
    const double voxel = std::ldexp(spacing, -static_cast<int>(options.surfaceLayer));
    const dvec3 blocks = glm::floor((padded.max - origin) / (voxel * Cell().width()) + 1e-3) + 1.0;
    if (largest(blocks) > maxBlocksPerAxis || blocks.x * blocks.y * blocks.z > maxBlocks) {
        return std::nullopt;
    }
    return Grid{.origin = origin,
                .blocks = blocks,
                .min = padded.min - origin,
                .max = padded.max - origin,
                .voxel = static_cast<float>(voxel),
                .spacing = static_cast<float>(spacing),
                .surfelWidth = static_cast<float>(spacing / options.surfelsPerEdge)};
}

// Splits cells near triangles down to the surface layer, and all others down to the coarsest layer. A cell counts as
// near only within its own width of the features, so cells on distant ground grow with their distance. It gives up
// after `maxSplits`.
void refineSurfaces(Fit& fit, const WorldBox& features, const BakeOptions& options, size_t maxSplits) {
    const Grid& grid = fit.octree.grid();
    const Aabb detailed{features.min - grid.origin, features.max - grid.origin};
    fit.octree.walk(fit.triangles, [&](const Cell& cell, std::span<const uint32_t> nearby) {
        const bool holdsDetail = cell.layer > options.surfaceLayer && !nearby.empty() &&
                                 grid.boxOf(cell).padded(grid.widthOf(cell)).overlaps(detailed);
        if ((holdsDetail || cell.layer > options.coarsestLayer) && fit.octree.splitCount() < maxSplits) {
            fit.octree.split(cell);
        }
    });
}

} // namespace

Fit fitOctree(const scene::SceneView& scene, std::span<const BakedInstance> instances, const BakeOptions& options,
              double minSpacing) {
    const scene::Extent extent = extentToBake(scene, options);
    const bool fitted = options.spacing == 0;
    const size_t limit = probeLimitOf(options);
    const double targetCorners =
        static_cast<double>(limit) *
        (options.gapLayer < options.surfaceLayer ? INITIAL_PROBE_FRACTION : INITIAL_PROBE_FRACTION_WITHOUT_GAPS);
    double spacing = fitted ? std::max(extent.freePath / SPACINGS_PER_FREE_PATH, minSpacing) : options.spacing;
    for (;;) {
        const std::optional<Grid> grid = gridOver(extent.bounds, spacing, options);
        if (!grid && !fitted) {
            throw Failure(ErrorCode::LimitExceeded, "this spacing needs more than 65,536 blocks, or 512 in a row: "
                                                    "widen it, lower the layers, or bake a smaller volume");
        }
        double overshoot = ABANDONED_FIT_OVERSHOOT;
        if (grid) {
            // A split adds about six corners, so an octree that reaches `maxSplits` is far over the limit, and is
            // abandoned.
            Fit fit{Octree(*grid, scene.device().workers()), trianglesOf(scene, instances, grid->origin),
                    extent.freePath};
            const size_t maxSplits = limit / 2 + 64;
            refineSurfaces(fit, extent.features, options, maxSplits);
            if (fit.octree.splitCount() < maxSplits) {
                overshoot = static_cast<double>(fit.octree.cornerCount()) / targetCorners;
                if (overshoot <= 1 || !fitted) {
                    return fit;
                }
            }
        }
        if (!fitted) {
            throw tooManyProbes(options);
        }
        spacing *= REFIT_MARGIN * std::pow(overshoot, REFIT_EXPONENT);
    }
}

} // namespace aglow::prt
