#pragma once

#include "assets/model.h"

#include <map>

namespace aglow::app {

/// A flight over an endless, generated town, as a load for `bench`. Its blocks come and go around the camera, each as
/// new meshes of about 58,000 triangles, and the scene's origin follows.
class Town {
public:
    static constexpr uint64_t reservedTriangles = 3'000'000;

    explicit Town(Scene& scene); ///< With all the blocks around the start.

    /// Adds and removes a block at most, and returns the CPU time in milliseconds that the calls to the Scene took.
    double fly(uint32_t frame);
    static assets::Viewpoint viewpointAt(uint32_t frame);
    uint64_t triangleCount() const;

private:
    static constexpr size_t partCount = 4; // The ground, the walls, their trim and the trees.
    using Place = std::pair<int, int>;
    using Design = std::array<assets::ModelMesh, partCount>;

    struct Block {
        std::array<MeshHandle, partCount> meshes{};
        std::array<InstanceHandle, partCount> instances{};
    };

    static Design designOf(uint32_t variant);
    const Design& designAt(Place place) const;
    bool addNearestBlock(const dvec3& eye);
    void removeFarBlock(const dvec3& eye);

    Scene scene_;
    std::vector<Design> designs_;
    std::array<MaterialHandle, partCount> materials_{};
    std::map<Place, Block> blocks_;
};

} // namespace aglow::app
