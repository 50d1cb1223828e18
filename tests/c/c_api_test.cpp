// The C API, through its shared library.
#include "support/images.h"

#include "assets/files.h"
#include "base/access.h"
#include "c/fields.h"

#include <aglow/bakefile.h>

#include <cstring>
#include <thread>

namespace aglow::tests {
namespace {

using glm::uint;
#include <aglow/shaders/rays.glsl>

using testing::Contains;
using testing::Each;
using testing::HasSubstr;

template <typename C>
C defaults(void (*init)(C*, size_t)) {
    C value;
    init(&value, sizeof(C));
    return value;
}

/// A struct as an older header declared it. The bytes beyond its size are 0xFF.
template <typename C>
C older(void (*init)(C*, size_t), size_t size) {
    C value;
    std::memset(&value, 0xFF, sizeof(C));
    init(&value, size);
    return value;
}

template <typename C>
std::vector<uint8_t> bytesFrom(const C& value, size_t offset) {
    const auto* bytes = reinterpret_cast<const uint8_t*>(&value);
    return {bytes + offset, bytes + sizeof(C)};
}

template <typename C, typename Cpp>
bool isSame(const C& inC, const Cpp& inCpp) {
    if constexpr (std::is_enum_v<C>) {
        return static_cast<int>(inC) == static_cast<int>(inCpp);
    } else if constexpr (std::is_scalar_v<Cpp>) {
        return inC == inCpp;
    } else if constexpr (std::is_same_v<C, Cpp>) {
        return std::memcmp(&inC, &inCpp, sizeof(C)) == 0;
    } else if constexpr (std::is_array_v<C>) {
        return std::ranges::equal(inC, inCpp);
    } else if constexpr (std::is_pointer_v<C>) {
        return inC == nullptr;
    } else if constexpr (requires { inC.hasValue; }) {
        return inC.hasValue == inCpp.has_value() && (!inCpp || isSame(inC.value, *inCpp));
    } else if constexpr (requires { inC.function; }) {
        return inC.function == nullptr && !inCpp;
    } else if constexpr (requires { inC.allocate; }) {
        return inC.allocate == nullptr && inC.free == nullptr && !inCpp.allocate;
    } else if constexpr (requires { inCpp.size(); }) {
        return inC.count == inCpp.size();
    } else {
        bool same = true;
        c::Counterpart<C>::each(
            inC, inCpp, [&](c::Name, size_t, size_t, const auto& a, const auto& b) { same = same && isSame(a, b); });
        return same;
    }
}

template <typename... C>
void expectDefaults(void (*... init)(C*, size_t)) {
    const auto expect = [](bool same, const char* name) { EXPECT_TRUE(same) << name; };
    (expect(isSame(defaults(init), c::CppOf<C>{}), c::Counterpart<C>::typeName), ...);
}

AglowImageView viewOf(const TestImage& image) {
    return {image.view().view, image.view().layout};
}

std::string bytesOf(AglowBytes* bytes) {
    const std::string copy(static_cast<const char*>(aglowBytesData(bytes)), aglowBytesSize(bytes));
    aglowBytesRelease(bytes);
    return copy;
}

/// Checks the codes of calls that were given `&error`.
struct Caller {
    void ok(AglowErrorCode code) const {
        if (code != AGLOW_SUCCESS) {
            throw std::runtime_error(error.message);
        }
    }

    testing::AssertionResult fails(AglowErrorCode code, AglowErrorCode expected, const char* words) const {
        const bool matches = code == expected && error.code == code && std::strstr(error.message, words) != nullptr;
        return testing::AssertionResult(matches) << "code " << code << ": " << error.message;
    }

    testing::AssertionResult refuses(AglowErrorCode code, const char* words) const {
        return fails(code, AGLOW_ERROR_INVALID_ARGUMENT, words);
    }

    /// Calls a function whose last arguments are a new object and the error. The object lasts until `releaseAll`.
    template <typename Object, typename Create, typename... Arguments>
    Object* make(void (*release)(Object*), Create create, Arguments... arguments) {
        Object* object = nullptr;
        ok(create(arguments..., &object, &error));
        objects.emplace_back(object, release);
        return object;
    }

