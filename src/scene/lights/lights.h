#pragma once

#include <aglow/scene.h>

#include "base/handle_pool.h"
#include "scene/change_log.h"
#include "scene/lights/light_bvh.h"

namespace aglow::scene {

/// The sun and every Light. Local ones are in a BVH, so sampling one takes logarithmic time.
/// A frame in which some have changed looks at a flag for each, and refits the paths above those.
class Lights {
public:
    Lights(gpu::Device& device, LightBvhNodes& nodes, ChangeLog& changes);

    LightHandle add(const Light& light);
    void set(LightHandle handle, const Light& light);
    void remove(LightHandle handle);
    void setSun(const Sun& sun);
    const Sun& sun() const { return sun_; }
    const Light& operator[](LightHandle handle) const { return lights_[handle]; }
    bool any() const { return lights_.size() != 0; } ///< Besides the sun.
    bool hasHadAreaLights() const { return hasHadAreaLights_; }

    void originMoved() { allStale_ = true; }
    void update(const dvec3& origin);
    void describe(SceneConstants& constants) const;
    uint32_t shiningLocalLights() const { return shiningCount_; } ///< As of the last `update`.
    bool hasSoftLocalLights() const { return hasSoftLights_; }    ///< Whether one of those has a size.

    gpu::MirroredBuffer<DistantLight> distant;
    gpu::MirroredBuffer<LocalLight> local;

private:
    void log(uint32_t index, const Light& before, const Light& after);
    Light localLightAt(uint32_t index) const;
    void updateDistantLights();
    void updateLocalLights(const dvec3& origin, bool all);

    ChangeLog& changes_;
    HandlePool<LightHandle, Light> lights_{"light"};
    Sun sun_;
    LightBvh bvh_;
    std::vector<bool> isStale_; // For each index that a light has ever had.
    std::array<uint32_t, FEW_LIGHTS> fewLights_{};
    uint32_t shiningCount_ = 0;
    uint32_t revision_ = 0;
    bool allStale_ = true;
    bool localStale_ = false;
    bool distantStale_ = false;
    bool sunStale_ = false;
    bool hasSoftLights_ = false;
    bool hasHadAreaLights_ = false;
};

} // namespace aglow::scene
