#pragma once

#include "gpu/resources.h"

#include <vector>

namespace aglow::gpu {

/// One geometry of a BLAS. Its vertices begin at `offset`, and all runs of a build share their 16-bit indices.
struct TriangleRun {
    VkDeviceSize offset = 0;
    uint32_t vertexCount = 0;
    uint32_t count = 0;
    bool opaque = true;
};

/// What the driver builds an acceleration structure from.
struct AccelerationBuild {
    static AccelerationBuild ofTriangles(const Buffer& source, VkDeviceSize stride, const Buffer& indices,
                                         std::span<const TriangleRun> runs, bool refittable);
    static AccelerationBuild ofInstances(const Buffer& source, uint32_t count);

    VkAccelerationStructureBuildGeometryInfoKHR info() const;

    VkAccelerationStructureTypeKHR type{};
    VkBuildAccelerationStructureFlagsKHR flags = 0;
    std::vector<VkAccelerationStructureGeometryKHR> geometries{};
    std::vector<uint32_t> counts{};
    std::vector<std::shared_ptr<Resource>> inputs{};
};

/// One of the driver's acceleration structures. Recorder::build fills it.
struct AccelerationStructure {
    /// Keeps what it has if that is large enough.
    void makeRoomFor(Device& device, const AccelerationBuild& description);

    explicit operator bool() const { return static_cast<bool>(storage); }
    VkAccelerationStructureKHR handle() const { return *storage.resource()->structure; }
    VkDeviceAddress scratchAddress() const;

    Buffer storage, scratch;
    VkDeviceAddress address = 0;
};

} // namespace aglow::gpu
