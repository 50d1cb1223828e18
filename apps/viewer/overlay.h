#pragma once

#include "viewer/gui.h"
#include "viewer/swapchain.h"

namespace aglow::app {

/// Owns Dear ImGui's context, fonts and back ends. Only one may exist at a time.
class Overlay {
public:
    /// Its fonts cover Latin, and each character of `names` that one of the system's fonts has.
    Overlay(const Window& window, renderer::VulkanDevice& vulkan, VkRenderPass renderPass, const std::string& names);
    Overlay(const Overlay&) = delete;
    Overlay& operator=(const Overlay&) = delete;
    ~Overlay();

    bool hasGlyphsFor(const std::string& names) const;

    void begin(const Events& events);
    static void end() { ImGui::Render(); }
    static void record(VkCommandBuffer commands);

private:
    void loadFonts(float pixels);

    const Window& window_;
    renderer::VulkanDevice& vulkan_;
    VkDescriptorPool pool_ = VK_NULL_HANDLE;
    ImFontGlyphRangesBuilder codePoints_;
    ImVector<ImWchar> ranges_;
#if IMGUI_VERSION_NUM < 18950
    std::vector<Events::Press> presses_;
#endif
};

} // namespace aglow::app
