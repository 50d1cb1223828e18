#include "viewer/window.h"

#include <fmt/format.h>

#include <cstdlib>

namespace aglow::app {
namespace {

constexpr glm::ivec2 minSize(320, 200);
constexpr double minimisedSeconds = 0.25;

std::string lastError() {
    const char* description = nullptr;
    glfwGetError(&description);
    return description != nullptr ? description : "no cause is given";
}

Events& eventsOf(GLFWwindow* window) {
    return *static_cast<Events*>(glfwGetWindowUserPointer(window));
}

void onKey(GLFWwindow* window, int key, int scancode, int action, int modifiers) {
    if (action == GLFW_PRESS && key != GLFW_KEY_UNKNOWN) {
        const char* name = glfwGetKeyName(key, scancode);
        const bool isLatin = name != nullptr && *name >= 'a' && *name <= 'z';
        const bool isLetterKey = key >= GLFW_KEY_A && key <= GLFW_KEY_Z;
        const auto usLayoutLetter = static_cast<char>(isLetterKey ? key - GLFW_KEY_A + 'a' : 0);
        eventsOf(window).presses.push_back({key, modifiers, isLatin ? *name : usLayoutLetter});
    }
}

void onDrop(GLFWwindow* window, int count, const char** paths) {
    eventsOf(window).dropped.insert(eventsOf(window).dropped.end(), paths, paths + count);
}

} // namespace

Window::Library::Library() {
#ifdef GLFW_PLATFORM_X11
    // From version 3.4 on, GLFW tries Wayland first, whose library prints an error where there is no desktop.
    if (std::getenv("WAYLAND_DISPLAY") == nullptr && glfwPlatformSupported(GLFW_PLATFORM_X11) == GLFW_TRUE) {
        glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
    }
#endif
    if (glfwInit() == GLFW_FALSE) {
        throw std::runtime_error(
            fmt::format("there is no display to open a window on ({}): run it on a desktop or over "
                        "ssh -X, or write a picture with `aglow render SCENE -o picture.png`",
                        lastError()));
    }
}

Window::Window(uvec2 size) {
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    const glm::ivec2 wanted = glm::max(glm::ivec2(size), minSize);
    window_.reset(glfwCreateWindow(wanted.x, wanted.y, "Aglow", nullptr, nullptr));
    if (!window_) {
        throw std::runtime_error("cannot open a window: " + lastError());
    }
    glfwSetWindowSizeLimits(handle(), minSize.x, minSize.y, GLFW_DONT_CARE, GLFW_DONT_CARE);
    glfwSetWindowUserPointer(handle(), &events_);
    glfwSetKeyCallback(handle(), onKey);
    glfwSetDropCallback(handle(), onDrop);
}

renderer::VulkanOptions Window::presenting(renderer::VulkanOptions options) {
    uint32_t count = 0;
    const char** names = glfwGetRequiredInstanceExtensions(&count);
    if (names == nullptr) {
        throw std::runtime_error("no Vulkan driver can draw on this display: install your GPU's, or "
                                 "mesa-vulkan-drivers to run on the CPU");
    }
    options.instanceExtensions.assign(names, names + count);
    options.deviceExtensions = {VK_KHR_SWAPCHAIN_EXTENSION_NAME};
    options.presents = glfwGetPhysicalDevicePresentationSupport;
    return options;
}

uvec2 Window::pixels() const {
    glm::ivec2 size(0);
    glfwGetFramebufferSize(handle(), &size.x, &size.y);
    return size.x > 0 && size.y > 0 && glfwGetWindowAttrib(handle(), GLFW_ICONIFIED) == 0 ? size : glm::ivec2(0);
}

float Window::scale() const {
    float content = 1;
    int width = 1;
    glfwGetWindowContentScale(handle(), &content, nullptr);
    glfwGetWindowSize(handle(), &width, nullptr);
    return pixels().x != 0 ? content * static_cast<float>(width) / static_cast<float>(pixels().x) : content;
}

Events Window::poll() {
    pixels().x != 0 ? glfwPollEvents() : glfwWaitEventsTimeout(minimisedSeconds);
    for (int key = GLFW_KEY_SPACE; key <= GLFW_KEY_LAST; ++key) {
        events_.keysDown[key] = glfwGetKey(handle(), key) == GLFW_PRESS;
    }
    for (const Events::Press& press : events_.presses) {
        events_.keysDown[press.key] = true;
    }
    return std::exchange(events_, {});
}

} // namespace aglow::app
