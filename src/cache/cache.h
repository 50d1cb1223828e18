// The surface cache: irradiance on surfaces, in a spatial hash of fixed size. docs/cache.md explains the whole, and
// tuning.h has its numbers.
//
//   cells.glsl     which cell a point belongs to
//   shading.glsl   one ray, whose hit is lit by the cache
//   seeds.glsl     where the paths that train it start
//   scout.comp     notices when the viewer steps through a wall
//   paths.comp     takes each path one bounce further, which samples the indirect light
//   survey.comp    samples the direct light, and finds the walls that cut the cells
//   bid.comp       lets the paths bid for the table's slots
//   deposit.comp   sums each cell's samples
//   blend.comp     blends them into the cell
//
// It is based on:
// - Binder, Fricke and Keller 2019, "Massively Parallel Path Space Filtering": the hash, and its cells' levels.
// - Boisse et al. 2022, "GI-1.0: A Fast Scalable Two-Level Radiance Caching Scheme for Real-Time Global Illumination":
//   cells of their own for short rays.
// - Muller, Rousselle, Novak and Keller 2021, "Real-time Neural Radiance Caching for Path Tracing": a few paths train
//   the cache, and end in the cache themselves, which gives every further bounce.
#pragma once

#include "cache/records.h"
#include "scene/scene_view.h"

#include <optional>

namespace aglow::cache {

/// A frame calls `begin`, runs the reader's own pass, and calls `tracePaths`, `bid`, `deposit` and `blend`.
///
/// The reader's pass looks its hits up, and leaves some of them as seeds for the paths. It shares no written buffer
/// with `tracePaths`, so the paths start while its slowest rays are still on their way.
class Cache {
public:
    /// The memory follows from `maxPaths`, and never changes. With 0 it takes none, and can only be bound.
    Cache(gpu::Recorder& recorder, const scene::SceneView& scene, uint32_t maxPaths);

    /// `shared` are the constants of the scene and the probes.
    static void listPipelines(gpu::PipelineList& pipelines, const scene::SceneView& scene,
                              const gpu::SpecConstants& shared);
    static gpu::SpecConstants shadingConstantsOf(const scene::SceneView& scene); ///< Those of shading.glsl.

    /// After a cut the paths start again and all cells expire, since they may have been lit from beyond a wall that no
    /// path has found yet.
    void begin(gpu::Recorder& recorder, const scene::SceneView& scene, uint32_t pathCount, bool isCut);
    /// For a reader with a camera, between `begin` and its pass. `viewer` is where its view starts, in the world.
    /// Its steps are traced once they add up to more than `minStep`.
    void followViewer(gpu::Recorder& recorder, const scene::SceneView& scene, const dvec3& viewer, double minStep);
    gpu::Pass& bindForReading(gpu::Pass& pass); ///< Names its next bindings, as cells.glsl and seeds.glsl have them.
    void tracePaths(gpu::Recorder& recorder, const gpu::SharedSet& scene, const gpu::SharedSet& probes);

    /// Each waits for the one before. They are short, and cost nothing if other passes come between them.
    void bid(gpu::Recorder& recorder);
    void deposit(gpu::Recorder& recorder);
    void blend(gpu::Recorder& recorder);

private:
    void followChanges(const scene::SceneView& scene);
    void limitHistory(float changedFraction);

    CacheConstants constants_{};
    float lifetime_ = 0;
    std::optional<dvec3> viewer_;
    uint64_t changeCursor_;
    dvec3 origin_;
    gpu::SpecConstants shadingConstants_{};
    bool isMidFrame_ = false;
    gpu::Buffer keys_, cells_, training_;          // By slot. The constants precede the keys, which saves a binding.
    gpu::Buffer points_, seeds_, steps_, samples_; // By path.
};

} // namespace aglow::cache
