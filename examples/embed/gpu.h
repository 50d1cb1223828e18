// Plain Vulkan: a device, its frames, buffers and images.
#pragma once

#include <volk.h>

#include <array>
#include <functional>
#include <span>
#include <vector>

[[noreturn]] void fail(const char* why);
void check(VkResult result);

struct Buffer {
    VkBuffer handle = VK_NULL_HANDLE;
    void* mapped = nullptr;
};

struct Image {
    VkImage handle = VK_NULL_HANDLE;
    VkImageView view = VK_NULL_HANDLE;
    VkImageAspectFlags aspect = 0;
    VkExtent2D size{};
    VkImageLayout layout = VK_IMAGE_LAYOUT_UNDEFINED;

    /// With a barrier over all stages: simple, where an engine would be exact.
    void changeLayout(VkCommandBuffer commands, VkImageLayout wanted);
};

class Gpu {
public:
    static constexpr uint32_t framesInFlight = 2;

    explicit Gpu(const VkPhysicalDeviceFeatures& features);
    Gpu(const Gpu&) = delete;
    Gpu& operator=(const Gpu&) = delete;
    ~Gpu();

    /// What these make lasts as long as the Gpu.
    Buffer buffer(VkDeviceSize bytes, VkBufferUsageFlags usage);
    Image image(VkExtent2D size, VkFormat format, VkImageUsageFlags usage,
                VkImageViewType type = VK_IMAGE_VIEW_TYPE_2D);
    template <typename Object, typename Info, typename Destroy>
    Object make(VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Object*), Destroy destroy,
                const Info& info) {
        Object object{};
        check(create(device, &info, nullptr, &object));
        cleanUps.emplace_back([=, this] { destroy(device, object, nullptr); });
        return object;
    }

    /// Waits for the frame `framesInFlight` ago.
    VkCommandBuffer beginFrame();
    void submitFrame();

    VkInstance instance = VK_NULL_HANDLE;
    VkPhysicalDevice physicalDevice = VK_NULL_HANDLE;
    VkDevice device = VK_NULL_HANDLE;
    std::vector<std::function<void()>> cleanUps;

private:
    VkDeviceMemory allocate(const VkMemoryRequirements& requirements, VkMemoryPropertyFlags flags);

    VkQueue queue_ = VK_NULL_HANDLE;
    std::array<VkCommandBuffer, framesInFlight> commands_{};
    std::array<VkFence, framesInFlight> finished_{};
    uint32_t slot_ = 0;
};
