// What a context promises the application: named errors, warnings, its callbacks and queues, and memory that stays
// flat.
#include "fixture.h"

#include <atomic>

namespace aglow::tests {
namespace {

using testing::HasSubstr;

TEST_F(Failures, OfTheDeviceOrOfAFeatureAreNamed) {
    faultInjector.hidesFeatures = true;
    const Result<Context> lacking = Context::create(options());
    faultInjector.hidesFeatures = false;
    ASSERT_FALSE(lacking);
    EXPECT_EQ(lacking.error().code, ErrorCode::Unsupported);
    EXPECT_THAT(lacking.error().message, HasSubstr("lacks shaderStorageImageWriteWithoutFormat"));

    context = orThrow(Context::create(options()));
    faultInjector.error = VK_ERROR_DEVICE_LOST;
    faultInjector.arm(FaultKind::VulkanCall, 0);
    const Result<Scene> lost = Scene::create(*context);
    faultInjector.error = VK_ERROR_OUT_OF_DEVICE_MEMORY;
    ASSERT_FALSE(lost);
    EXPECT_EQ(lost.error().code, ErrorCode::DeviceLost);
}

TEST_F(Failures, ThatOnlyCostQualityReachTheLog) {
    std::vector<std::string> warnings;
    ContextOptions logging = options();
    logging.log = [&](LogLevel level, std::string_view text) {
        warnings.emplace_back(level == LogLevel::Warning ? text : "");
    };
    context = orThrow(Context::create(logging));
    Scene scene = orThrow(Scene::create(*context, {.textureSize = 32, .textureBytes = 1}));
    const std::vector<uint8_t> pixels(size_t{32} * 32 * 4);
    orThrow(scene.addTexture({1, 1, std::span(pixels).first(4)}));
    orThrow(scene.addTexture({32, 32, pixels}));
    EXPECT_THAT(warnings, testing::ElementsAre(HasSubstr("shrunk to 16")));
}

TEST_F(Failures, OfTheApplicationsAllocationCallbacksLeakNothing) {
    struct AllocationCounts { // Pipelines are compiled on several threads at once.
        std::atomic<int64_t> live = 0;
        std::atomic<int64_t> granted = 0;
        bool refuses = false;
    } counts;
    const VkAllocationCallbacks callbacks{
        .pUserData = &counts,
        .pfnAllocation = [](void* user, size_t bytes, size_t alignment, VkSystemAllocationScope) -> void* {
            AllocationCounts& seen = *static_cast<AllocationCounts*>(user);
            if (seen.refuses) {
                return nullptr;
            }
            ++seen.live;
            ++seen.granted;
            return std::aligned_alloc(alignment, (bytes + alignment - 1) / alignment * alignment);
        },
        .pfnReallocation = [](void*, void* memory, size_t bytes, size_t,
                              VkSystemAllocationScope) { return std::realloc(memory, bytes); },
        .pfnFree =
            [](void* user, void* memory) {
                static_cast<AllocationCounts*>(user)->live -= memory != nullptr ? 1 : 0;
                std::free(memory);
            }};
    ContextOptions counted = options();
    counted.allocationCallbacks = &callbacks;
    context = orThrow(Context::create(counted));
    counts.refuses = true;
    const Result<Scene> refused = Scene::create(*context);
    counts.refuses = false;
    ASSERT_FALSE(refused);
    EXPECT_EQ(refused.error().code, ErrorCode::OutOfMemory);
    lightARoom();
    context.reset();
    EXPECT_GT(counts.granted.load(), 0) << "the callbacks must be used";
    EXPECT_EQ(counts.live.load(), 0);
}

TEST_F(Failures, OfQueueOwnershipAreAvoidedBySharingEveryResource) {
    ContextOptions sharing = options();
    sharing.queueFamilies = {0, 2};
    faultInjector.queueFamilySets.clear();
    context = orThrow(Context::create(sharing));
    lightARoom();
    EXPECT_THAT(faultInjector.queueFamilySets, testing::ElementsAre(sharing.queueFamilies));
}

TEST_F(Failures, DoNotBuildUpOverTenThousandFramesOfAddingAndRemoving) {
    context = orThrow(Context::create(options()));
    Scene scene = orThrow(Scene::create(*context));
    const std::vector<Vec3> corners = roomOf({1, 1, 1});
    const MeshHandle mesh = orThrow(scene.addMesh({.positions = corners}));
    std::array<InstanceHandle, 100> live{};
    const auto heldAfter = [&](int frames) {
        for (size_t turn = 0; turn < size_t{10} * frames; ++turn) {
            InstanceHandle& handle = live.at(turn % live.size());
            const Transform pose{.origin = {2.0 * static_cast<double>(turn % 97), 0, 0}};
            retry([&] { return handle ? scene.removeInstance(handle) : Status(); });
            handle = retry([&] { return scene.addInstance({mesh, {}, pose, turn % 2 == 0}); });
            if (turn % 10 == 9) {
                frame([&](VkCommandBuffer commands) { return scene.record(commands); });
            }
        }
        uint64_t bytes = 0;
        std::ranges::for_each(context->memoryUse(), [&](const MemoryUse& use) { bytes += use.bytes; });
        return std::pair(bytes, faultInjector.heapBytes);
    };
    const auto [gpuBytes, heapBytes] = heldAfter(4000); // By now the change log's ring buffer is full.
    // A buffer may still grow once, by half, to a new peak.
    EXPECT_THAT(heldAfter(6000), testing::Pair(testing::Lt(gpuBytes * 3 / 2), testing::Le(heapBytes + 16384)));
}

} // namespace
} // namespace aglow::tests
