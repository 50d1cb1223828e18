// A scene and a context through the C API.
#include "c/caller.h"

#include "base/access.h"

#include <thread>

namespace aglow::tests {
namespace {

using glm::uint;
#include <aglow/shaders/rays.glsl>

using testing::Contains;
using testing::Each;
using testing::HasSubstr;

/// The user data of all three callbacks.
struct Application {
    static VkResult allocate(void* user, const AglowMemoryRequest* request, AglowAllocation* allocation) {
        Allocation given;
        const VkResult result = implOf(vulkan().context())
                                    ->allocator.allocate({request->requirements, request->requiredFlags,
                                                          request->preferredFlags, request->isImage, request->name},
                                                         given);
        *allocation = {given.memory, given.offset, given.mapped, given.user};
        static_cast<Application*>(user)->held[{given.memory, given.offset}] = {request->name,
                                                                               request->requirements.size};
        return result;
    }

    static void free(void* user, const AglowAllocation* allocation) {
        EXPECT_EQ(static_cast<Application*>(user)->held.erase({allocation->memory, allocation->offset}), 1U);
        implOf(vulkan().context())
            ->allocator.free({allocation->memory, allocation->offset, allocation->mapped, allocation->user});
    }

    static void log(void* user, AglowLogLevel level, const char* message) {
        static_cast<Application*>(user)->messages.emplace_back(level, message);
    }

    static void runTask(void* user, void (*run)(void*), void* task) {
        static_cast<Application*>(user)->tasks.emplace_back(run, task);
    }

