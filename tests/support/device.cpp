// The shared Vulkan device, and the `main` that closes it.
#include "support/device.h"

#include "assets/trial_run.h"

#include <gmock/gmock.h>

#include <thread>

namespace aglow::tests {
namespace {

std::optional<renderer::VulkanDevice>& deviceSlot() {
    static std::optional<renderer::VulkanDevice> slot;
    return slot;
}

HeldTasks* heldTasks = nullptr;

void runTask(std::function<void()> task) {
    if (heldTasks != nullptr) {
        heldTasks->tasks.push_back(std::move(task));
    } else {
        task();
    }
}

// Closes the device while tests can still fail, so that a leaked Vulkan object is reported.
class DeviceEnvironment : public testing::Environment {
public:
    void TearDown() override { deviceSlot().reset(); }
};

} // namespace

renderer::VulkanDevice& vulkan() {
    if (!deviceSlot()) {
        const char* device = std::getenv("AGLOW_TEST_DEVICE");
        deviceSlot().emplace(renderer::VulkanOptions{
            .device = device != nullptr ? device : "llvmpipe",
            .tracer =
                std::getenv("AGLOW_TEST_RAY_QUERY") != nullptr ? renderer::Tracer::RayQuery : renderer::Tracer::Compute,
            .timePasses = true,
            .validation = [](const std::string& text) { ADD_FAILURE() << text; },
            .runTask = runTask});
    }
    return *deviceSlot();
}

HeldTasks::HeldTasks() {
    heldTasks = this;
}

HeldTasks::~HeldTasks() {
    heldTasks = nullptr;
    runAll();
}

void HeldTasks::runAll() {
    std::thread([this] { std::ranges::for_each(tasks, [](const auto& task) { task(); }); }).join();
    tasks.clear();
}

uint64_t bytesNamed(std::string_view name) {
    const std::span<const MemoryUse> uses = vulkan().context().memoryUse();
    const auto found = std::ranges::find(uses, name, &MemoryUse::name);
    return found != uses.end() ? found->bytes : 0;
}

std::vector<std::string> passesOfLastFrame(std::string_view prefix) {
    std::vector<std::string> names;
    for (const PassTime& pass : vulkan().context().passTimes()) {
        if (pass.name.starts_with(prefix) && !pass.name.ends_with(".upload")) {
            names.emplace_back(pass.name);
        }
    }
    return names;
}

} // namespace aglow::tests

int main(int argumentCount, char** arguments) {
    aglow::assets::Trial::serve(std::span(arguments, argumentCount));
    testing::InitGoogleMock(&argumentCount, arguments);
    testing::AddGlobalTestEnvironment(new aglow::tests::DeviceEnvironment);
    const int status = RUN_ALL_TESTS();
    return testing::UnitTest::GetInstance()->test_to_run_count() > 0 ? status : 1;
}
