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
    /// One that is not refittable can be compacted.
    static AccelerationBuild ofTriangles(const Buffer& source, VkDeviceSize stride, const Buffer& indices,
                                         std::span<const TriangleRun> runs, bool refittable);
    static AccelerationBuild ofInstances(const Buffer& source, uint32_t count);

    VkAccelerationStructureBuildGeometryInfoKHR info() const;

    VkAccelerationStructureTypeKHR type{};
    VkBuildAccelerationStructureFlagsKHR flags = 0;
    std::vector<VkAccelerationStructureGeometryKHR> geometries{};
    std::vector<VkAccelerationStructureBuildRangeInfoKHR> ranges{};
    std::vector<std::shared_ptr<Resource>> inputs{};
};

/// One of the driver's acceleration structures. An AccelerationBuilder fills it.
struct AccelerationStructure {
    AccelerationStructure() = default;
    AccelerationStructure(Device& device, VkAccelerationStructureTypeKHR type, VkDeviceSize bytes);

    explicit operator bool() const { return static_cast<bool>(storage); }
    VkAccelerationStructureKHR handle() const { return *storage.resource()->structure; }

    Buffer storage;
    VkDeviceAddress address = 0;
};

} // namespace aglow::gpu
