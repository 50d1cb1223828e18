// Whatever fails, the call says why, leaks nothing, and works when it is made again.
#include "../cube.h"
#include "saboteur.h"

#include "gpu/recorder.h"
#include "renderer/host.h"

#include <aglow/aglow.h>
#include <aglow/bakefile.h>

#include <gmock/gmock.h>
#include <vulkan/vulkan.h>

#include <numbers>
#include <numeric>

namespace aglow::tests {
namespace {

using testing::HasSubstr;

constexpr VkExtent2D size{4, 4};
constexpr VkDeviceSize allocatorsOffset = 4096;

// Orthographic, from 1 above the floor, which lies at depth 0.5.
constexpr Camera camera{{{1, 0, 0}, {0, 0, -1}, {0, 1, 0}, {2, 1, 2}},
                        {2, 0, 0, 0, 0, 2, 0, 0, 0, 0, -0.5F, 0, 0, 0, 0, 1}};

// Facing outward: the floor is the third face and the ceiling the fourth.
std::vector<Vec3> roomOf(Vec3 far) {
    std::vector<Vec3> corners;
    for (const char digit : std::string_view("023031457476015054267273046062137175")) {
        corners.push_back({(digit & 1) != 0 ? far.x : 0, (digit & 2) != 0 ? far.y : 0, (digit & 4) != 0 ? far.z : 0});
    }
    return corners;
}

ImageView viewOf(const gpu::Image& image) {
    return {image.view(), VK_IMAGE_LAYOUT_GENERAL};
}

class Failures : public testing::Test {
protected:
    static void SetUpTestSuite() {
        host.emplace(renderer::HostOptions{.device = "llvmpipe",
                                           .tracer = std::getenv("AGLOW_TEST_RAY_QUERY") != nullptr
                                                         ? renderer::Tracer::RayQuery
                                                         : renderer::Tracer::Compute,
                                           .validation = [](const std::string& text) { ADD_FAILURE() << text; }});
    }
    static void TearDownTestSuite() { host.reset(); }

    void TearDown() override {
        host->waitUntilIdle();
        context.reset();
        EXPECT_EQ(allocations, 0);
    }

    // Its memory begins within a larger block, as a real allocator's does.
    ContextOptions options() {
        ContextOptions made = device.options;
        made.getInstanceProcAddr = sabotagedInstanceProc;
        made.labelPasses = false;
        made.allocator.allocate = [this](MemoryRequest request, Allocation& allocation) {
            const Within own(false);
            if (saboteur.victim == Victim::VulkanCall && saboteur.countdown-- == 0) {
                return saboteur.error;
            }
            request.requirements.size += allocatorsOffset;
            const VkResult result = device.allocator.allocate(request, allocation);
            allocation.offset = allocatorsOffset;
            allocation.mapped =
                allocation.mapped != nullptr ? static_cast<char*>(allocation.mapped) + allocatorsOffset : nullptr;
            ++allocations;
            return result;
        };
        made.allocator.free = [this](const Allocation& allocation) {
            const Within own(false);
            device.allocator.free(allocation);
            --allocations;
        };
        return made;
    }

    template <typename Call>
    static bool succeeds(const Call& call, std::optional<std::invoke_result_t<Call>>& outcome) {
        {
            const Within aglow(true);
            outcome = call();
        }
        if (!*outcome) {
            EXPECT_EQ(outcome->error().code, ErrorCode::OutOfMemory) << outcome->error().message;
            EXPECT_THAT(outcome->error().message, HasSubstr("memory"));
        }
        return static_cast<bool>(*outcome);
    }

    // The saboteur strikes once, so a second try must work.
    template <typename Call>
    static auto insist(const Call& call) {
        std::optional<std::invoke_result_t<Call>> outcome;
        if (!succeeds(call, outcome)) {
            succeeds(call, outcome);
        }
        return orThrow(*outcome);
    }

    Status tryFrame(const std::function<Status(VkCommandBuffer)>& record) {
        const Within own(false);
        Status status;
        host->frame([&](VkCommandBuffer commands) {
            const Within aglow(true);
            status = context->beginFrame();
            status = status ? record(commands) : std::move(status);
        });
        host->waitUntilIdle();
        return status;
    }

    void frame(const std::function<Status(VkCommandBuffer)>& record) {
        insist([&] { return tryFrame(record); });
    }

    gpu::Image imageOf(float value) {
        gpu::Image image(device, "tests", {VK_FORMAT_R32_SFLOAT, size.width, size.height});
        const std::vector<float> pixels(size_t{size.width} * size.height, value);
        host->frame([&](VkCommandBuffer commands) {
            gpu::Recorder(device, commands, "tests").upload(image, std::as_bytes(std::span(pixels)));
        });
        return image;
    }

