#include "gpu/acceleration.h"

#include "gpu/device.h"

#include <algorithm>

namespace aglow::gpu {
namespace {

constexpr VkDeviceSize scratchAlignment = 256; // The most that a device may ask for.
constexpr VkStructureType geometryType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR;

} // namespace

AccelerationBuild AccelerationBuild::ofTriangles(const Buffer& source, VkDeviceSize stride, const Buffer& indices,
                                                 std::span<const TriangleRun> runs, bool refittable) {
    AccelerationBuild description{.type = VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR,
                                  .flags = refittable ? VK_BUILD_ACCELERATION_STRUCTURE_ALLOW_UPDATE_BIT_KHR
                                                      : VK_BUILD_ACCELERATION_STRUCTURE_PREFER_FAST_TRACE_BIT_KHR,
                                  .inputs = {source.resource(), indices.resource()}};
    for (const TriangleRun& run : runs) {
        const VkAccelerationStructureGeometryTrianglesDataKHR triangles{
            .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_TRIANGLES_DATA_KHR,
            .vertexFormat = VK_FORMAT_R32G32B32_SFLOAT,
            .vertexData = {source.address() + run.offset},
            .vertexStride = stride,
            .maxVertex = run.vertexCount - 1,
            .indexType = VK_INDEX_TYPE_UINT16,
            .indexData = {indices.address()}};
        description.geometries.push_back({.sType = geometryType,
                                          .geometryType = VK_GEOMETRY_TYPE_TRIANGLES_KHR,
                                          .geometry = {.triangles = triangles},
                                          .flags = run.opaque ? VkGeometryFlagsKHR{VK_GEOMETRY_OPAQUE_BIT_KHR} : 0});
        description.counts.push_back(run.count);
    }
    return description;
}

AccelerationBuild AccelerationBuild::ofInstances(const Buffer& source, uint32_t count) {
    const VkAccelerationStructureGeometryInstancesDataKHR instances{
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_INSTANCES_DATA_KHR, .data = {source.address()}};
    return {.type = VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR,
            .flags = VK_BUILD_ACCELERATION_STRUCTURE_PREFER_FAST_TRACE_BIT_KHR,
            .geometries = {{geometryType, nullptr, VK_GEOMETRY_TYPE_INSTANCES_KHR, {.instances = instances}}},
            .counts = {count},
            .inputs = {source.resource()}};
}

VkAccelerationStructureBuildGeometryInfoKHR AccelerationBuild::info() const {
    return {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR,
            .type = type,
            .flags = flags,
            .geometryCount = static_cast<uint32_t>(geometries.size()),
            .pGeometries = geometries.data()};
}

void AccelerationStructure::makeRoomFor(Device& device, const AccelerationBuild& description) {
    const Functions& vk = device.vk;
    const VkAccelerationStructureBuildGeometryInfoKHR info = description.info();
    VkAccelerationStructureBuildSizesInfoKHR sizes{.sType =
                                                       VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_SIZES_INFO_KHR};
    vk.GetAccelerationStructureBuildSizesKHR(vk.device, VK_ACCELERATION_STRUCTURE_BUILD_TYPE_DEVICE_KHR, &info,
                                             description.counts.data(), &sizes);
    if (const VkDeviceSize bytes = std::max(sizes.buildScratchSize, sizes.updateScratchSize) + scratchAlignment;
        scratch.size() < bytes) {
        scratch = Buffer(device, "scene.scratch", bytes, Memory::AccelerationStructure);
    }
    if (storage && storage.size() >= sizes.accelerationStructureSize) {
        return;
    }
    const Buffer grown(device, "scene.structures", sizes.accelerationStructureSize, Memory::AccelerationStructure);
    const VkAccelerationStructureCreateInfoKHR creation{.sType =
                                                            VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_CREATE_INFO_KHR,
                                                        .buffer = grown.handle(),
                                                        .size = grown.size(),
                                                        .type = description.type};
    grown.resource()->structure = {vk, vk.CreateAccelerationStructureKHR, vk.DestroyAccelerationStructureKHR, creation,
                                   "create an acceleration structure"};
    storage = grown;
    const VkAccelerationStructureDeviceAddressInfoKHR which{
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_DEVICE_ADDRESS_INFO_KHR, .accelerationStructure = handle()};
    address = vk.GetAccelerationStructureDeviceAddressKHR(vk.device, &which);
}

VkDeviceAddress AccelerationStructure::scratchAddress() const {
    return (scratch.address() + scratchAlignment - 1) / scratchAlignment * scratchAlignment;
}

} // namespace aglow::gpu
