// Vulkan's entry points, loaded through the application's loader so that no `vk*` symbol is linked.
#pragma once

#include <aglow/context.h>

// clang-format off
#define AGLOW_INSTANCE_FUNCTIONS(X) \
    X(GetDeviceProcAddr) X(GetPhysicalDeviceFeatures) X(GetPhysicalDeviceFormatProperties) \
    X(GetPhysicalDeviceMemoryProperties) X(GetPhysicalDeviceProperties2) X(GetPhysicalDeviceQueueFamilyProperties)

#define AGLOW_LABEL_FUNCTIONS(X) X(CmdBeginDebugUtilsLabelEXT) X(CmdEndDebugUtilsLabelEXT)

#define AGLOW_RAY_QUERY_FUNCTIONS(X) \
    X(CmdBuildAccelerationStructuresKHR) X(CmdCopyAccelerationStructureKHR) \
    X(CmdWriteAccelerationStructuresPropertiesKHR) X(CreateAccelerationStructureKHR) X(DestroyAccelerationStructureKHR) \
    X(GetAccelerationStructureBuildSizesKHR) X(GetAccelerationStructureDeviceAddressKHR) X(GetBufferDeviceAddress)

#define AGLOW_DEVICE_FUNCTIONS(X) \
    X(AllocateDescriptorSets) X(AllocateMemory) X(BindBufferMemory) X(BindImageMemory) X(CmdBindDescriptorSets) \
    X(CmdBindPipeline) X(CmdClearColorImage) X(CmdCopyBuffer) X(CmdCopyBufferToImage) X(CmdCopyImage) \
    X(CmdCopyImageToBuffer) X(CmdDispatchBase) X(CmdDispatchIndirect) X(CmdFillBuffer) X(CmdPipelineBarrier) \
    X(CmdPushConstants) X(CmdResetQueryPool) X(CmdUpdateBuffer) X(CmdWriteTimestamp) X(CreateBuffer) \
    X(CreateBufferView) X(DestroyBufferView) \
    X(CreateComputePipelines) X(CreateDescriptorPool) X(CreateDescriptorSetLayout) X(CreateImage) X(CreateImageView) \
    X(CreatePipelineLayout) X(CreateQueryPool) X(CreateSampler) X(CreateShaderModule) X(DestroyBuffer) \
    X(DestroyDescriptorPool) X(DestroyDescriptorSetLayout) X(DestroyImage) X(DestroyImageView) X(DestroyPipeline) \
    X(DestroyPipelineLayout) X(DestroyQueryPool) X(DestroySampler) X(DestroyShaderModule) X(FreeMemory) \
    X(GetBufferMemoryRequirements) X(GetImageMemoryRequirements) X(GetQueryPoolResults) X(MapMemory) \
    X(ResetDescriptorPool) X(UpdateDescriptorSets)
// clang-format on

namespace aglow::gpu {

struct Functions {
    explicit Functions(const ContextOptions& options);

    VkDevice device;
    const VkAllocationCallbacks* callbacks;
    bool rayQuery;

#define AGLOW_DECLARE(name) PFN_vk##name name = nullptr;
    AGLOW_INSTANCE_FUNCTIONS(AGLOW_DECLARE)
    AGLOW_LABEL_FUNCTIONS(AGLOW_DECLARE)     // Null unless passes are labelled.
    AGLOW_RAY_QUERY_FUNCTIONS(AGLOW_DECLARE) // Null without ray queries.
    AGLOW_DEVICE_FUNCTIONS(AGLOW_DECLARE)
#undef AGLOW_DECLARE
};

} // namespace aglow::gpu
