// The C API's structs, their defaults and sizes, and its errors.
#include "c/caller.h"

namespace aglow::tests {
namespace {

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

template <typename... C>
void expectDefaults(void (*... init)(C*, size_t)) {
    const auto expect = [](bool same, const char* name) { EXPECT_TRUE(same) << name; };
    (expect(isSame(defaults(init), c::CppOf<C>{}), c::Counterpart<C>::typeName), ...);
}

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
    EXPECT_THAT(bytesFrom(material, material.structSize), testing::Each(0xFF));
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
    EXPECT_THAT(bytesFrom(ddgi, offsetof(AglowDdgiOptions, rayBoost)), testing::Each(0xFF));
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
    EXPECT_THAT(message([] { throw 1; }), testing::HasSubstr("a callback threw"));
    EXPECT_THAT(message([] {}), testing::HasSubstr("allocate"));
}

} // namespace
} // namespace aglow::tests
