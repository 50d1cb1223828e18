#pragma once

#include "renderer/vulkan_device.h"

namespace aglow::tests {

/// One device for the whole process: lavapipe, unless AGLOW_TEST_DEVICE names another.
/// It traces with ray queries if AGLOW_TEST_RAY_QUERY is set.
/// Any validation message fails the test that caused it.
renderer::VulkanDevice& vulkan();

/// That device's job system runs each task at once, so that tests are repeatable. While one of these exists, tasks wait
/// here instead.
class HeldTasks {
public:
    HeldTasks();
    HeldTasks(const HeldTasks&) = delete;
    HeldTasks& operator=(const HeldTasks&) = delete;
    ~HeldTasks();

    void runAll(); ///< On another thread.

    std::vector<std::function<void()>> tasks;
};

/// The device memory that is held under one of the names of Context::memoryUse.
uint64_t bytesNamed(std::string_view name);

/// The names of the passes in the newest finished frame that begin with `prefix`, apart from uploads.
std::vector<std::string> passesOfLastFrame(std::string_view prefix);

} // namespace aglow::tests
