#include "viewer/swapchain.h"

#include "renderer/lighting.h"

#include <algorithm>

namespace aglow::app {
namespace {

constexpr VkImageSubresourceRange wholeImage{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
constexpr VkImageSubresourceLayers firstLayer{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
constexpr VkClearColorValue clearColor{{0.055F, 0.058F, 0.068F, 1}};
constexpr uint64_t acquireTimeoutNanoseconds = 100'000'000;

void changeLayout(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to) {
    const VkImageMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                       .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                       .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                       .oldLayout = from,
                                       .newLayout = to,
                                       .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                       .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                       .image = image,
                                       .subresourceRange = wholeImage};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0,
                         nullptr, 0, nullptr, 1, &barrier);
}

VkOffset3D cornerAt(uint32_t x, uint32_t y, int32_t z) {
    return {static_cast<int32_t>(x), static_cast<int32_t>(y), z};
}

} // namespace

Swapchain::Swapchain(const Window& window, renderer::VulkanDevice& vulkan) : window_(window), vulkan_(vulkan) {
    try {
        open();
    } catch (...) {
        close();
        throw;
    }
}

Swapchain::~Swapchain() {
    close();
}

void Swapchain::open() {
    check(glfwCreateWindowSurface(vulkan_.instance(), window_.handle(), nullptr, &surface_), "draw in the window");
    VkBool32 presents = VK_FALSE;
    vkGetPhysicalDeviceSurfaceSupportKHR(vulkan_.deviceInfo().handle, vulkan_.queueFamily(), surface_, &presents);
    const auto formats = renderer::listOf<VkSurfaceFormatKHR>(vkGetPhysicalDeviceSurfaceFormatsKHR,
                                                              vulkan_.deviceInfo().handle, surface_);

    // The images are sRGB-encoded already, so the format must be UNORM, which does not encode them again.
    const auto found = std::ranges::find_if(formats, [](const VkSurfaceFormatKHR& offer) {
        return offer.format == VK_FORMAT_B8G8R8A8_UNORM || offer.format == VK_FORMAT_R8G8B8A8_UNORM;
    });
    if (presents == VK_FALSE || found == formats.end()) {
        throw std::runtime_error(vulkan_.deviceInfo().name + " cannot draw 8-bit colour on this display");
    }
    format_ = found->format;
    createRenderPass();
    std::ranges::generate(acquired_, [&] { return createSemaphore(); });
}

void Swapchain::close() {
    dropTargets();
    for (VkSemaphore semaphore : acquired_) {
        vkDestroySemaphore(vulkan_.device(), semaphore, nullptr);
    }
    vkDestroySwapchainKHR(vulkan_.device(), swapchain_, nullptr);
    vkDestroyRenderPass(vulkan_.device(), renderPass_, nullptr);
    vkDestroySurfaceKHR(vulkan_.instance(), surface_, nullptr);
}

VkSemaphore Swapchain::createSemaphore() const {
    const VkSemaphoreCreateInfo info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    VkSemaphore semaphore = VK_NULL_HANDLE;
    check(vkCreateSemaphore(vulkan_.device(), &info, nullptr, &semaphore), "create a semaphore");
    return semaphore;
}

void Swapchain::createRenderPass() {
    const VkAttachmentDescription attachment{.format = format_,
                                             .samples = VK_SAMPLE_COUNT_1_BIT,
                                             .loadOp = VK_ATTACHMENT_LOAD_OP_LOAD,
                                             .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                             .initialLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
                                             .finalLayout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR};
    const VkAttachmentReference color{0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    const VkSubpassDescription subpass{.colorAttachmentCount = 1, .pColorAttachments = &color};
    const VkRenderPassCreateInfo info{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                      .attachmentCount = 1,
                                      .pAttachments = &attachment,
                                      .subpassCount = 1,
                                      .pSubpasses = &subpass};
    check(vkCreateRenderPass(vulkan_.device(), &info, nullptr, &renderPass_), "create a render pass");
}

void Swapchain::createSwapchain() {
    dropTargets();
    VkSurfaceCapabilitiesKHR capabilities{};
    check(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(vulkan_.deviceInfo().handle, surface_, &capabilities),
          "measure the window");
    size_ = glm::clamp(window_.pixels(), {capabilities.minImageExtent.width, capabilities.minImageExtent.height},
                       {capabilities.maxImageExtent.width, capabilities.maxImageExtent.height});
    if (size_.x == 0 || size_.y == 0) {
        return;
    }
    const uint32_t maxImages = capabilities.maxImageCount != 0 ? capabilities.maxImageCount : UINT32_MAX;
    const VkSwapchainCreateInfoKHR info{.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                                        .surface = surface_,
                                        .minImageCount = std::clamp(minImages, capabilities.minImageCount, maxImages),
                                        .imageFormat = format_,
                                        .imageExtent = {size_.x, size_.y},
                                        .imageArrayLayers = 1,
                                        .imageUsage =
                                            VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                                        .preTransform = capabilities.currentTransform,
                                        .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
                                        .presentMode = VK_PRESENT_MODE_FIFO_KHR,
                                        .clipped = VK_TRUE,
                                        .oldSwapchain = swapchain_};
    const VkResult made = vkCreateSwapchainKHR(vulkan_.device(), &info, nullptr, &swapchain_);
    swapchain_ = made == VK_SUCCESS ? swapchain_ : VK_NULL_HANDLE;
    vkDestroySwapchainKHR(vulkan_.device(), info.oldSwapchain, nullptr);
    check(made, "create a swapchain");

    for (VkImage image : renderer::listOf<VkImage>(vkGetSwapchainImagesKHR, vulkan_.device(), swapchain_)) {
        addTarget(image);
    }
    windowSize_ = window_.pixels();
}

void Swapchain::addTarget(VkImage image) {
    Target& target = targets_.emplace_back(Target{.image = image, .drawn = createSemaphore()});
    const VkImageViewCreateInfo view{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                     .image = image,
                                     .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                     .format = format_,
                                     .subresourceRange = wholeImage};
    check(vkCreateImageView(vulkan_.device(), &view, nullptr, &target.view), "create a swapchain");
    const VkFramebufferCreateInfo framebuffer{.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                              .renderPass = renderPass_,
                                              .attachmentCount = 1,
                                              .pAttachments = &target.view,
                                              .width = size_.x,
                                              .height = size_.y,
                                              .layers = 1};
    check(vkCreateFramebuffer(vulkan_.device(), &framebuffer, nullptr, &target.framebuffer), "create a swapchain");
}

void Swapchain::dropTargets() {
    vkDeviceWaitIdle(vulkan_.device());
    for (const Target& target : std::exchange(targets_, {})) {
        vkDestroyFramebuffer(vulkan_.device(), target.framebuffer, nullptr);
        vkDestroyImageView(vulkan_.device(), target.view, nullptr);
        vkDestroySemaphore(vulkan_.device(), target.drawn, nullptr);
    }
}

bool Swapchain::frame(const std::function<void(VkCommandBuffer)>& paint,
                      const std::function<void(VkCommandBuffer)>& overlay) {
    if (targets_.empty() || windowSize_ != window_.pixels()) {
        createSwapchain();
    }
    VkSemaphore acquired = acquired_[frames_ % acquired_.size()];
    const VkResult got = targets_.empty()
                             ? VK_NOT_READY
                             : vkAcquireNextImageKHR(vulkan_.device(), swapchain_, acquireTimeoutNanoseconds, acquired,
                                                     VK_NULL_HANDLE, &current_);
    if (got == VK_NOT_READY || got == VK_TIMEOUT || got == VK_ERROR_OUT_OF_DATE_KHR) {
        windowSize_ = got == VK_ERROR_OUT_OF_DATE_KHR ? uvec2(0) : windowSize_;
        return false;
    }
    check(got == VK_SUBOPTIMAL_KHR ? VK_SUCCESS : got, "draw in the window");
    ++frames_;

    const Target& target = targets_[current_];
    constexpr VkImageLayout painted = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    const auto record = [&](VkCommandBuffer commands) {
        changeLayout(commands, target.image, VK_IMAGE_LAYOUT_UNDEFINED, painted);
        vkCmdClearColorImage(commands, target.image, painted, &clearColor, 1, &wholeImage);
        paint(commands);
        changeLayout(commands, target.image, painted, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);
        const VkRenderPassBeginInfo pass{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                         .renderPass = renderPass_,
                                         .framebuffer = target.framebuffer,
                                         .renderArea = {{0, 0}, {size_.x, size_.y}}};
        vkCmdBeginRenderPass(commands, &pass, VK_SUBPASS_CONTENTS_INLINE);
        overlay(commands);
        vkCmdEndRenderPass(commands);
    };
    vulkan_.frame(record, {acquired, target.drawn});

    const VkPresentInfoKHR present{.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                                   .waitSemaphoreCount = 1,
                                   .pWaitSemaphores = &target.drawn,
                                   .swapchainCount = 1,
                                   .pSwapchains = &swapchain_,
                                   .pImageIndices = &current_};
    const VkResult shown = vkQueuePresentKHR(vulkan_.queue(), &present);
    windowSize_ = shown == VK_ERROR_OUT_OF_DATE_KHR ? uvec2(0) : windowSize_;
    check(shown == VK_ERROR_OUT_OF_DATE_KHR || shown == VK_SUBOPTIMAL_KHR ? VK_SUCCESS : shown, "show a frame");
    return true;
}

void Swapchain::blit(VkCommandBuffer commands, VkImage image, uvec2 size, uvec2 corner, uvec2 area, uint32_t first) {
    corner = glm::min(corner, size_ - 1U);
    area = glm::min(area, size_ - corner);
    const VkImageBlit region{
        firstLayer,
        {cornerAt(first, 0, 0), cornerAt(size.x, size.y, 1)},
        firstLayer,
        {cornerAt(corner.x + first * area.x / size.x, corner.y, 0), cornerAt(corner.x + area.x, corner.y + area.y, 1)}};
    if (region.dstOffsets[0].x == region.dstOffsets[1].x) {
        return;
    }
    constexpr VkImageLayout source = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    constexpr VkImageLayout painted = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    changeLayout(commands, targets_[current_].image, painted, painted);
    changeLayout(commands, image, VK_IMAGE_LAYOUT_GENERAL, source);
    vkCmdBlitImage(commands, image, source, targets_[current_].image, painted, 1, &region, VK_FILTER_LINEAR);
    changeLayout(commands, image, source, VK_IMAGE_LAYOUT_GENERAL);
}

} // namespace aglow::app