    void releaseAll() { objects.clear(); }

    AglowError error{};
    std::vector<std::shared_ptr<void>> objects;
};

AglowContextOptions contextOptions() {
    AglowContextOptions options = defaults(aglowContextOptionsInit);
    options.instance = vulkan().instance();
    options.physicalDevice = vulkan().deviceInfo().handle;
    options.device = vulkan().device();
    options.getInstanceProcAddr = vkGetInstanceProcAddr;
    options.timePasses = true;
    return options;
}

/// A scene that holds `coloredFurnace`, in a context of its own.
struct Furnace : Caller {
    explicit Furnace(const AglowContextOptions& options = contextOptions())
        : context(make(aglowContextRelease, aglowContextCreate, &options)),
          scene(make(aglowSceneRelease, aglowSceneCreate, context, nullptr)) {
        mesh.positions = {walls.positions.data(), walls.positions.size(), 0};
        mesh.indices = {walls.indices.data(), walls.indices.size(), sizeof(uint32_t)};
        material.albedo = {wallAlbedo.r, wallAlbedo.g, wallAlbedo.b};
        material.emission = {warm.r, warm.g, warm.b};
        ok(aglowSceneAddMesh(scene, &mesh, &instance.mesh, &error));
        ok(aglowSceneAddMaterial(scene, &material, &instance.material, &error));
        ok(aglowSceneAddInstance(scene, &instance, &handle, &error));
    }

    void frame(const std::function<void(VkCommandBuffer)>& record = [](VkCommandBuffer) {}) {
        vulkan().frame([&](VkCommandBuffer commands) {
            ok(aglowContextBeginFrame(context, &error));
            ok(aglowSceneRecord(scene, commands, &error));
            record(commands);
        });
        vulkan().waitUntilIdle();
    }

    AglowContext* context;
    AglowScene* scene;
    ModelMesh walls = room(vec3(0), roomSize);
    AglowMesh mesh = defaults(aglowMeshInit);
    AglowMaterial material = defaults(aglowMaterialInit);
    AglowInstance instance = defaults(aglowInstanceInit);
    AglowInstanceHandle handle{};
};

/// A picture of the furnace's floor, from 1 above it.
struct FloorPicture {
    template <typename Frame>
    Frame frame(void (*init)(Frame*, size_t)) const {
        Frame result = defaults(init);
        const Camera camera = cameraAbove(1, 1);
        const auto& [x, y, z, origin] = camera.worldFromView;
        result.camera.worldFromView = {{x.x, x.y, x.z}, {y.x, y.y, y.z}, {z.x, z.y, z.z}, {2, origin.y, 2}};
        std::ranges::copy(camera.clipFromView, result.camera.clipFromView);
        result.size = {8, 8};
        result.depth = viewOf(depth);
        result.output = viewOf(output);
        return result;
    }

