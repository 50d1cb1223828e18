#include "fault_injector.h"

#include "gpu/functions.h"

#include <vulkan/vulkan.h>

#include <cstdlib>
#include <new>

#ifdef __APPLE__
#include <malloc/malloc.h>
#else
#include <malloc.h>
#endif

namespace aglow::tests {

FaultInjector faultInjector;

namespace {

// Lavapipe has one queue family. So this records the families that were asked for, and passes on an exclusive resource.
template <typename Info>
const Info* withoutSharing(
    const Info* info) requires std::is_same_v<Info, VkBufferCreateInfo> || std::is_same_v<Info, VkImageCreateInfo> {
    static thread_local Info copy;
    copy = *info;
    const bool isShared = std::exchange(copy.sharingMode, VK_SHARING_MODE_EXCLUSIVE) == VK_SHARING_MODE_CONCURRENT;
    faultInjector.queueFamilySets.emplace(copy.pQueueFamilyIndices,
                                          copy.pQueueFamilyIndices + (isShared ? copy.queueFamilyIndexCount : 0));
    return &copy;
}

template <typename Argument>
Argument withoutSharing(Argument argument) {
    return argument;
}

template <auto Member, typename Function>
struct Shim;

template <auto Member, typename Return, typename... Arguments>
struct Shim<Member, Return(VKAPI_PTR*)(Arguments...)> {
    static inline Return(VKAPI_PTR* real)(Arguments...) = nullptr;

    static VKAPI_ATTR Return VKAPI_CALL call(Arguments... arguments) {
        const CodeScope driver(Code::Driver);
        if constexpr (std::is_same_v<Return, VkResult>) {
            if (faultInjector.shouldFail(FaultKind::VulkanCall)) {
                return faultInjector.error;
            }
        }
        return real(withoutSharing(arguments)...);
    }

    static PFN_vkVoidFunction around(PFN_vkVoidFunction function) {
        real = reinterpret_cast<decltype(real)>(function);
        return real != nullptr ? reinterpret_cast<PFN_vkVoidFunction>(call) : nullptr;
    }
};

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL deviceProc(VkDevice device, const char* wanted) {
    const CodeScope driver(Code::Driver);
    const PFN_vkVoidFunction real = vkGetDeviceProcAddr(device, wanted);
#define AGLOW_SHIM(name)                                                                                               \
    if (wanted == std::string_view("vk" #name)) {                                                                      \
        return Shim<&gpu::Functions::name, PFN_vk##name>::around(real);                                                \
    }
    AGLOW_DEVICE_FUNCTIONS(AGLOW_SHIM)
    AGLOW_RAY_QUERY_FUNCTIONS(AGLOW_SHIM)
    return real;
}

VKAPI_ATTR void VKAPI_CALL noFeatures(VkPhysicalDevice /*device*/, VkPhysicalDeviceFeatures* features) {
    *features = {};
}

} // namespace

PFN_vkVoidFunction faultInjectingInstanceProc(VkInstance instance, const char* name) {
    const CodeScope driver(Code::Driver);
    if (name == std::string_view("vkGetDeviceProcAddr")) {
        return reinterpret_cast<PFN_vkVoidFunction>(deviceProc);
    }
    if (name == std::string_view("vkGetPhysicalDeviceFeatures") && faultInjector.hidesFeatures) {
        return reinterpret_cast<PFN_vkVoidFunction>(noFeatures);
    }
    return vkGetInstanceProcAddr(instance, name);
}

} // namespace aglow::tests

// The drivers and the validation layer leak. This keeps them loaded, so that LeakSanitizer can match their leaks to the
// suppressions below.
extern "C" int dlclose(void* /*library*/) {
    return 0;
}

extern "C" const char* __lsan_default_suppressions() { // NOLINT(readability-identifier-naming): the sanitiser's own
    return "leak:libvulkan_\nleak:libLLVM\nleak:libVkLayer";
}

// Unsized deletes do not say how much they free, and each system has its own way to ask.
static int64_t sizeOfBlock(void* block) {
#if defined(_WIN32)
    return block != nullptr ? static_cast<int64_t>(_msize(block)) : 0;
#elif defined(__APPLE__)
    return static_cast<int64_t>(malloc_size(block));
#else
    return static_cast<int64_t>(malloc_usable_size(block));
#endif
}

void* operator new(size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
    using namespace aglow::tests;
    void* block =
        CodeScope::isInLibrary() && faultInjector.shouldFail(FaultKind::HeapAllocation) ? nullptr : std::malloc(bytes);
    if (CodeScope::isInLibrary()) {
        faultInjector.heapBytes += sizeOfBlock(block);
    }
    return block;
}

void* operator new(size_t bytes) {
    void* block = operator new(bytes, std::nothrow);
    return block != nullptr ? block : throw std::bad_alloc();
}

[[gnu::noinline]] void operator delete(void* block) noexcept { // Inlined, GCC takes its `free` for a mismatch.
    if (aglow::tests::CodeScope::isInLibrary()) {
        aglow::tests::faultInjector.heapBytes -= sizeOfBlock(block);
    }
    std::free(block);
}

void operator delete(void* block, size_t /*bytes*/) noexcept {
    operator delete(block);
}
