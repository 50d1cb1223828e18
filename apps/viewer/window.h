#pragma once

#include "renderer/camera_model.h"
#include "renderer/vulkan_device.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <bitset>
#include <filesystem>
#include <memory>

namespace aglow::app {

/// The key presses and dropped files since the last frame. They are queued, so that a slow frame loses none.
struct Events {
    struct Press {
        int key = 0;
        int modifiers = 0;
        char letter = 0; ///< The key's letter in the current keyboard layout, or 0.
    };

    std::vector<Press> presses;
    std::bitset<GLFW_KEY_LAST + 1> keysDown; ///< Those that are down now, or were pressed since the last frame.
    std::vector<std::filesystem::path> dropped;
};

class Window {
public:
    /// Hidden at first. Throws if there is no display.
    explicit Window(uvec2 size);

    GLFWwindow* handle() const { return window_.get(); }
    /// Adds what presenting needs. Call it after a Window has been created.
    static renderer::VulkanOptions presenting(renderer::VulkanOptions options);
    uvec2 pixels() const; ///< Zero while it is minimised.
    float scale() const;  ///< The scale for text and controls, in ImGui's coordinates.

    Events poll();

private:
    struct Library {
        Library();
        Library(const Library&) = delete;
        Library& operator=(const Library&) = delete;
        ~Library() { glfwTerminate(); }
    };

    Library library_;
    std::unique_ptr<GLFWwindow, decltype(&glfwDestroyWindow)> window_{nullptr, glfwDestroyWindow};
    Events events_;
};

} // namespace aglow::app