    std::map<std::pair<VkDeviceMemory, VkDeviceSize>, std::pair<std::string, uint64_t>> held;
    std::vector<std::pair<AglowLogLevel, std::string>> messages;
    std::vector<std::thread> tasks;
};

TEST(CApi, CallbacksServeMemoryMessagesAndTasks) {
    Application application;
    AglowContextOptions options = contextOptions();
    options.allocator = {Application::allocate, Application::free, &application};
    options.log = {Application::log, &application};
    options.runTask = {Application::runTask, &application};
    Furnace api(options);
    api.frame();

    // A large mesh that comes after the first frame gets its better BVH from a task.
    const std::vector<vec3> heap = [] {
        Random random(1);
        std::vector<vec3> corners(30000);
        std::ranges::generate(corners, [&] { return random.direction(); });
        return corners;
    }();
    AglowMesh mesh = defaults(aglowMeshInit);
    mesh.positions = {heap.data(), heap.size(), sizeof(vec3)};
    AglowInstance instance = defaults(aglowInstanceInit);
    api.ok(aglowSceneAddMesh(api.scene, &mesh, &instance.mesh, &api.error));
    api.ok(aglowSceneAddInstance(api.scene, &instance, &api.handle, &api.error));
    uint32_t pending = 1;
    for (int frame = 0; frame < 20 && pending != 0; ++frame) {
        api.frame();
        api.ok(aglowScenePendingBuilds(api.scene, &pending, &api.error));
        EXPECT_TRUE(frame > 0 || (pending != 0 && !application.tasks.empty()));
        std::ranges::for_each(application.tasks, &std::thread::join);
        application.tasks.clear();
    }
    EXPECT_EQ(pending, 0U);
    EXPECT_THAT(application.messages, Contains(testing::Pair(AGLOW_LOG_LEVEL_INFO, HasSubstr("compiling"))));

    const AglowMemoryUse* uses = nullptr;
    size_t count = 0;
    api.ok(aglowContextMemoryUse(api.context, &uses, &count, &api.error));
    std::map<std::string, uint64_t> unaccounted;
    for (const auto& [memory, use] : application.held) {
        unaccounted[use.first] += use.second;
    }
    for (const AglowMemoryUse& use : std::span(uses, count)) {
        unaccounted[use.name] -= use.bytes;
    }
    EXPECT_THAT(unaccounted, Contains(testing::Key("scene.nodes")));
    EXPECT_THAT(unaccounted, Each(testing::Pair(testing::_, 0U)));

    api.releaseAll();
    EXPECT_THAT(application.held, testing::IsEmpty());
}

TEST(CApi, ARayMeetsWhatTheSceneWasGiven) {
    Furnace api;
    AglowError* error = &api.error;
    const std::array<uint8_t, 4> yellow{255, 255, 0, 255};
    AglowTexture texture = defaults(aglowTextureInit);
    texture.width = texture.height = 1;
    texture.pixels = {yellow.data(), yellow.size()};
    AglowTextureUse use = defaults(aglowTextureUseInit);
    api.ok(aglowSceneAddTexture(api.scene, &texture, &use.texture, error));
    api.material.albedoTexture = &use;
    api.ok(aglowSceneSetMaterial(api.scene, api.instance.material, &api.material, error));

    const AglowMeshHandle first = api.instance.mesh;
    const AglowPreparedMesh* prepared = api.make(aglowPreparedMeshRelease, aglowPreparedMeshCreate, &api.mesh);
    api.ok(aglowSceneAddPreparedMesh(api.scene, prepared, &api.instance.mesh, error));
    api.instance.worldFromMesh.origin = {0, -1, 0};
    api.ok(aglowSceneSetInstance(api.scene, api.handle, &api.instance, error));
    api.ok(aglowSceneRemoveMesh(api.scene, first, error));
    api.ok(aglowSceneSetOrigin(api.scene, &furnaceFocus, error));

    gpu::Device& device = *implOf(vulkan().context());
    const AglowTracedRay ray{vec3(0), 10, {0.01F, -1, 0}, AGLOW_CAMERA_RAY};
    const gpu::Buffer rays(device, "tests.rays", sizeof(ray));
    const gpu::Buffer hits(device, "tests.rays", sizeof(AglowHit));
    const gpu::Buffer readback(device, "tests.rays", sizeof(AglowHit), gpu::Memory::Readback);
    AglowRayTracer* tracer = api.make(aglowRayTracerRelease, aglowRayTracerCreate, api.scene);
    AglowRayBatch batch = defaults(aglowRayBatchInit);
    batch.rays = rays.handle();
    batch.results = hits.handle();
    batch.count = 1;
    api.frame([&](VkCommandBuffer commands) {
        gpu::Recorder(device, commands, "tests.upload").upload(rays, std::as_bytes(std::span(&ray, 1)));
        api.ok(aglowRayTracerRecordHits(tracer, commands, &batch, error));
        gpu::Recorder(device, commands, "tests.upload").copy(hits, readback);
    });
    const AglowHit hit = readback.mapped<AglowHit>()[0];
    EXPECT_EQ(hit.instance, api.handle.index);
    EXPECT_NEAR(hit.distance, 2, 0.01F);
    EXPECT_THAT(hit.albedo, rgbWithin(wallAlbedo * vec3(1, 1, 0), 0.01F));
    EXPECT_THAT(hit.emission, rgbNear(warm, 0.01F));

    AglowOptionalBox bounds{};
    api.ok(aglowSceneBounds(api.scene, &bounds, error));
    EXPECT_TRUE(bounds.hasValue);
    EXPECT_NEAR(bounds.value.max.y, roomSize.y - 1, 0.01);
}

TEST(CApi, AnAtmosphereGivesASunAndAnImage) {
    Furnace api;
    AglowImageView image{};
    EXPECT_TRUE(api.refuses(aglowSceneAtmosphereImage(api.scene, &image, &api.error), "setAtmosphere"));
    AglowAtmosphere atmosphere = defaults(aglowAtmosphereInit);
    atmosphere.toSun = {9, 1, 0};
    atmosphere.haze = 3;
    AglowSun sun = defaults(aglowSunInit);
    api.ok(aglowSunThrough(&atmosphere, &sun, &api.error));
    EXPECT_EQ((Rgb{sun.irradiance.r, sun.irradiance.g, sun.irradiance.b}),
              sunThrough({.toSun = {9, 1, 0}, .haze = 3}).irradiance);
    api.ok(aglowSceneSetAtmosphere(api.scene, &atmosphere, &api.error));
    api.ok(aglowSceneAtmosphereImage(api.scene, &image, &api.error));
    EXPECT_EQ(image.layout, VK_IMAGE_LAYOUT_GENERAL);
    atmosphere.haze = -1;
    EXPECT_TRUE(api.refuses(aglowSceneSetAtmosphere(api.scene, &atmosphere, &api.error), "haze"));
}

} // namespace
} // namespace aglow::tests
