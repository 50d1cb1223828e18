// Fault-injection sweeps. Whatever fails, the call must say why, leak nothing, and succeed when it is retried.
#include "fixture.h"

#include "scene/scene_impl.h"

#include <aglow/bakefile.h>

namespace aglow::tests {

// Runs `scenario` again and again with a fault at site 0, stride, 2 stride and so on, until a run ends before it
// reaches its fault. `prepare` precedes each run, and is never disturbed. AGLOW_TEST_EVERY_FAILURE makes every
// stride 1.
void Failures::sweep(FaultKind kind, int64_t stride, const std::function<void()>& scenario,
                     const std::function<void()>& prepare) {
    stride = std::getenv("AGLOW_TEST_EVERY_FAILURE") != nullptr ? 1 : stride;
    struct Run {
        bool fired;
        int64_t errors;
    };
    const auto runFailingAt = [&](int64_t site) {
        SCOPED_TRACE(testing::Message() << "the fault is at site " << site);
        prepare();
        reportedErrors = 0;
        faultInjector.arm(kind, site);
        scenario();
        const Run run{faultInjector.hasFired(), reportedErrors};
        faultInjector.arm(kind, FaultInjector::never);
        return run;
    };

    // The first run fills the context's caches, so it reaches more sites than the later ones.
    ASSERT_EQ(runFailingAt(FaultInjector::never).errors, 0);
    int64_t faults = 0;
    int64_t errors = 0;
    for (Run run = runFailingAt(0); run.fired && !HasFailure(); run = runFailingAt(++faults * stride)) {
        errors += run.errors;
    }
    if (HasFailure()) {
        return;
    }

    EXPECT_GT(faults, 0) << "the scenario has no fault site";
    if (kind == FaultKind::VulkanCall) {
        EXPECT_EQ(errors, faults) << "each failed Vulkan call must reach the application as an error";
    } else {
        EXPECT_GT(errors, faults / 2); // Some allocations are optional, such as a stable sort's buffer.
    }
}

namespace {

constexpr std::array bothKinds{FaultKind::VulkanCall, FaultKind::HeapAllocation};

TEST_F(Failures, OfAnyVulkanCallOrDeviceAllocation) {
    context = orThrow(Context::create(options()));
    sweep(FaultKind::VulkanCall, 11, [&] { lightARoom(); });
}

TEST_F(Failures, OfAnyHeapAllocation) {
    context = orThrow(Context::create(options()));
    sweep(FaultKind::HeapAllocation, 47, [&] { lightARoom(); });
}

TEST_F(Failures, WhileReadingTheApplicationsGpuResources) {
    context = orThrow(Context::create(options()));
    sweep(FaultKind::VulkanCall, 17, [&] { lightAYardFromTheApplicationsGpu(); });
    sweep(FaultKind::HeapAllocation, 53, [&] { lightAYardFromTheApplicationsGpu(); });
}

TEST_F(Failures, OfANewContext) {
    const ContextOptions wanted = options();
    for (const FaultKind kind : bothKinds) {
        sweep(kind, 1, [&] { context = retry([&] { return Context::create(wanted); }); });
    }
}

TEST_F(Failures, OfTheLibrarysOwnAllocatorLoseNoMemory) {
    ContextOptions plain = options();
    plain.allocator = {};
    context = orThrow(Context::create(plain));
    const auto allocate = [&] {
        retry([&] {
            return guarded([&] {
                gpu::Device& own = *implOf(*context);
                const std::array buffers{gpu::Buffer(own, "tests", 1000, gpu::Memory::Upload),
                                         gpu::Buffer(own, "tests", 1000, gpu::Memory::Upload),
                                         gpu::Buffer(own, "tests", 9U << 20U)};
            });
        });
        EXPECT_THAT(context->memoryUse(), testing::Each(testing::Field(&MemoryUse::bytes, 0)));
    };
    for (const FaultKind kind : bothKinds) {
        sweep(kind, 1, allocate);
    }
}

// Each run has a new context, so that its pipelines have yet to be created.
TEST_F(Failures, OfAContextsFirstPipelines) {
    const std::vector<Vec3> corners = roomOf({1, 1, 1});
    std::optional<Scene> scene;
    const auto prepare = [&] {
        scene.reset();
        context = orThrow(Context::create(options()));
        scene = orThrow(Scene::create(*context));
        orThrow(scene->deformMesh(orThrow(scene->addMesh({.positions = corners})), corners));
    };
    const auto firstFrame = [&] { frame([&](VkCommandBuffer commands) { return scene->record(commands); }); };
    sweep(FaultKind::VulkanCall, 1, firstFrame, prepare);
}

TEST_F(Failures, OfEachStepOfAnAtmosphereLeaveTheSameSky) {
    context = orThrow(Context::create(options()));
    std::optional<Scene> scene;
    const auto prepare = [&] {
        scene = orThrow(Scene::create(*context, {.textureSize = 16}));
        frame([&](VkCommandBuffer commands) { return scene->record(commands); });
    };
    const gpu::Buffer readback(device, "tests", sizeof(uint64_t) * scene::AGLOW_SKY_COLUMNS * scene::AGLOW_SKY_ROWS,
                               gpu::Memory::Readback);
    const auto drawSky = [&] {
        std::ranges::fill(readback.mapped<uint64_t>(), 0);
        retry([&] { return scene->setAtmosphere({.toSun = {1, 1, 0}}); });
        frame([&](VkCommandBuffer commands) {
            return guarded([&] {
                orThrow(scene->record(commands));
                gpu::Recorder(*implOf(*context), commands, "tests").copy(implOf(*scene)->sky.image(), readback);
            });
        });
        return std::vector(readback.mapped<uint64_t>().begin(), readback.mapped<uint64_t>().end());
    };
    prepare();
    const std::vector<uint64_t> undisturbed = drawSky();
    for (const FaultKind kind : bothKinds) {
        sweep(
            kind, 1, [&] { EXPECT_TRUE(drawSky() == undisturbed); }, prepare);
    }
}

TEST_F(Failures, OfEachStepOfTheFirstShadowMap) {
    context = orThrow(Context::create(options()));
    Scene scene = orThrow(Scene::create(*context));
    orThrow(scene.addInstance({orThrow(scene.addMesh({.positions = roomOf({4, 3, 5})}))}));
    const gpu::Image depth = imageOf(0.5F);
    gpu::Image mask;
    std::optional<Shadows> shadows;
    const auto prepare = [&] {
        mask = imageOf(1);
        shadows = orThrow(Shadows::create(scene, {.sun = SunShadows::Filtered}));
    };
    const auto firstFrame = [&] {
        frame([&](VkCommandBuffer commands) {
            const Status status = scene.record(commands);
            return status ? shadows->record(commands, {camera, size, viewOf(depth), {}, viewOf(mask)}) : status;
        });
        EXPECT_EQ(meanOf(mask), vec3(0)); // The ceiling hides the sun.
    };
    for (const FaultKind kind : bothKinds) {
        sweep(kind, 1, firstFrame, prepare);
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
    const std::vector<std::byte> undisturbed = retry(bakeToBytes);
    const auto bakeAgain = [&] { EXPECT_TRUE(retry(bakeToBytes) == undisturbed); };
    sweep(FaultKind::VulkanCall, 7, bakeAgain);
    sweep(FaultKind::HeapAllocation, 23, bakeAgain);
}

} // namespace
} // namespace aglow::tests
