// A Vulkan layer that makes lavapipe as strict as real devices are. All tests run under it.
//
// - Every new buffer and image is full of ones, which are NaN in any float format and a huge integer.
// - There may be 4,096 allocations at a time, as with AMD's driver for Windows.
// - With AGLOW_TEST_PRETEND=portability the device is a portability subset, which must be enabled, as MoltenVK's is.
// - With AGLOW_TEST_PRETEND=bad-gpu it is a discrete GPU that cannot create acceleration structures.
#include <vulkan/vk_layer.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <string_view>
#include <vector>

namespace {

constexpr uint32_t maxAllocations = 4096;
constexpr VkExtensionProperties subset{"VK_KHR_portability_subset", 1};

struct Instance {
    PFN_vkGetInstanceProcAddr next = nullptr;
    // Those that this layer calls. Asked for later, the loader would return the first layer's.
    std::map<std::string_view, PFN_vkVoidFunction> functions{};
};

struct Device {
    PFN_vkGetDeviceProcAddr next = nullptr;
    VkPhysicalDeviceMemoryProperties memory{};
    std::map<VkDeviceMemory, void*> allocations{}; // Each stays mapped, if it can be.
};

// The loader puts one pointer at the start of an instance and its physical devices, and another at a device's.
template <typename State>
State& stateOf(void* handle) {
    static std::mutex mutex;
    static std::map<void*, State> states;
    const std::scoped_lock lock(mutex);
    return states[*static_cast<void**>(handle)];
}

#define NEXT_OF_INSTANCE(object, name) reinterpret_cast<PFN_##name>(stateOf<Instance>(object).functions.at(#name))
#define NEXT(name) reinterpret_cast<PFN_##name>(stateOf<Device>(device).next(device, #name))

bool pretends(std::string_view what) {
    const char* wanted = std::getenv("AGLOW_TEST_PRETEND");
    return wanted != nullptr && wanted == what;
}

// Takes this layer's link out of the loader's chain, and returns it.
template <typename Link>
auto takeLink(const void* chain, VkStructureType type) {
    const auto* found = static_cast<const Link*>(chain);
    while (found->sType != type || found->function != VK_LAYER_LINK_INFO) {
        found = static_cast<const Link*>(found->pNext);
    }
    auto* link = const_cast<Link*>(found); // The loader expects it to be changed.
    const auto own = *link->u.pLayerInfo;
    link->u.pLayerInfo = own.pNext;
    return own;
}

VKAPI_ATTR VkResult VKAPI_CALL createInstance(const VkInstanceCreateInfo* info, const VkAllocationCallbacks* callbacks,
                                              VkInstance* instance) {
    const auto next = takeLink<VkLayerInstanceCreateInfo>(info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO)
                          .pfnNextGetInstanceProcAddr;
    const VkResult result =
        reinterpret_cast<PFN_vkCreateInstance>(next(nullptr, "vkCreateInstance"))(info, callbacks, instance);
    if (result == VK_SUCCESS) {
        Instance& state = stateOf<Instance>(*instance) = {next};
        for (const char* name : {"vkGetPhysicalDeviceProperties2", "vkGetPhysicalDeviceMemoryProperties",
                                 "vkEnumerateDeviceExtensionProperties", "vkCreateDevice"}) {
            state.functions[name] = next(*instance, name);
        }
    }
    return result;
}

VKAPI_ATTR void VKAPI_CALL getProperties(VkPhysicalDevice physical, VkPhysicalDeviceProperties2* about) {
    NEXT_OF_INSTANCE(physical, vkGetPhysicalDeviceProperties2)(physical, about);
    about->properties.limits.maxMemoryAllocationCount = maxAllocations;
    if (pretends("bad-gpu")) {
        about->properties.deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
    }
}

VKAPI_ATTR VkResult VKAPI_CALL listExtensions(VkPhysicalDevice physical, const char* layer, uint32_t* count,
                                              VkExtensionProperties* extensions) {
    const uint32_t room = *count;
    const VkResult result =
        NEXT_OF_INSTANCE(physical, vkEnumerateDeviceExtensionProperties)(physical, layer, count, extensions);
    if (pretends("portability") && layer == nullptr && (extensions == nullptr || *count < room)) {
        if (extensions != nullptr) {
            extensions[*count] = subset;
        }
        ++*count;
    }
    return result;
}

VKAPI_ATTR VkResult VKAPI_CALL createDevice(VkPhysicalDevice physical, const VkDeviceCreateInfo* info,
                                            const VkAllocationCallbacks* callbacks, VkDevice* device) {
    std::vector extensions(info->ppEnabledExtensionNames, info->ppEnabledExtensionNames + info->enabledExtensionCount);
    const bool enablesSubset = std::erase(extensions, std::string_view(subset.extensionName)) != 0;
    if (enablesSubset != pretends("portability")) {
        return VK_ERROR_INITIALIZATION_FAILED;
    }
    VkDeviceCreateInfo passed = *info;
    passed.enabledExtensionCount = static_cast<uint32_t>(extensions.size());
    passed.ppEnabledExtensionNames = extensions.data();
    Device state{takeLink<VkLayerDeviceCreateInfo>(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO)
                     .pfnNextGetDeviceProcAddr};
    NEXT_OF_INSTANCE(physical, vkGetPhysicalDeviceMemoryProperties)(physical, &state.memory);
    const VkResult result = NEXT_OF_INSTANCE(physical, vkCreateDevice)(physical, &passed, callbacks, device);
    if (result == VK_SUCCESS) {
        stateOf<Device>(*device) = state;
    }
    return result;
}

VKAPI_ATTR VkResult VKAPI_CALL allocateMemory(VkDevice device, const VkMemoryAllocateInfo* info,
                                              const VkAllocationCallbacks* callbacks, VkDeviceMemory* memory) {
    auto& state = stateOf<Device>(device);
    if (state.allocations.size() == maxAllocations) {
        return VK_ERROR_TOO_MANY_OBJECTS;
    }
    const VkResult result = NEXT(vkAllocateMemory)(device, info, callbacks, memory);
    if (result != VK_SUCCESS) {
        return result;
    }
    void*& mapped = state.allocations[*memory];
    const VkMemoryPropertyFlags flags = state.memory.memoryTypes[info->memoryTypeIndex].propertyFlags;
    return (flags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT) != 0
               ? NEXT(vkMapMemory)(device, *memory, 0, VK_WHOLE_SIZE, 0, &mapped)
               : VK_SUCCESS;
}

VKAPI_ATTR void VKAPI_CALL freeMemory(VkDevice device, VkDeviceMemory memory, const VkAllocationCallbacks* callbacks) {
    stateOf<Device>(device).allocations.erase(memory);
    NEXT(vkFreeMemory)(device, memory, callbacks);
}

VKAPI_ATTR VkResult VKAPI_CALL mapMemory(VkDevice device, VkDeviceMemory memory, VkDeviceSize offset,
                                         VkDeviceSize /*size*/, VkMemoryMapFlags /*flags*/, void** data) {
    auto* mapped = static_cast<char*>(stateOf<Device>(device).allocations.at(memory));
    if (mapped == nullptr) {
        return VK_ERROR_MEMORY_MAP_FAILED;
    }
    *data = mapped + offset;
    return VK_SUCCESS;
}

VKAPI_ATTR void VKAPI_CALL unmapMemory(VkDevice /*device*/, VkDeviceMemory /*memory*/) {}

void poison(VkDevice device, VkDeviceMemory memory, VkDeviceSize offset, VkDeviceSize size) {
    if (void* data = nullptr; mapMemory(device, memory, offset, size, 0, &data) == VK_SUCCESS) {
        std::memset(data, 0xFF, size);
    }
}

VKAPI_ATTR VkResult VKAPI_CALL bindBuffer(VkDevice device, VkBuffer buffer, VkDeviceMemory memory,
                                          VkDeviceSize offset) {
    VkMemoryRequirements requirements{};
    NEXT(vkGetBufferMemoryRequirements)(device, buffer, &requirements);
    poison(device, memory, offset, requirements.size);
    return NEXT(vkBindBufferMemory)(device, buffer, memory, offset);
}

VKAPI_ATTR VkResult VKAPI_CALL bindImage(VkDevice device, VkImage image, VkDeviceMemory memory, VkDeviceSize offset) {
    VkMemoryRequirements requirements{};
    NEXT(vkGetImageMemoryRequirements)(device, image, &requirements);
    poison(device, memory, offset, requirements.size);
    return NEXT(vkBindImageMemory)(device, image, memory, offset);
}

VKAPI_ATTR VkResult VKAPI_CALL refuseStructure(VkDevice /*device*/,
                                               const VkAccelerationStructureCreateInfoKHR* /*info*/,
                                               const VkAllocationCallbacks* /*callbacks*/,
                                               VkAccelerationStructureKHR* /*structure*/) {
    return VK_ERROR_OUT_OF_DEVICE_MEMORY;
}

template <typename Function>
PFN_vkVoidFunction erased(Function function) {
    return reinterpret_cast<PFN_vkVoidFunction>(function);
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL deviceFunction(VkDevice device, const char* name) {
    static const std::map<std::string_view, PFN_vkVoidFunction> own{{"vkGetDeviceProcAddr", erased(deviceFunction)},
                                                                    {"vkAllocateMemory", erased(allocateMemory)},
                                                                    {"vkFreeMemory", erased(freeMemory)},
                                                                    {"vkMapMemory", erased(mapMemory)},
                                                                    {"vkUnmapMemory", erased(unmapMemory)},
                                                                    {"vkBindBufferMemory", erased(bindBuffer)},
                                                                    {"vkBindImageMemory", erased(bindImage)}};
    if (name == std::string_view("vkCreateAccelerationStructureKHR") && pretends("bad-gpu")) {
        return erased(refuseStructure);
    }
    return own.contains(name) ? own.at(name) : stateOf<Device>(device).next(device, name);
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL instanceFunction(VkInstance instance, const char* name) {
    static const std::map<std::string_view, PFN_vkVoidFunction> own{
        {"vkGetInstanceProcAddr", erased(instanceFunction)},
        {"vkCreateInstance", erased(createInstance)},
        {"vkGetPhysicalDeviceProperties2", erased(getProperties)},
        {"vkEnumerateDeviceExtensionProperties", erased(listExtensions)},
        {"vkCreateDevice", erased(createDevice)}};
    return own.contains(name) ? own.at(name) : stateOf<Instance>(instance).next(instance, name);
}

} // namespace

VKAPI_ATTR VkResult VKAPI_CALL vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface* pVersionStruct) {
    pVersionStruct->loaderLayerInterfaceVersion = 2;
    pVersionStruct->pfnGetInstanceProcAddr = instanceFunction;
    pVersionStruct->pfnGetDeviceProcAddr = deviceFunction;
    pVersionStruct->pfnGetPhysicalDeviceProcAddr = nullptr;
    return VK_SUCCESS;
}
