// What a context promises the application: named errors, warnings, its callbacks and queues, and memory that stays
// flat.
#include "fixture.h"

#include <atomic>
#include <thread>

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

// A sheet of 2 `cells` x `cells` triangles, with all that a vertex can have.
struct Sheet {
    explicit Sheet(uint32_t cells) {
        for (uint32_t z = 0; z <= cells; ++z) {
            for (uint32_t x = 0; x <= cells; ++x) {
                const uint32_t at = z * (cells + 1) + x;
                positions.emplace_back(x, (x ^ z) % 3, z);
                normals.emplace_back(0, 1, 0);
                uvs.emplace_back(x, z);
                if (x < cells && z < cells) {
                    indices.insert(indices.end(), {at, at + cells + 1, at + 1, at + 1, at + cells + 1, at + cells + 2});
                }
            }
        }
    }

    Mesh mesh() const { return {.positions = positions, .normals = normals, .uvs = uvs, .indices = indices}; }

    std::vector<vec3> positions, normals;
    std::vector<vec2> uvs;
    std::vector<uint32_t> indices;
};

TEST_F(Failures, DoNotBuildUpOverTenThousandFramesOfStreaming) {
    ContextOptions withJobs = options();
    withJobs.runTask = [](const std::function<void()>& task) { task(); }; // Only this thread's bytes are counted.
    context = orThrow(Context::create(withJobs));
    Scene scene = orThrow(Scene::create(*context));
    const std::vector<Vec3> corners = roomOf({1, 1, 1});
    const MeshHandle mesh = orThrow(scene.addMesh({.positions = corners}));
    const std::array sheets{Sheet(24), Sheet(40), Sheet(30), Sheet(36), Sheet(26)};
    std::array<InstanceHandle, 100> live{};
    std::array<std::pair<MeshHandle, InstanceHandle>, 8> chunks{};
    size_t chunksLoaded = 0;
    const auto stream = [&] {
        auto& chunk = chunks.at(chunksLoaded % chunks.size());
        retry([&] { return chunk.second ? scene.removeInstance(chunk.second) : Status(); });
        retry([&] { return chunk.first ? scene.removeMesh(chunk.first) : Status(); });
        const Position place{40.0 * static_cast<double>(++chunksLoaded), 0, 0};
        chunk.first = retry([&] { return scene.addMesh(sheets.at(chunksLoaded % sheets.size()).mesh()); });
        chunk.second = retry([&] { return scene.addInstance({chunk.first, {}, {.origin = place}}); });
        retry([&] { return scene.setOrigin(place); });
    };
    const auto heldAfter = [&](int frames) {
        for (size_t turn = 0; turn < size_t{10} * frames; ++turn) {
            InstanceHandle& handle = live.at(turn % live.size());
            const Transform pose{.origin = {scene.origin().x + 2.0 * static_cast<double>(turn % 97), 0, 0}};
            retry([&] { return handle ? scene.removeInstance(handle) : Status(); });
            handle = retry([&] { return scene.addInstance({mesh, {}, pose, turn % 2 == 0}); });
            if (turn % 400 == 0) {
                stream();
            }
            if (turn % 10 == 9) {
                frame([&](VkCommandBuffer commands) { return scene.record(commands); });
            }
        }
        uint64_t bytes = 0;
        std::ranges::for_each(context->memoryUse(), [&](const MemoryUse& use) { bytes += use.bytes; });
        return std::pair(bytes, faultInjector.heapBytes);
    };
    if (vulkan->usesRayQuery()) { // Lavapipe builds its own trees very slowly, and only they are different.
        const uint64_t gpuBytes = heldAfter(400).first;
        EXPECT_LT(heldAfter(600).first, gpuBytes * 3 / 2);
        return;
    }
    const auto [gpuBytes, heapBytes] = heldAfter(4000); // By now the change log's ring buffer is full.
    // A buffer may still grow once, by half, to a new peak.
    EXPECT_THAT(heldAfter(6000), testing::Pair(testing::Lt(gpuBytes * 3 / 2), testing::Le(heapBytes + 16384)));
}

TEST_F(Failures, OfTheHostsMemoryAreAvoidedByKeepingLittleOfAPreparedMesh) {
    context = orThrow(Context::create(options()));
    Scene scene = orThrow(Scene::create(*context));
    frame([&](VkCommandBuffer commands) { return scene.record(commands); });
    const Sheet sheet(300);
    const int64_t before = faultInjector.heapBytes;
    retry([&] { return scene.addInstance({*scene.addMesh(*PreparedMesh::create(sheet.mesh()))}); });
    for (int number = 0; number < 4 || scene.arrivingMeshes() != 0; ++number) {
        frame([&](VkCommandBuffer commands) { return scene.record(commands); });
    }
    EXPECT_LT(faultInjector.heapBytes - before, 30 * std::ssize(sheet.indices) / 3);
}

TEST_F(Failures, ToKeepTheFrameRateAreAvoidedByCompilingAhead) {
    std::vector<std::string> compiled;
    std::vector<std::function<void()>> neverRun;
    ContextOptions busy = options();
    busy.log = [&](LogLevel /*level*/, std::string_view text) {
        if (text.starts_with("compiling")) {
            compiled.emplace_back(text);
        }
    };
    busy.runTask = [&](std::function<void()> task) { neverRun.push_back(std::move(task)); };
    context = orThrow(Context::create(busy));
    lightARoom([&] {
        EXPECT_FALSE(compiled.empty());
        compiled.clear();
    });
    EXPECT_THAT(compiled, testing::IsEmpty());
    EXPECT_EQ(neverRun.empty(), std::thread::hardware_concurrency() == 1);
}

} // namespace
} // namespace aglow::tests
