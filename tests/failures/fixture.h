// A context whose calls can be made to fail, and helpers that retry a failed call.
#pragma once

#include "fault_injector.h"
#include "support/color.h"

#include "base/access.h"
#include "gpu/recorder.h"
#include "renderer/vulkan_device.h"

#include <aglow/aglow.h>

#include <gmock/gmock.h>

#include <numeric>

namespace aglow::tests {

constexpr VkExtent2D size{4, 4};
constexpr VkDeviceSize allocatorsOffset = 4096;

// Orthographic, from 1 above the floor, which lies at depth 0.5.
constexpr Camera camera{{{1, 0, 0}, {0, 0, -1}, {0, 1, 0}, {2, 1, 2}},
                        {2, 0, 0, 0, 0, 2, 0, 0, 0, 0, -0.5F, 0, 0, 0, 0, 1}};

// The triangles of a box from the origin to `far`, facing outward. The floor is the third face and the ceiling the
// fourth.
inline std::vector<Vec3> roomOf(Vec3 far) {
    std::vector<Vec3> corners;
    for (const char digit : std::string_view("023031457476015054267273046062137175")) {
        corners.push_back({(digit & 1) != 0 ? far.x : 0, (digit & 2) != 0 ? far.y : 0, (digit & 4) != 0 ? far.z : 0});
    }
    return corners;
}

inline ImageView viewOf(const gpu::Image& image) {
    return {image.view(), VK_IMAGE_LAYOUT_GENERAL};
}

class Failures : public testing::Test {
protected:
    static void SetUpTestSuite() {
        vulkan.emplace(renderer::VulkanOptions{.device = "llvmpipe",
                                               .tracer = std::getenv("AGLOW_TEST_RAY_QUERY") != nullptr
                                                             ? renderer::Tracer::RayQuery
                                                             : renderer::Tracer::Compute,
                                               .validation = [](const std::string& text) { ADD_FAILURE() << text; }});
    }
    static void TearDownTestSuite() { vulkan.reset(); }

    void TearDown() override {
        vulkan->waitUntilIdle();
        context.reset();
        EXPECT_EQ(allocations, 0);
    }

    // Options that route Vulkan calls and device allocations through the fault injector. Each allocation begins at an
    // offset within a larger block, as a sub-allocator's do.
    ContextOptions options() {
        ContextOptions made = device.options;
        made.getInstanceProcAddr = faultInjectingInstanceProc;
        made.labelPasses = false;
        made.allocator.allocate = [this](MemoryRequest request, Allocation& allocation) {
            const CodeScope test(Code::Test);
            if (faultInjector.shouldFail(FaultKind::VulkanCall)) {
                return faultInjector.error;
            }
            request.requirements.size += allocatorsOffset;
            const VkResult result = device.allocator.allocate(request, allocation);
            allocation.offset += allocatorsOffset;
            allocation.mapped =
                allocation.mapped != nullptr ? static_cast<char*>(allocation.mapped) + allocatorsOffset : nullptr;
            ++allocations;
            return result;
        };
        made.allocator.free = [this](Allocation allocation) {
            const CodeScope test(Code::Test);
            allocation.offset -= allocatorsOffset;
            device.allocator.free(allocation);
            --allocations;
        };
        return made;
    }

    template <typename Call>
    static bool succeeds(const Call& call, std::optional<std::invoke_result_t<Call>>& outcome) {
        {
            const CodeScope library(Code::Library);
            outcome = call();
        }
        if (!*outcome) {
            ++reportedErrors;
            EXPECT_EQ(outcome->error().code, ErrorCode::OutOfMemory) << outcome->error().message;
            EXPECT_THAT(outcome->error().message, testing::HasSubstr("memory"));
        }
        return static_cast<bool>(*outcome);
    }

    // The injector fires only once, so a second try must succeed.
    template <typename Call>
    static auto retry(const Call& call) {
        std::optional<std::invoke_result_t<Call>> outcome;
        if (!succeeds(call, outcome)) {
            succeeds(call, outcome);
        }
        return orThrow(*outcome);
    }

    Status tryFrame(const std::function<Status(VkCommandBuffer)>& record) {
        const CodeScope test(Code::Test);
        Status status;
        vulkan->frame([&](VkCommandBuffer commands) {
            const CodeScope library(Code::Library);
            status = context->beginFrame();
            status = status ? record(commands) : std::move(status);
        });
        vulkan->waitUntilIdle();
        return status;
    }

    void frame(const std::function<Status(VkCommandBuffer)>& record) {
        retry([&] { return tryFrame(record); });
    }

    gpu::Image imageOf(float value) {
        gpu::Image image(device, "tests", {VK_FORMAT_R32G32B32A32_SFLOAT, size.width, size.height});
        const std::vector<vec4> pixels(size_t{size.width} * size.height, vec4(value));
        vulkan->frame([&](VkCommandBuffer commands) {
            gpu::Recorder(device, commands, "tests").upload(image, std::as_bytes(std::span(pixels)));
        });
        return image;
    }

    vec3 meanOf(const gpu::Image& image) {
        const gpu::Buffer readback(device, "tests", sizeof(vec4) * size.width * size.height, gpu::Memory::Readback);
        vulkan->frame(
            [&](VkCommandBuffer commands) { gpu::Recorder(device, commands, "tests").copy(image, readback); });
        vulkan->waitUntilIdle();
        return std::accumulate(readback.mapped<vec4>().begin(), readback.mapped<vec4>().end(), vec4(0)) /
               static_cast<float>(size.width * size.height);
    }

    template <typename T>
    gpu::Buffer bufferOf(const std::vector<T>& items) {
        const std::span<const std::byte> bytes = std::as_bytes(std::span(items));
        gpu::Buffer buffer(device, "tests", bytes.size());
        vulkan->frame(
            [&](VkCommandBuffer commands) { gpu::Recorder(device, commands, "tests").upload(buffer, bytes); });
        return buffer;
    }

    // In sweeps_test.cpp.
    static void sweep(
        FaultKind kind, int64_t stride, const std::function<void()>& scenario,
        const std::function<void()>& prepare = [] {});

    // In scenarios.cpp.
    void lightARoom(const std::function<void()>& afterCompiling = {}); // With that, it compiles ahead.
    void lightAYardFromTheApplicationsGpu();

    static inline std::optional<renderer::VulkanDevice> vulkan;
    static inline int64_t reportedErrors = 0; // That the library has returned to `retry`.
    gpu::Device& device = *implOf(vulkan->context());
    std::optional<Context> context;
    int allocations = 0;
};

} // namespace aglow::tests