    float meanOf(const gpu::Image& image) {
        const gpu::Buffer readback(device, "tests", sizeof(float) * size.width * size.height, gpu::Memory::Readback);
        host->frame([&](VkCommandBuffer commands) { gpu::Recorder(device, commands, "tests").copy(image, readback); });
        host->waitUntilIdle();
        return std::reduce(readback.mapped<float>().begin(), readback.mapped<float>().end()) /
               (size.width * size.height);
    }

    template <typename T>
    gpu::Buffer bufferOf(const std::vector<T>& items) {
        const std::span<const std::byte> bytes = std::as_bytes(std::span(items));
        gpu::Buffer buffer(device, "tests", bytes.size());
        host->frame([&](VkCommandBuffer commands) { gpu::Recorder(device, commands, "tests").upload(buffer, bytes); });
        return buffer;
    }

    void lightARoom();
    void lightAYardFromTheHostsGpu();

    static inline std::optional<renderer::Host> host;
    gpu::Device& device = *host->context().internal();
    std::optional<Context> context;
    int allocations = 0;
};

// Uses most of the API. Everything emits 1 and reflects nothing, so the floor's irradiance is pi.
void Failures::lightARoom() {
    const std::vector<Vec3> walls = roomOf({4, 3, 5});
    const std::vector<Vec3> crate = roomOf({0.3F, 0.3F, 0.3F});
    const std::vector<uint8_t> white(4, 255);
    const std::vector<float> sky(24, 1);
    const std::filesystem::path path = AGLOW_SOURCE_DIR "/tests/bakes/version-1.bake";
    std::array<gpu::Image, 6> images;
    std::ranges::generate(images, [&] { return imageOf(0.5F); });

    Scene scene = insist([&] { return Scene::create(*context, {.textureSize = 16, .specialise = false}); });
    const TextureHandle texture = insist([&] { return scene.addTexture({1, 1, white}); });
    const MaterialHandle glow = insist([&] {
        return scene.addMaterial(
            {.albedo = {}, .emission = {1, 1, 1}, .emissiveTexture = {texture}, .doubleSided = true});
    });
    const MaterialHandle spare = insist([&] { return scene.addMaterial({}); });
    insist([&] { return scene.setMaterial(spare, {.albedoTexture = {texture}}); });
    const MeshHandle room = insist([&] { return scene.addMesh({.positions = crate}); });
    insist([&] { return scene.addInstance({room, glow}); });
    insist([&] { return scene.setMesh(room, {.positions = walls}); });
    const PreparedMesh prepared = insist([&] { return PreparedMesh::create({.positions = crate}); });
    const MeshHandle small = insist([&] { return scene.addMesh(prepared); });
    const InstanceHandle mover = insist([&] { return scene.addInstance({small, glow, {.origin = {3, 2, 4}}, true}); });
    const LightHandle lamp = insist([&] { return scene.addLight({.position = {1, 1, 1}, .bounce = 0}); });
    insist([&] { return scene.setSun({.irradiance = {1, 1, 1}, .bounce = 0}); });
    insist([&] { return scene.setSkyImage({4, 2, sky}); });
    Ddgi ddgi = insist([&] { return Ddgi::create(scene, {.spacing = 4, .maxProbes = 512, .rayBudget = 16384}); });
    const BakeFile file = insist([&] { return BakeFile::open(path); });
    const Bake bake = insist([&] { return file.all(); });
    Prt prt = insist([&] { return Prt::create(scene, bake, {.bounceStrength = 0}); });
    insist([&] { return prt.unload(0); });
    insist([&] { return prt.load(bake.blocks.front()); });
    Resolve plain = insist([&] { return Resolve::create(scene, {.resolution = Resolution::Half}); });
    Resolve gather = insist([&] { return Resolve::create(scene, {.gather = true}); });
    Shadows shadows = insist([&] { return Shadows::create(scene); });

    const auto view = [&](size_t i) { return viewOf(images.at(i)); };
    for (int number = 0; number < 3; ++number) {
        if (number == 1) {
            insist([&] { return scene.deformMesh(small, crate); });
            insist([&] { return scene.setTransform(mover, {.origin = {3, 2, 4.01}}); });
            insist([&] { return scene.setLight(lamp, {.position = {2, 2.5, 2}, .bounce = 0}); });
            insist([&] { return scene.setOrigin({2, 0, 2}); });
            insist([&] { return ddgi.invalidate({{3, 2, 4}, {4, 3, 5}}); });
        }
        frame([&](VkCommandBuffer commands) {
            return guarded([&] {
                orThrow(scene.record(commands));
                orThrow(ddgi.record(commands, camera));
                orThrow(prt.record(commands, camera));
                orThrow(plain.record(commands, ddgi, {camera, size, view(0), {}, view(1)}));
                orThrow(gather.record(commands, prt, {camera, size, view(0), {}, view(2)}));
                orThrow(shadows.record(commands, lamp, {camera, size, view(0), {}, view(3)}));
                orThrow(shadows.record(commands, {camera, size, view(0), {}, view(4)}));
                orThrow(shadows.recordLamps(commands, {camera, size, view(0), {}, view(5)}));
            });
        });
    }
    insist([&] { return scene.removeInstance(mover); });
    insist([&] { return scene.removeMesh(small); });
    insist([&] { return scene.removeLight(lamp); });
    insist([&] { return scene.removeMaterial(spare); });
    EXPECT_NEAR(meanOf(images[1]), std::numbers::pi, 0.1);
    EXPECT_NEAR(meanOf(images[2]), std::numbers::pi, 0.3);
    EXPECT_NEAR(meanOf(images[3]), 1, 0.01);
    EXPECT_EQ(meanOf(images[4]), 0);
    EXPECT_NEAR(meanOf(images[5]), 0.154, 0.003); // The mean of cosine / distance^2 over the pixels.
}

// The walls, the sky and the host's rays each give 1, and only if the host's texture, vertices and cube arrive.
void Failures::lightAYardFromTheHostsGpu() {
    const DdgiOptions few{.spacing = 4, .maxProbes = 512, .rayBudget = 16384};
    std::vector<Vec3> outward = roomOf({4, 3, 5});
    outward.erase(outward.begin() + 18, outward.begin() + 24);
    const gpu::Buffer skinned = bufferOf(std::vector(outward.rbegin(), outward.rend()));
    const gpu::Buffer misses = bufferOf(std::vector(few.rayBudget, std::array<float, 12>{1, 1, 1, 1e30F}));
    const Cube cube(*host);
    const SkyCube sky = cube.paint({0.25F, 0.25F, 0.25F}, {1, 1, 1, 1, 1, 1});
    std::array<gpu::Image, 3> images;
    std::ranges::generate(images, [&] { return imageOf(0.5F); });
    const auto view = [&](size_t i) { return viewOf(images.at(i)); };

    Scene scene = insist([&] { return Scene::create(*context, {.textureSize = 16, .specialise = false}); });
    const TextureHandle texture = insist([&] { return scene.addGpuTexture({size.width, size.height, view(0)}); });
    const MaterialHandle glow = insist([&] {
        return scene.addMaterial({.albedo = {}, .emission = {2, 2, 2}, .emissiveTexture = {texture}});
    });
    const MeshHandle yard = insist([&] { return scene.addMesh({.positions = outward}); });
    insist([&] { return scene.addInstance({yard, glow}); });
    insist([&] { return scene.deformMesh(yard, {.positions = {skinned.handle()}, .bounds = {{}, {4, 3, 5}}}); });
    insist([&] { return scene.setSky({{4, 4, 4}}); });
    insist([&] { return scene.setSkyCube(sky); });
    Ddgi fed = insist([&] { return Ddgi::create(scene, few); });
    Ddgi traced = insist([&] { return Ddgi::create(scene, few); });
    Resolve resolve = insist([&] { return Resolve::create(scene, {.resolution = Resolution::Half}); });
    for (int number = 0; number < 3; ++number) {
        frame([&](VkCommandBuffer commands) {
            return guarded([&] {
                orThrow(scene.record(commands));
                const ProbeRays rays = orThrow(fed.recordRays(commands, camera.worldFromView.origin));
                {
                    const Within own(false);
                    const VkBufferCopy all{.size = misses.size() / few.rayBudget * rays.capacity};
                    vkCmdCopyBuffer(commands, misses.handle(), rays.results, 1, &all);
                }
                orThrow(fed.recordBlend(commands));
                orThrow(traced.record(commands, camera));
                orThrow(resolve.record(commands, fed, {camera, size, view(0), {}, view(1)}));
                orThrow(resolve.record(commands, traced, {camera, size, view(0), {}, view(2)}));
            });
        });
    }
    EXPECT_NEAR(meanOf(images[1]), std::numbers::pi, 0.1);
    EXPECT_NEAR(meanOf(images[2]), std::numbers::pi, 0.1);
}

// Runs a scenario once undisturbed, and then once for each failure. Returns how many there were to fail.
int64_t failEach(Victim victim, int64_t step, const std::function<void()>& scenario) {
    scenario();
    int64_t spared = 0;
    for (; saboteur.hasStruck() && !testing::Test::HasFailure(); spared += step) {
        SCOPED_TRACE(spared);
        saboteur.aim(victim, spared);
        scenario();
    }
    saboteur.aim(victim, -1);
    return spared;
}

int64_t stepFor(int64_t usual) {
    return std::getenv("AGLOW_TEST_EVERY_FAILURE") != nullptr ? 1 : usual;
}

TEST_F(Failures, OfAnyVulkanCallOrDeviceAllocation) {
    context = orThrow(Context::create(options()));
    EXPECT_GT(failEach(Victim::VulkanCall, stepFor(11), [&] { lightARoom(); }), 200);
}

TEST_F(Failures, OfAnyHeapAllocation) {
    context = orThrow(Context::create(options()));
    EXPECT_GT(failEach(Victim::HeapAllocation, stepFor(47), [&] { lightARoom(); }), 800);
}

TEST_F(Failures, OfWhatTheHostBringsOnTheGpu) {
    context = orThrow(Context::create(options()));
    EXPECT_GT(failEach(Victim::VulkanCall, stepFor(17), [&] { lightAYardFromTheHostsGpu(); }), 100);
    EXPECT_GT(failEach(Victim::HeapAllocation, stepFor(53), [&] { lightAYardFromTheHostsGpu(); }), 300);
}

TEST_F(Failures, OfANewContextAndItsFirstShaders) {
    for (const Victim victim : {Victim::VulkanCall, Victim::HeapAllocation}) {
        for (int64_t spared = 0; saboteur.hasStruck(); ++spared) {
            saboteur.aim(victim, spared);
            context = insist([&] {
                const Within own(false);
                const ContextOptions wanted = options();
                const Within aglow(true);
                return Context::create(wanted);
            });
        }
        saboteur.aim(victim, -1);
    }
    Scene scene = orThrow(Scene::create(*context));
    const std::vector<Vec3> corners = roomOf({1, 1, 1});
    const MeshHandle mesh = orThrow(scene.addMesh({.positions = corners}));
    for (int64_t spared = 0; saboteur.hasStruck(); ++spared) {
        host->waitUntilIdle();
        orThrow(scene.deformMesh(mesh, corners));
        saboteur.aim(Victim::VulkanCall, spared);
        frame([&](VkCommandBuffer commands) { return scene.record(commands); });
    }
    saboteur.aim(Victim::VulkanCall, -1);
}

TEST_F(Failures, OfEachStepOfTheFirstShadowMap) {
    context = orThrow(Context::create(options()));
    Scene scene = orThrow(Scene::create(*context));
    orThrow(scene.addInstance({orThrow(scene.addMesh({.positions = roomOf({4, 3, 5})}))}));
    const gpu::Image depth = imageOf(0.5F);
    for (const Victim victim : {Victim::VulkanCall, Victim::HeapAllocation}) {
        for (int64_t spared = 0; saboteur.hasStruck(); ++spared) {
            const gpu::Image mask = imageOf(1);
            Shadows shadows = orThrow(Shadows::create(scene));
            saboteur.aim(victim, spared);
            frame([&](VkCommandBuffer commands) {
                const Status status = scene.record(commands);
                return status ? shadows.record(commands, {camera, size, viewOf(depth), {}, viewOf(mask)}) : status;
            });
            EXPECT_EQ(meanOf(mask), 0);
        }
        saboteur.aim(victim, -1);
    }
}

TEST_F(Failures, OfABakerLeaveTheNextOneTheSameBake) {
    context = orThrow(Context::create(options()));
    Scene scene = orThrow(Scene::create(*context));
    orThrow(scene.addInstance({orThrow(scene.addMesh({.positions = roomOf({4, 3, 5})}))}));
    const auto bakeToBytes = [&]() -> Result<std::vector<std::byte>> {
        return guarded([&] {
            Baker baker = orThrow(Baker::create(scene, {.spacing = 8, .raysPerProbe = 512, .surfelsPerEdge = 1}));
            for (bool finished = false; !finished;) {
                orThrow(tryFrame([&](VkCommandBuffer commands) {
                    return guarded([&] {
                        orThrow(scene.record(commands));
                        finished = orThrow(baker.record(commands)).finished;
                    });
                }));
            }
            return orThrow(encodeBake(orThrow(baker.result())));
        });
    };
    const std::vector<std::byte> undisturbed = insist(bakeToBytes);
    const auto bakeAgain = [&] { EXPECT_TRUE(insist(bakeToBytes) == undisturbed); };
    EXPECT_GT(failEach(Victim::VulkanCall, stepFor(7), bakeAgain), 14);
    EXPECT_GT(failEach(Victim::HeapAllocation, stepFor(23), bakeAgain), 46);
}

TEST_F(Failures, OfTheDeviceOrOfAFeatureAreNamed) {
    saboteur.hidesFeatures = true;
    const Result<Context> lacking = Context::create(options());
    saboteur.hidesFeatures = false;
    ASSERT_FALSE(lacking);
    EXPECT_EQ(lacking.error().code, ErrorCode::Unsupported);
    EXPECT_THAT(lacking.error().message, HasSubstr("lacks shaderStorageImageWriteWithoutFormat"));

    context = orThrow(Context::create(options()));
    saboteur.error = VK_ERROR_DEVICE_LOST;
    saboteur.aim(Victim::VulkanCall, 0);
    const Result<Scene> lost = Scene::create(*context);
    saboteur.error = VK_ERROR_OUT_OF_DEVICE_MEMORY;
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

TEST_F(Failures, OfTheHostsCallbacksLeaveNothingWithThem) {
    struct Ledger {
        int64_t live = 0;
        int64_t granted = 0;
        bool refuses = false;
    } ledger;
    const VkAllocationCallbacks callbacks{
        .pUserData = &ledger,
        .pfnAllocation = [](void* user, size_t bytes, size_t alignment, VkSystemAllocationScope) -> void* {
            Ledger& counts = *static_cast<Ledger*>(user);
            if (counts.refuses) {
                return nullptr;
            }
            ++counts.live;
            ++counts.granted;
            return std::aligned_alloc(alignment, (bytes + alignment - 1) / alignment * alignment);
        },
        .pfnReallocation = [](void*, void* memory, size_t bytes, size_t,
                              VkSystemAllocationScope) { return std::realloc(memory, bytes); },
        .pfnFree =
            [](void* user, void* memory) {
                static_cast<Ledger*>(user)->live -= memory != nullptr ? 1 : 0;
                std::free(memory);
            }};
    ContextOptions counted = options();
    counted.allocationCallbacks = &callbacks;
    context = orThrow(Context::create(counted));
    ledger.refuses = true;
    const Result<Scene> refused = Scene::create(*context);
    ledger.refuses = false;
    ASSERT_FALSE(refused);
    EXPECT_EQ(refused.error().code, ErrorCode::OutOfMemory);
    lightARoom();
    context.reset();
    EXPECT_GT(ledger.granted, 100);
    EXPECT_EQ(ledger.live, 0);
}

TEST_F(Failures, OfOwnershipCannotComeBetweenTheQueuesThatTheHostNames) {
    ContextOptions sharing = options();
    sharing.queueFamilies = {0, 2};
    saboteur.sharings.clear();
    context = orThrow(Context::create(sharing));
    lightARoom();
    EXPECT_THAT(saboteur.sharings, testing::ElementsAre(sharing.queueFamilies));
}

TEST_F(Failures, NeverComeOfTenThousandFramesOfComingAndGoing) {
    context = orThrow(Context::create(options()));
    Scene scene = orThrow(Scene::create(*context));
    const std::vector<Vec3> corners = roomOf({1, 1, 1});
    const MeshHandle mesh = orThrow(scene.addMesh({.positions = corners}));
    std::array<InstanceHandle, 100> live{};
    const auto heldAfter = [&](int frames) {
        for (size_t turn = 0; turn < size_t{10} * frames; ++turn) {
            InstanceHandle& handle = live.at(turn % live.size());
            const Transform pose{.origin = {2.0 * static_cast<double>(turn % 97), 0, 0}};
            insist([&] { return handle ? scene.removeInstance(handle) : Status(); });
            handle = insist([&] { return scene.addInstance({mesh, {}, pose, turn % 2 == 0}); });
            if (turn % 10 == 9) {
                frame([&](VkCommandBuffer commands) { return scene.record(commands); });
            }
        }
        uint64_t bytes = 0;
        std::ranges::for_each(context->memoryUse(), [&](const MemoryUse& use) { bytes += use.bytes; });
        return std::pair(bytes, saboteur.heapBytes);
    };
    const auto [gpuBytes, heapBytes] = heldAfter(4000); // By now the log of changes is full.
    // A buffer may still grow once, by half, to a new peak.
    EXPECT_THAT(heldAfter(6000), testing::Pair(testing::Lt(gpuBytes * 3 / 2), testing::Le(heapBytes + 16384)));
}

} // namespace
} // namespace aglow::tests