    TestImage depth{uvec2(8), std::vector(64, 0.5F)};
    TestImage output{uvec2(8), vec4(-1)};
};

constexpr AglowPosition focus{2, 1, 2};

TEST(CApi, DefaultsAreThoseOfCpp) {
    expectDefaults(aglowGBufferInit, aglowShadowMapInit, aglowContextOptionsInit, aglowMeshInit, aglowGpuVerticesInit,
                   aglowTextureInit, aglowGpuTextureInit, aglowTextureUseInit, aglowMaterialInit, aglowInstanceInit,
                   aglowLightInit, aglowSunInit, aglowSkyInit, aglowSkyImageInit, aglowSkyCubeInit,
                   aglowSceneOptionsInit, aglowDdgiOptionsInit, aglowDdgiStatisticsInit, aglowProbeRaysInit,
                   aglowBakeOptionsInit, aglowBakeStatisticsInit, aglowBakeProgressInit, aglowPrtOptionsInit,
                   aglowPrtStatisticsInit, aglowPrtViewFrameInit, aglowResolveOptionsInit, aglowResolveFrameInit,
                   aglowReflectionOptionsInit, aglowReflectionFrameInit, aglowRadianceMapFrameInit,
                   aglowShadowOptionsInit, aglowShadowFrameInit, aglowShadowStatisticsInit, aglowRayBatchInit,
                   aglowQualityOptionsInit, aglowAtmosphereInit);
    AglowShadowCascade cascade;
    AglowCamera camera;
    AglowTransform transform;
    aglowShadowCascadeInit(&cascade);
    aglowCameraInit(&camera);
    aglowTransformInit(&transform);
    EXPECT_TRUE(isSame(cascade, ShadowCascade{}));
    EXPECT_TRUE(isSame(camera, Camera{}));
    EXPECT_TRUE(isSame(transform, Transform{}));
    EXPECT_TRUE(isSame(defaults(aglowDdgiOptionsClassic), DdgiOptions::classic()));
}

TEST(CApi, QualityLevelsAndTablesAreThoseOfCpp) {
    Caller api;
    AglowDdgiOptions ddgi = defaults(aglowDdgiOptionsInit);
    AglowResolveOptions resolve = defaults(aglowResolveOptionsInit);
    AglowQualityOptions options = defaults(aglowQualityOptionsInit);
    options.ddgi = &ddgi;
    options.resolve = &resolve;
    for (const Quality quality : {Quality::Low, Quality::Medium, Quality::High}) {
        api.ok(aglowOptionsFor(static_cast<AglowQuality>(quality), &options, &api.error));
        EXPECT_TRUE(isSame(ddgi, optionsFor(quality).ddgi));
        EXPECT_TRUE(isSame(resolve, optionsFor(quality).resolve));
    }

    AglowUint32Span table{};
    api.ok(aglowShadowSamplerTable(&table, &api.error));
    EXPECT_TRUE(std::ranges::equal(std::span(table.data, table.count), shadowSamplerTable()));
    const char* const* names = nullptr;
    uint32_t count = 0;
    api.ok(aglowRayQueryExtensions(&names, &count, &api.error));
    EXPECT_THAT(std::vector<std::string>(names, names + count), testing::ElementsAreArray(rayQueryExtensions));
    EXPECT_EQ(aglowVersion(), AGLOW_VERSION);
}

TEST(CApi, AnOlderStructIsNeitherReadNorWrittenBeyondItsSize) {
    Furnace api;
    // Beyond the size are NaNs and wild pointers, so only the defaults can succeed.
    AglowMaterial material = older(aglowMaterialInit, offsetof(AglowMaterial, metallic));
    EXPECT_THAT(bytesFrom(material, material.structSize), Each(0xFF));
    EXPECT_EQ(aglowSceneSetMaterial(api.scene, api.instance.material, &material, nullptr), AGLOW_SUCCESS);
    material.structSize += sizeof(float);
    EXPECT_TRUE(
        api.refuses(aglowSceneSetMaterial(api.scene, api.instance.material, &material, &api.error), "metallic"));

    // A zero would be refused here.
    const AglowSceneOptions sceneOptions = older(aglowSceneOptionsInit, offsetof(AglowSceneOptions, uploadBytes));
    EXPECT_NO_THROW(api.make(aglowSceneRelease, aglowSceneCreate, api.context, &sceneOptions));

    AglowDdgiOptions ddgi = older(aglowDdgiOptionsInit, offsetof(AglowDdgiOptions, rayBoost));
    AglowQualityOptions options = older(aglowQualityOptionsInit, offsetof(AglowQualityOptions, bake));
    options.ddgi = &ddgi;
    api.ok(aglowOptionsFor(AGLOW_QUALITY_LOW, &options, &api.error));
    EXPECT_EQ(ddgi.rayBudget, optionsFor(Quality::Low).ddgi.rayBudget);
    EXPECT_THAT(bytesFrom(ddgi, offsetof(AglowDdgiOptions, rayBoost)), Each(0xFF));
}

TEST(CApi, AWrongSizeIsRefused) {
    Caller api;
    bool isArea = false;
    std::array<AglowLight, 2> room{};
    const auto withSize = [&](size_t size) {
        aglowLightInit(room.data(), size);
        return aglowLightIsArea(room.data(), &isArea, &api.error);
    };
    EXPECT_TRUE(api.refuses(withSize(0), "AglowLight.structSize is 0: call its Init"));
    EXPECT_TRUE(api.refuses(withSize(sizeof(void*)), "call its Init"));
    EXPECT_TRUE(api.refuses(withSize(offsetof(AglowLight, position) + 4), "ends within position"));
    EXPECT_TRUE(
        api.fails(withSize(sizeof(AglowLight) + 8), AGLOW_ERROR_UNSUPPORTED, "older than the program's header"));
    EXPECT_EQ(withSize(sizeof(AglowLight)), AGLOW_SUCCESS);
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

TEST(CApi, AnErrorNamesItsCause) {
    Furnace api;
    AglowError* error = &api.error;
    EXPECT_TRUE(api.refuses(aglowSceneCompile(nullptr, error), "scene is null"));
    EXPECT_TRUE(api.refuses(aglowSceneSetSun(api.scene, nullptr, error), "sun is null"));
    EXPECT_TRUE(api.refuses(aglowSceneAddMesh(api.scene, &api.mesh, nullptr, error), "handle is null"));
    EXPECT_TRUE(api.fails(aglowSceneRemoveLight(api.scene, {}, error), AGLOW_ERROR_STALE_HANDLE, "ight"));
    EXPECT_EQ(aglowSceneRemoveLight(api.scene, {}, nullptr), AGLOW_ERROR_STALE_HANDLE);

    AglowSkyImage image = defaults(aglowSkyImageInit);
    image.pixels.count = 3;
    EXPECT_TRUE(api.refuses(aglowSceneSetSkyImage(api.scene, &image, error), "AglowSkyImage.pixels is null"));

    AglowTextureUse use = defaults(aglowTextureUseInit);
    use.wrapV = AGLOW_WRAP_MAX_ENUM;
    api.material.normalTexture = &use;
    EXPECT_TRUE(api.refuses(aglowSceneSetMaterial(api.scene, api.instance.material, &api.material, error),
                            "AglowTextureUse.wrapV is 2147483647, which is no AglowWrap"));

    AglowScene* scene = api.scene;
    EXPECT_TRUE(api.refuses(aglowSceneCreate(nullptr, nullptr, &scene, error), "context is null"));
    EXPECT_EQ(scene, nullptr);
    aglowSceneRelease(scene);
}

TEST(CApi, NoExceptionEscapesAndALongMessageIsCutBetweenCharacters) {
    std::function<void()> fail;
    AglowContextOptions options = contextOptions();
    options.allocator = {[](void* user, const AglowMemoryRequest*, AglowAllocation*) {
                             (*static_cast<std::function<void()>*>(user))();
                             return VK_ERROR_OUT_OF_DEVICE_MEMORY;
                         },
                         [](void*, const AglowAllocation*) {}, &fail};
    const auto message = [&](const std::function<void()>& failure) {
        fail = failure;
        try {
            Furnace(options).frame();
        } catch (const std::runtime_error& reported) {
            return std::string(reported.what());
        }
        return std::string();
    };
    std::string accents;
    while (accents.size() < 600) {
        accents += "\xC3\xA9";
    }
    EXPECT_EQ(message([&] { throw std::length_error(accents); }), accents.substr(0, sizeof(AglowError::message) - 2));
    EXPECT_THAT(message([] { throw 1; }), HasSubstr("a callback threw"));
    EXPECT_THAT(message([] {}), HasSubstr("allocate"));
}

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
    api.ok(aglowSceneSetOrigin(api.scene, &focus, error));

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

TEST(CApi, LiveProbesLightPixelsAndSurviveInASnapshot) {
    Furnace api;
    AglowError* error = &api.error;
    AglowDdgiOptions options = defaults(aglowDdgiOptionsInit);
    options.spacing = 1;
    options.maxProbes = 512;
    AglowDdgi* ddgi = api.make(aglowDdgiRelease, aglowDdgiCreate, api.scene, &options);
    const auto light = [&](VkCommandBuffer commands) { api.ok(aglowDdgiRecord(ddgi, commands, &focus, 1, error)); };
    for (int frame = 0; frame < 30; ++frame) {
        api.frame(light);
    }
    AglowDdgiStatistics statistics = defaults(aglowDdgiStatisticsInit);
    api.ok(aglowDdgiStatistics(ddgi, &statistics, error));
    EXPECT_GT(statistics.probes, 0U);
    EXPECT_GT(statistics.settled, 0);
    const AglowPassTime* times = nullptr;
    size_t count = 0;
    api.ok(aglowContextPassTimes(api.context, &times, &count, error));
    EXPECT_THAT(std::vector(times, times + count),
                Contains(testing::Field(&AglowPassTime::name, testing::StartsWith("ddgi."))));

    api.frame([&](VkCommandBuffer commands) {
        light(commands);
        api.ok(aglowDdgiRecordSnapshot(ddgi, commands, error));
    });
    api.frame();
    api.frame();
    AglowBytes* bytes = nullptr;
    api.ok(aglowDdgiSnapshot(ddgi, &bytes, error));
    const std::string snapshot = bytesOf(bytes);
    ddgi = api.make(aglowDdgiRelease, aglowDdgiCreate, api.scene, &options);
    EXPECT_EQ(aglowDdgiRestore(ddgi, snapshot.data(), snapshot.size() / 2, error), AGLOW_ERROR_BAD_FILE);
    api.ok(aglowDdgiRestore(ddgi, snapshot.data(), snapshot.size(), error));

    const FloorPicture diffuse;
    const FloorPicture glossy;
    const TestImage roughness(uvec2(8), vec4(1));
    AglowGBuffer exact = defaults(aglowGBufferInit);
    exact.slack = {true, 0};
    AglowResolveFrame resolveFrame = diffuse.frame(aglowResolveFrameInit);
    AglowReflectionFrame reflectionFrame = glossy.frame(aglowReflectionFrameInit);
    resolveFrame.gBuffer = reflectionFrame.gBuffer = &exact;
    reflectionFrame.roughness.image = viewOf(roughness);
    AglowResolve* resolve = api.make(aglowResolveRelease, aglowResolveCreate, api.scene, nullptr);
    AglowReflections* reflections = api.make(aglowReflectionsRelease, aglowReflectionsCreate, api.scene, nullptr);
    api.frame([&](VkCommandBuffer commands) {
        light(commands);
        api.ok(aglowResolveRecord(resolve, commands, aglowDdgiProbes(ddgi), &resolveFrame, error));
        api.ok(aglowReflectionsRecord(reflections, commands, aglowDdgiProbes(ddgi), &reflectionFrame, error));
    });
    const vec3 radiance = warm / (1.0F - wallAlbedo);
    EXPECT_THAT(diffuse.output.colors(), allNear(glm::pi<float>() * radiance, 0.05F));
    EXPECT_THAT(glossy.output.colors(), allNear(radiance, 0.05F));
}

TEST(CApi, TheSunsShadowFollowsTheApplicationsMap) {
    Furnace api;
    AglowSun sun = defaults(aglowSunInit);
    sun.irradiance = {warm.r, warm.g, warm.b};
    api.ok(aglowSceneSetSun(api.scene, &sun, &api.error));
    AglowShadows* shadows = api.make(aglowShadowsRelease, aglowShadowsCreate, api.scene, nullptr);

    const FloorPicture picture;
    AglowShadowFrame frame = picture.frame(aglowShadowFrameInit);
    const AglowShadowCascade cascade{frame.camera, {{0, 0}, {8, 8}}, 0};
    AglowShadowMap map = defaults(aglowShadowMapInit);
    map.cascades = {&cascade, 1};
    frame.map = &map;
    for (const auto& [blockerDepth, visibility] : {std::pair(1.0F, 1.0F), std::pair(0.1F, 0.0F)}) {
        const TestImage depth(uvec2(8), std::vector(64, blockerDepth), true);
        map.depth = viewOf(depth);
        api.frame([&](VkCommandBuffer commands) { api.ok(aglowShadowsRecord(shadows, commands, &frame, &api.error)); });
        EXPECT_THAT(picture.output.colors()[4 * 8 + 4], rgbWithin(visibility, 0.01F));
    }
}

TEST(CApi, ABakeIsMadeAndSaved) {
    Furnace api;
    AglowBakeOptions options = defaults(aglowBakeOptionsInit);
    options.spacing = 2;
    options.layoutOnly = true;
    AglowBaker* baker = api.make(aglowBakerRelease, aglowBakerCreate, api.scene, &options);
    AglowBakeProgress progress = defaults(aglowBakeProgressInit);
    for (int frame = 0; frame < 1000 && !progress.finished; ++frame) {
        api.frame([&](VkCommandBuffer commands) { api.ok(aglowBakerRecord(baker, commands, &progress, &api.error)); });
    }
    AglowBytes* bytes = nullptr;
    api.ok(aglowEncodeBake(api.make(aglowBakeRelease, aglowBakerResult, baker), &bytes, &api.error));

    const Scratch scratch;
    const std::string path = scratch.write("caf\xC3\xA9.bake", bytesOf(bytes));
    const AglowBakeFile* file = api.make(aglowBakeFileRelease, aglowBakeFileOpen, path.c_str());
    const AglowBakeIndex* index = api.make(aglowBakeIndexRelease, aglowBakeFileIndex, file);
    bool isOf = false;
    api.ok(aglowBakeIndexIsOf(index, api.scene, &isOf, &api.error));
    EXPECT_TRUE(isOf);
    AglowBakeStatistics statistics = defaults(aglowBakeStatisticsInit);
    api.ok(aglowBakeIndexStatistics(index, &statistics, &api.error));
    EXPECT_EQ(statistics.spacing, 2);
    EXPECT_TRUE(isSame(statistics, orThrow(BakeFile::open(path)).index().statistics()));
}

TEST(CApi, ABakesBlocksAreTakenApartAndLoaded) {
    Furnace api;
    AglowError* error = &api.error;
    const std::string stored = assets::readFile(AGLOW_SOURCE_DIR "/tests/bakes/version-2.bake");
    const AglowBakeFile* file = api.make(aglowBakeFileRelease, aglowBakeFileFromMemory, stored.data(), stored.size());
    const AglowBake* whole = api.make(aglowBakeRelease, aglowBakeFileAll, file);
    const AglowBakeIndex* index = api.make(aglowBakeIndexRelease, aglowBakeIndex, whole);
    uint32_t count = 0;
    api.ok(aglowBakeBlockCount(whole, &count, error));
    std::vector<AglowBakedBlock*> blocks(count);
    for (uint32_t number = 0; number < count; ++number) {
        blocks[number] = api.make(aglowBakedBlockRelease, aglowBakeBlock, whole, number);
    }
    AglowBakedBlock* beyond = nullptr;
    EXPECT_TRUE(api.refuses(aglowBakeBlock(whole, count, &beyond, error), "the count of blocks"));

    const auto loadedBlocks = [&](const AglowPrt* prt) {
        AglowPrtStatistics statistics = defaults(aglowPrtStatisticsInit);
        api.ok(aglowPrtStatistics(prt, &statistics, error));
        return statistics.loadedBlocks;
    };
    const AglowBake* again = api.make(aglowBakeRelease, aglowBakeCreate, index, blocks.data(), blocks.size());
    EXPECT_EQ(loadedBlocks(api.make(aglowPrtRelease, aglowPrtCreate, api.scene, again, nullptr)), count);
    AglowPrt* prt = api.make(aglowPrtRelease, aglowPrtCreateFromIndex, api.scene, index, nullptr);
    api.ok(aglowPrtLoad(prt, api.make(aglowBakedBlockRelease, aglowBakeFileBlock, file, 0U), error));
    EXPECT_EQ(loadedBlocks(prt), 1U);
    api.ok(aglowPrtUnload(prt, 0, error));
    EXPECT_EQ(loadedBlocks(prt), 0U);

    const AglowShadowMap empty = defaults(aglowShadowMapInit);
    api.frame([&](VkCommandBuffer commands) {
        EXPECT_TRUE(api.refuses(aglowPrtRecord(prt, commands, nullptr, 1, nullptr, error), "foci is null"));
        EXPECT_TRUE(api.refuses(aglowPrtRecord(prt, commands, &focus, 1, &empty, error), "map"));
    });
}

} // namespace
} // namespace aglow::tests
