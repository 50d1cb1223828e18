#pragma once

#include <aglow/shadows.h>

#include "scene/scene_view.h"
#include "shadows/sun/tile_window.h"
#include "shadows/sun/view_volume.h"
#include "view/records.h"

namespace aglow::shadows {

/// The sun's shadow map, traced in cascades around a camera and, for a long lens, along its view.
///
/// Each cascade is a window on an endless grid whose texels are a power of two in size, so no camera can move a texel.
/// A tile is traced when it comes into view, and again only if the sun turns or something above it changes.
class Cascades {
public:
    Cascades(const scene::SceneView& scene, const ShadowOptions& options);

    /// Traces what is missing. `maxFilterRadius` is the largest radius that will be read around a point.
    void record(gpu::Recorder& recorder, const Camera& camera, VkExtent2D size, double maxFilterRadius);

    view::ShadowMapConstants describe(const dvec3& eye) const; ///< For positions relative to the eye.
    const gpu::Image& heights() const { return heights_; }
    ShadowStatistics statistics() const { return statistics_; }

private:
    /// A nested one serves all that is within its range of the eye, and a slice what is seen between two depths.
    struct Cascade {
        int level = 0;
        uint32_t layer = 0;
        bool isNested = false;
        double minDepth = 0, maxDepth = 0;
    };

    struct Layer {
        int level = 0; ///< Its texels are 2 to this power wide.
        TileWindow window{};
    };

    double rangeOf(int level) const;
    double tileWidth(int level) const;
    dvec3 inLightSpace(const dvec3& position) const;
    WorldBox inLightSpace(const WorldBox& box) const;

    std::vector<Cascade> slicesFor(const ViewVolume& view, double closeUp, const glm::dvec2& depths, double pixels,
                                   size_t maxCount) const;
    void fit(const ViewVolume& view, const dvec3& eye, double maxFilterRadius);
    void makeRoom();
    void followScene();
    void invalidate(const WorldBox& box);
    void listMissing(uint32_t index, int finest, const ViewVolume& view, const dvec3& eye, std::vector<uint32_t>& jobs);

    const scene::SceneView& scene_;
    const ShadowOptions& options_;
    uint32_t mapSize_ = 0;
    std::vector<Cascade> cascades_; // From the finest, in which order a point tries them.
    dvec3 forward_{0};
    std::vector<Layer> layers_;
    dmat3 axes_{1}; // X, Y and the direction toward the sun.
    dvec3 origin_{0};
    uint64_t changeCursor_ = 0;
    bool isUpToDate_ = false; // False after a frame that failed.
    gpu::Image heights_;
    gpu::Buffer jobs_;
    ShadowStatistics statistics_;
};

} // namespace aglow::shadows
