#include "gpu/acceleration.h"

#include "gpu/device.h"

namespace aglow::gpu {
namespace {

constexpr VkBuildAccelerationStructureFlagsKHR rigidFlags = VK_BUILD_ACCELERATION_STRUCTURE_PREFER_FAST_TRACE_BIT_KHR |
                                                            VK_BUILD_ACCELERATION_STRUCTURE_ALLOW_COMPACTION_BIT_KHR;
constexpr VkBuildAccelerationStructureFlagsKHR refittableFlags = VK_BUILD_ACCELERATION_STRUCTURE_ALLOW_UPDATE_BIT_KHR;
constexpr VkStructureType geometryType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR;

} // namespace

AccelerationBuild AccelerationBuild::ofTriangles(const Buffer& source, VkDeviceSize stride, const Buffer& indices,
                                                 std::span<const TriangleRun> runs, bool refittable) {
    AccelerationBuild description{.type = VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR,
                                  .flags = refittable ? refittableFlags : rigidFlags,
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
        description.ranges.push_back({.primitiveCount = run.count});
    }
    return description;
}

AccelerationBuild AccelerationBuild::ofInstances(const Buffer& source, uint32_t count) {
    const VkAccelerationStructureGeometryInstancesDataKHR instances{
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_INSTANCES_DATA_KHR, .data = {source.address()}};
    return {.type = VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR,
            .flags = VK_BUILD_ACCELERATION_STRUCTURE_PREFER_FAST_TRACE_BIT_KHR,
            .geometries = {{geometryType, nullptr, VK_GEOMETRY_TYPE_INSTANCES_KHR, {.instances = instances}}},
            .ranges = {{.primitiveCount = count}},
            .inputs = {source.resource()}};
}

VkAccelerationStructureBuildGeometryInfoKHR AccelerationBuild::info() const {
    return {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR,
            .type = type,
            .flags = flags,
            .geometryCount = static_cast<uint32_t>(geometries.size()),
            .pGeometries = geometries.data()};
}

AccelerationStructure::AccelerationStructure(Device& device, VkAccelerationStructureTypeKHR type, VkDeviceSize bytes)
    : storage(device, "scene.structures", bytes, Memory::AccelerationStructure) {
    const Functions& vk = device.vk;
    const VkAccelerationStructureCreateInfoKHR creation{.sType =
                                                            VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_CREATE_INFO_KHR,
                                                        .buffer = storage.handle(),
                                                        .size = bytes,
                                                        .type = type};
    storage.resource()->structure = {vk, vk.CreateAccelerationStructureKHR, vk.DestroyAccelerationStructureKHR,
                                     creation, "create an acceleration structure"};
    const VkAccelerationStructureDeviceAddressInfoKHR which{
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_DEVICE_ADDRESS_INFO_KHR, .accelerationStructure = handle()};
    address = vk.GetAccelerationStructureDeviceAddressKHR(vk.device, &which);
}

} // namespace aglow::gpu
