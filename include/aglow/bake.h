// Bakes probes: the offline half of <aglow/prt.h>. <aglow/bakefile.h> saves and loads the result.
#pragma once

#include <aglow/result.h>
#include <aglow/scene.h>
#include <aglow/types.h>

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

namespace aglow {

namespace prt {
struct Index;
struct Block;
class BakePipeline;
} // namespace prt

/// The defaults suit any scene. Lengths are in scene units, and a length of 0 is fitted to the scene.
///
/// Space is divided into blocks of 1,024 voxels a side, each an octree with probes at the corners of its leaves. A cell
/// of layer `l` is `2^l` voxels wide.
struct BakeOptions {
    float spacing = 0;           ///< The width of a cell at the surface layer, which sets the voxel's size.
    std::optional<Box> volume{}; ///< Points outside it get the light of the nearest point inside.

    /// Up to 1,048,576. A fitted spacing widens to stay within it, and a given one fails beyond it.
    /// 0 means 28,000 with a fitted spacing, and 1,048,576 with a given one.
    uint32_t maxProbes = 0;

    // Layers, from 0 to 10. They must be non-decreasing: finest <= gap <= surface <= coarsest.
    uint32_t finestLayer = 1;    ///< For surfaces that see no probe.
    uint32_t gapLayer = 2;       ///< For narrow gaps and creases, while `maxProbes` allows.
    uint32_t surfaceLayer = 3;   ///< For all surfaces. Raising all layers makes blocks smaller.
    uint32_t coarsestLayer = 10; ///< For open air. With all four alike, the grid is uniform.

    float clearance = 0;      ///< A probe's least distance from surfaces, capped at a fifth of its leaf.
    float maxOffset = 0.45F;  ///< How far a probe may move from its corner, in its leaf's widths: 0 to 0.45.
    uint32_t candidates = 64; ///< The positions that relocation may try, 1 to 64.

    /// A position is in a solid if more than this fraction of its rays hit back faces, unless those enclose a
    /// room: a wide space with an opening, an object or a lamp. With 1, nothing is a solid.
    float backFaceShare = 0.7F;

    uint32_t raysPerProbe = 2048; ///< 512 to 16,384, in steps of 64.
    uint32_t surfelsPerEdge = 2;  ///< Along a leaf's edge, 1 to 4.
    float clusterAngle = 0.3F;    ///< A probe reads clusters of surfels that subtend up to this, 0 to 2 radians.
    uint32_t maxEntries = 256;    ///< A probe that would read more clusters takes wider ones. 64 to 16,384.

    bool layoutOnly = false; ///< Places the probes, and captures nothing: they stay dark.
};

struct BakeStatistics {
    float spacing = 0;
    uint32_t blocks = 0;
    uint32_t leaves = 0;
    uint32_t probes = 0;
    uint32_t movedProbes = 0;    ///< Relocated from their corners.
    uint32_t invalidCorners = 0; ///< Corners near which no probe fits.
    uint32_t surfels = 0;
    uint32_t clusters = 0;
    uint64_t entries = 0;  ///< Of the transfer matrix: from probes and clusters to what they read.
    uint64_t gpuBytes = 0; ///< An estimate, with every block loaded.
};

/// What a bake covers, without its contents. It never changes, and any thread may use it.
class AGLOW_API BakeIndex {
public:
    BakeStatistics statistics() const;
    uint32_t blockCount() const;
    std::optional<Box> blockBounds(uint32_t block) const;

    /// Whether the scene's static instances have the meshes and transforms that were baked.
    bool isOf(const Scene& scene) const;

private:
    friend struct detail::Access;
    explicit BakeIndex(std::shared_ptr<const prt::Index> index) : impl_(std::move(index)) {}
    std::shared_ptr<const prt::Index> impl_;
};

/// The probes and surfels of one cube of space. It never changes, and any thread may use it.
class AGLOW_API BakedBlock {
public:
    uint32_t number() const;

private:
    friend struct detail::Access;
    explicit BakedBlock(std::shared_ptr<const prt::Block> block) : impl_(std::move(block)) {}
    std::shared_ptr<const prt::Block> impl_;
};

struct Bake {
    BakeIndex index;
    std::vector<BakedBlock> blocks; ///< In order.
};

struct BakeProgress {
    float share = 0; ///< The fraction that is done, 0 to 1. It never decreases.
    bool finished = false;
};

/// Bakes a scene's static instances, a step at a time. Destroy it to cancel.
/// The same scene and options give the same bake on the same device.
class AGLOW_API Baker {
public:
    static Result<Baker> create(Scene& scene, const BakeOptions& options = {});

    /// Records about a million rays. Call it after the scene's `record`, submit and wait, and call it again in a new
    /// frame until it has finished. Some calls take a second of CPU time. If static geometry changes, this and all
    /// later calls fail.
    Result<BakeProgress> record(VkCommandBuffer commands);

    Result<Bake> result() const; ///< Once it has finished.

private:
    explicit Baker(std::shared_ptr<prt::BakePipeline> pipeline) : impl_(std::move(pipeline)) {}

    std::shared_ptr<prt::BakePipeline> impl_;
};

} // namespace aglow
