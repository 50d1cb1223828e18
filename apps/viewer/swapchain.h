#pragma once

#include "viewer/window.h"

namespace aglow::app {

/// A window's swapchain.
class Swapchain {
public:
    static constexpr uint32_t minImages = 3;

    Swapchain(const Window& window, renderer::VulkanDevice& vulkan);
    Swapchain(const Swapchain&) = delete;
    Swapchain& operator=(const Swapchain&) = delete;
    ~Swapchain();

    VkRenderPass renderPass() const { return renderPass_; }

    /// Records a frame and presents it. `paint` runs first and may call `blit`; `overlay` then draws inside the render
    /// pass. Returns false if no swapchain image was available.
    bool frame(const std::function<void(VkCommandBuffer)>& paint, const std::function<void(VkCommandBuffer)>& overlay);

    /// Scales an image, which must be in the GENERAL layout, to a rectangle of size `area` at `corner`.
    /// Only its columns from `first` on are drawn.
    void blit(VkCommandBuffer commands, VkImage image, uvec2 size, uvec2 corner, uvec2 area, uint32_t first);

private:
    struct Target {
        VkImage image = VK_NULL_HANDLE;
        VkImageView view = VK_NULL_HANDLE;
        VkFramebuffer framebuffer = VK_NULL_HANDLE;
        VkSemaphore drawn = VK_NULL_HANDLE;
    };

    void open();
    void close();
    void createRenderPass();
    void createSwapchain();
    void addTarget(VkImage image);
    void dropTargets();
    VkSemaphore createSemaphore() const;

    const Window& window_;
    renderer::VulkanDevice& vulkan_;
    VkSurfaceKHR surface_ = VK_NULL_HANDLE;
    VkFormat format_ = VK_FORMAT_UNDEFINED;
    VkRenderPass renderPass_ = VK_NULL_HANDLE;
    VkSwapchainKHR swapchain_ = VK_NULL_HANDLE;
    uvec2 windowSize_{0}, size_{0};
    std::vector<Target> targets_;
    uint32_t current_ = 0;
    std::array<VkSemaphore, renderer::VulkanDevice::framesInFlight + 1> acquired_{};
    uint64_t frames_ = 0;
};

} // namespace aglow::app
