/// \file
/// All of Aglow for C99, and for other languages, with a stable ABI. Link aglow::c. docs/c.md is the manual.
///
/// The names are those of C++: aglow::Scene::addMesh is aglowSceneAddMesh. Each section names the C++ header that gives
/// the meaning of its fields and the contracts of its functions. The comments here say only what differs.
///
/// - A struct that begins with `structSize` may grow. Fill it by its `Init` function, as in
///   `aglowLightInit(&light, sizeof light)`, and then change what you need. Do so for one that receives results too.
///   All other structs are frozen.
/// - A function that can fail returns a code, and describes a failure in its last argument unless that is null.
/// - Options may be null, for the defaults. Any other pointer may be null only where a comment says so.
/// - An object that you receive through a pointer to a pointer is yours to release, and is null after a failure.
///   Objects may be released in any order, and releasing null does nothing.
#ifndef AGLOW_C_H
#define AGLOW_C_H

// NOLINTBEGIN(modernize-*): this is C.

#include <aglow/version.h>

#include <vulkan/vulkan_core.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if !defined(AGLOW_C_EXPORTS)
#define AGLOW_C_API
#elif defined(_WIN32)
#define AGLOW_C_API __declspec(dllexport)
#else
#define AGLOW_C_API __attribute__((visibility("default")))
#endif

// Marks a function whose result must not be ignored.
#if defined(__GNUC__) || defined(__clang__)
#define AGLOW_C_CHECKED AGLOW_C_API __attribute__((warn_unused_result))
#elif defined(_MSC_VER)
#define AGLOW_C_CHECKED _Check_return_ AGLOW_C_API
#else
#define AGLOW_C_CHECKED AGLOW_C_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/// The AGLOW_VERSION of the library that is loaded, which may be newer than this header.
AGLOW_C_API uint32_t aglowVersion(void);

// ---- Errors: <aglow/result.h>

/// A later library may return further codes. As in Vulkan, `MAX_ENUM` only holds each enum to 32 bits.
typedef enum AglowErrorCode {
    AGLOW_SUCCESS = 0,
    AGLOW_ERROR_INVALID_ARGUMENT = 1,
    AGLOW_ERROR_STALE_HANDLE = 2,
    AGLOW_ERROR_LIMIT_EXCEEDED = 3,
    AGLOW_ERROR_UNSUPPORTED = 4,
    AGLOW_ERROR_OUT_OF_MEMORY = 5,
    AGLOW_ERROR_DEVICE_LOST = 6,
    AGLOW_ERROR_INTERNAL = 7,
    AGLOW_ERROR_BAD_FILE = 8,
    AGLOW_ERROR_CODE_MAX_ENUM = 0x7FFFFFFF
} AglowErrorCode;

/// A call that succeeds leaves it as it was.
typedef struct AglowError {
    AglowErrorCode code;
    char message[508]; ///< UTF-8, ended by a zero. A longer message is cut between two characters.
} AglowError;

// ---- Values: <aglow/types.h>

typedef struct AglowVec3 {
    float x, y, z;
} AglowVec3;

typedef struct AglowPosition {
    double x, y, z;
} AglowPosition;

typedef struct AglowRgb {
    float r, g, b;
} AglowRgb;

typedef struct AglowBox {
    AglowPosition min, max;
} AglowBox;

typedef struct AglowTransform {
    AglowVec3 x, y, z;
    AglowPosition origin;
} AglowTransform;
AGLOW_C_API void aglowTransformInit(AglowTransform* transform);

typedef struct AglowCamera {
    AglowTransform worldFromView;
    float clipFromView[16];
    bool flippedViewport;
} AglowCamera;
AGLOW_C_API void aglowCameraInit(AglowCamera* camera);

// ---- In place of std::optional, std::span and std::vector

typedef struct AglowOptionalUint32 {
    bool hasValue;
    uint32_t value;
} AglowOptionalUint32;

typedef struct AglowOptionalFloat {
    bool hasValue;
    float value;
} AglowOptionalFloat;

typedef struct AglowOptionalBox {
    bool hasValue;
    AglowBox value;
} AglowOptionalBox;

/// A span counts elements. Its `data` may be null if there are none.
typedef struct AglowUint8Span {
    const uint8_t* data;
    size_t count;
} AglowUint8Span;

typedef struct AglowUint32Span {
    const uint32_t* data;
    size_t count;
} AglowUint32Span;

typedef struct AglowFloatSpan {
    const float* data;
    size_t count;
} AglowFloatSpan;

/// A snapshot or an encoded bake.
typedef struct AglowBytes AglowBytes;
AGLOW_C_API const void* aglowBytesData(const AglowBytes* bytes); ///< Valid until the release. Null for null.
AGLOW_C_API size_t aglowBytesSize(const AglowBytes* bytes);      ///< 0 for null.
AGLOW_C_API void aglowBytesRelease(AglowBytes* bytes);

// ---- Images: <aglow/images.h>

typedef struct AglowImageView {
    VkImageView view;
    VkImageLayout layout;
} AglowImageView;

typedef struct AglowImageChannel {
    AglowImageView image;
    uint32_t channel;
} AglowImageChannel;

typedef enum AglowNormalEncoding {
    AGLOW_NORMAL_ENCODING_SIGNED = 0,
    AGLOW_NORMAL_ENCODING_UNSIGNED = 1,
    AGLOW_NORMAL_ENCODING_OCTAHEDRAL = 2,
    AGLOW_NORMAL_ENCODING_UNSIGNED_OCTAHEDRAL = 3,
    AGLOW_NORMAL_ENCODING_MAX_ENUM = 0x7FFFFFFF
} AglowNormalEncoding;

typedef struct AglowGBuffer {
    uint32_t structSize;
    VkOffset2D offset;
    AglowNormalEncoding normalEncoding;
    bool normalsAreInViewSpace;
    AglowOptionalFloat slack;
} AglowGBuffer;
AGLOW_C_API void aglowGBufferInit(AglowGBuffer* gBuffer, size_t size);

typedef struct AglowShadowCascade {
    AglowCamera camera;
    VkRect2D viewport;
    uint32_t layer;
} AglowShadowCascade;
AGLOW_C_API void aglowShadowCascadeInit(AglowShadowCascade* cascade);

typedef struct AglowShadowCascadeSpan {
    const AglowShadowCascade* data;
    size_t count;
} AglowShadowCascadeSpan;

typedef struct AglowShadowMap {
    uint32_t structSize;
    AglowImageView depth;
    AglowShadowCascadeSpan cascades;
} AglowShadowMap;
AGLOW_C_API void aglowShadowMapInit(AglowShadowMap* map, size_t size);

// ---- The context: <aglow/context.h>

/// Aglow fills it in, so its `structSize` is the library's.
typedef struct AglowMemoryRequest {
    uint32_t structSize;
    VkMemoryRequirements requirements;
    VkMemoryPropertyFlags requiredFlags;
    VkMemoryPropertyFlags preferredFlags;
    bool isImage;
    const char* name; ///< Valid during the call.
} AglowMemoryRequest;

typedef struct AglowAllocation {
    VkDeviceMemory memory;
    VkDeviceSize offset;
    void* mapped;
    void* user;
} AglowAllocation;

/// Give both functions or neither. Like every callback, they receive `user`, which must stay valid until the context
/// and all that was made from it are released.
typedef struct AglowAllocator {
    VkResult (*allocate)(void* user, const AglowMemoryRequest* request, AglowAllocation* allocation);
    void (*free)(void* user, const AglowAllocation* allocation);
    void* user;
} AglowAllocator;

typedef enum AglowLogLevel {
    AGLOW_LOG_LEVEL_INFO = 0,
    AGLOW_LOG_LEVEL_WARNING = 1,
    AGLOW_LOG_LEVEL_MAX_ENUM = 0x7FFFFFFF
} AglowLogLevel;

/// Its function may be null. The message is valid during the call.
typedef struct AglowLogCallback {
    void (*function)(void* user, AglowLogLevel level, const char* message);
    void* user;
} AglowLogCallback;

/// Its function may be null. It must have `run(task)` called exactly once, which also frees the task.
typedef struct AglowRunTaskCallback {
    void (*function)(void* user, void (*run)(void* task), void* task);
    void* user;
} AglowRunTaskCallback;

/// Its function may be null.
typedef struct AglowOfferSubmitCallback {
    VkResult (*function)(void* user, VkCommandBuffer commands);
    void* user;
} AglowOfferSubmitCallback;

typedef struct AglowContextOptions {
    uint32_t structSize;
    VkInstance instance;
    VkPhysicalDevice physicalDevice;
    VkDevice device;
    PFN_vkGetInstanceProcAddr getInstanceProcAddr;
    uint32_t framesInFlight;
    VkPipelineCache pipelineCache;
    bool timePasses;
    bool labelPasses;
    bool rayQuery;
    AglowUint32Span queueFamilies;
    AglowAllocator allocator;
    const VkAllocationCallbacks* allocationCallbacks; ///< May be null.
    AglowLogCallback log;
    AglowRunTaskCallback runTask;
    AglowOfferSubmitCallback offerSubmit;
} AglowContextOptions;
AGLOW_C_API void aglowContextOptionsInit(AglowContextOptions* options, size_t size);

typedef struct AglowPassTime {
    const char* name;
    double milliseconds;
} AglowPassTime;

typedef struct AglowMemoryUse {
    const char* name;
    uint64_t bytes;
} AglowMemoryUse;

/// The names last as long as the library is loaded.
AGLOW_C_CHECKED AglowErrorCode aglowRayQueryExtensions(const char* const** names, uint32_t* count, AglowError* error);
AGLOW_C_CHECKED AglowErrorCode aglowEnableRequiredFeatures(VkPhysicalDeviceFeatures* features, AglowError* error);

typedef struct AglowContext AglowContext;
AGLOW_C_API void aglowContextRelease(AglowContext* context);
/// These options must not be null.
AGLOW_C_CHECKED AglowErrorCode aglowContextCreate(const AglowContextOptions* options, AglowContext** context,
                                                  AglowError* error);
AGLOW_C_CHECKED AglowErrorCode aglowContextBeginFrame(AglowContext* context, AglowError* error);
/// The array and its names are valid until this is called again, or the context is released.
AGLOW_C_CHECKED AglowErrorCode aglowContextPassTimes(AglowContext* context, const AglowPassTime** times, size_t* count,
                                                     AglowError* error);
/// The array and its names are valid until this is called again, or the context is released.
AGLOW_C_CHECKED AglowErrorCode aglowContextMemoryUse(AglowContext* context, const AglowMemoryUse** uses, size_t* count,
                                                     AglowError* error);

// ---- The scene: <aglow/scene.h>

/// A handle whose `generation` is 0 names nothing.
typedef struct AglowMeshHandle {
    uint32_t index, generation;
} AglowMeshHandle;

typedef struct AglowTextureHandle {
    uint32_t index, generation;
} AglowTextureHandle;

typedef struct AglowMaterialHandle {
    uint32_t index, generation;
} AglowMaterialHandle;

typedef struct AglowInstanceHandle {
    uint32_t index, generation;
} AglowInstanceHandle;

typedef struct AglowLightHandle {
    uint32_t index, generation;
} AglowLightHandle;

typedef struct AglowAttribute {
    const void* data;
    size_t count;
    size_t stride; ///< 0 means that the vertices are tightly packed.
} AglowAttribute;

typedef struct AglowIndices {
    const void* data;
    size_t count;
    size_t bytesEach; ///< 2 or 4.
} AglowIndices;

typedef struct AglowMesh {
    uint32_t structSize;
    AglowAttribute positions;
    AglowAttribute normals;
    AglowAttribute uvs;
    AglowAttribute colors;
    AglowIndices indices;
    AglowAttribute emissiveUvs;
    AglowAttribute tangents;
    AglowOptionalUint32 baseVertex;
} AglowMesh;
AGLOW_C_API void aglowMeshInit(AglowMesh* mesh, size_t size);

typedef struct AglowPreparedMesh AglowPreparedMesh;
AGLOW_C_API void aglowPreparedMeshRelease(AglowPreparedMesh* prepared);
AGLOW_C_CHECKED AglowErrorCode aglowPreparedMeshCreate(const AglowMesh* mesh, AglowPreparedMesh** prepared,
                                                       AglowError* error);

typedef struct AglowGpuAttribute {
    VkBuffer buffer;
    VkDeviceSize offset;
    uint32_t stride;
} AglowGpuAttribute;

typedef struct AglowGpuVertices {
    uint32_t structSize;
    AglowGpuAttribute positions;
    AglowGpuAttribute normals;
    AglowBox bounds;
} AglowGpuVertices;
AGLOW_C_API void aglowGpuVerticesInit(AglowGpuVertices* vertices, size_t size);

typedef enum AglowTextureFilter {
    AGLOW_TEXTURE_FILTER_LINEAR = 0,
    AGLOW_TEXTURE_FILTER_NEAREST = 1,
    AGLOW_TEXTURE_FILTER_MAX_ENUM = 0x7FFFFFFF
} AglowTextureFilter;

typedef enum AglowTextureContent {
    AGLOW_TEXTURE_CONTENT_COLOR = 0,
    AGLOW_TEXTURE_CONTENT_COLOR_AND_COVERAGE = 1,
    AGLOW_TEXTURE_CONTENT_DATA = 2,
    AGLOW_TEXTURE_CONTENT_MAX_ENUM = 0x7FFFFFFF
} AglowTextureContent;

typedef struct AglowTexture {
    uint32_t structSize;
    uint32_t width, height;
    AglowUint8Span pixels;
    AglowTextureFilter magFilter;
    AglowTextureContent content;
} AglowTexture;
AGLOW_C_API void aglowTextureInit(AglowTexture* texture, size_t size);

typedef struct AglowGpuTexture {
    uint32_t structSize;
    uint32_t width, height;
    AglowImageView image;
    AglowTextureContent content;
    bool isSrgbInUnorm;
} AglowGpuTexture;
AGLOW_C_API void aglowGpuTextureInit(AglowGpuTexture* texture, size_t size);

typedef enum AglowWrap {
    AGLOW_WRAP_REPEAT = 0,
    AGLOW_WRAP_CLAMP = 1,
    AGLOW_WRAP_MIRROR = 2,
    AGLOW_WRAP_MAX_ENUM = 0x7FFFFFFF
} AglowWrap;

typedef struct AglowTextureUse {
    uint32_t structSize;
    AglowTextureHandle texture;
    AglowWrap wrapU, wrapV;
    float textureFromUv[6];
    bool usesEmissiveUvs;
} AglowTextureUse;
AGLOW_C_API void aglowTextureUseInit(AglowTextureUse* use, size_t size);

/// Each of its textures is null where it has none.
typedef struct AglowMaterial {
    uint32_t structSize;
    AglowRgb albedo;
    const AglowTextureUse* albedoTexture;
    float alpha;
    float alphaCutoff;
    AglowRgb emission;
    const AglowTextureUse* emissiveTexture;
    bool doubleSided;
    float metallic;
    float roughness;
    float specular;
    float transmission;
    float ior;
    AglowRgb specularColor;
    float normalScale;
    const AglowTextureUse* metallicTexture;
    const AglowTextureUse* roughnessTexture;
    const AglowTextureUse* transmissionTexture;
    const AglowTextureUse* normalTexture;
    const AglowTextureUse* specularTexture;
    const AglowTextureUse* specularColorTexture;
    bool blendsAlpha;
    bool unlit;
    bool cullsBackFaces;
} AglowMaterial;
AGLOW_C_API void aglowMaterialInit(AglowMaterial* material, size_t size);

typedef enum AglowMoverKind {
    AGLOW_MOVER_KIND_AUTOMATIC = 0,
    AGLOW_MOVER_KIND_WALL = 1,
    AGLOW_MOVER_KIND_PROP = 2,
    AGLOW_MOVER_KIND_MAX_ENUM = 0x7FFFFFFF
} AglowMoverKind;

typedef struct AglowInstance {
    uint32_t structSize;
    AglowMeshHandle mesh;
    AglowMaterialHandle material;
    AglowTransform worldFromMesh;
    bool dynamic;
    bool castsShadow;
    bool inIndirectLight;
    AglowMoverKind moverKind;
} AglowInstance;
AGLOW_C_API void aglowInstanceInit(AglowInstance* instance, size_t size);

typedef enum AglowLightKind {
    AGLOW_LIGHT_KIND_POINT = 0,
    AGLOW_LIGHT_KIND_SPOT = 1,
    AGLOW_LIGHT_KIND_DIRECTIONAL = 2,
    AGLOW_LIGHT_KIND_RECTANGLE = 3,
    AGLOW_LIGHT_KIND_DISC = 4,
    AGLOW_LIGHT_KIND_TUBE = 5,
    AGLOW_LIGHT_KIND_MAX_ENUM = 0x7FFFFFFF
} AglowLightKind;

typedef struct AglowLight {
    uint32_t structSize;
    AglowLightKind kind;
    AglowRgb intensity;
    AglowPosition position;
    AglowVec3 direction;
    float range;
    float radius;
    float innerConeRadians;
    float outerConeRadians;
    float bounce;
    float width, length;
    AglowVec3 widthAxis;
    bool castsShadow;
    float fixtureRadius;
} AglowLight;
AGLOW_C_API void aglowLightInit(AglowLight* light, size_t size);
AGLOW_C_CHECKED AglowErrorCode aglowLightIsArea(const AglowLight* light, bool* isArea, AglowError* error);

typedef struct AglowSun {
    uint32_t structSize;
    AglowVec3 toSun;
    AglowRgb irradiance;
    float diameterRadians;
    float bounce;
} AglowSun;
AGLOW_C_API void aglowSunInit(AglowSun* sun, size_t size);

typedef struct AglowSky {
    uint32_t structSize;
    AglowRgb radiance;
    float rotationRadians;
} AglowSky;
AGLOW_C_API void aglowSkyInit(AglowSky* sky, size_t size);

typedef struct AglowSkyImage {
    uint32_t structSize;
    uint32_t width, height;
    AglowFloatSpan pixels;
} AglowSkyImage;
AGLOW_C_API void aglowSkyImageInit(AglowSkyImage* image, size_t size);

typedef struct AglowSkyCube {
    uint32_t structSize;
    AglowImageView image;
    float change;
} AglowSkyCube;
AGLOW_C_API void aglowSkyCubeInit(AglowSkyCube* cube, size_t size);

typedef struct AglowAtmosphere {
    uint32_t structSize;
    AglowVec3 toSun;
    AglowRgb solarIrradiance;
    float haze;
    AglowRgb groundAlbedo;
    float twilightAdaptation;
} AglowAtmosphere;
AGLOW_C_API void aglowAtmosphereInit(AglowAtmosphere* atmosphere, size_t size);
AGLOW_C_CHECKED AglowErrorCode aglowSunThrough(const AglowAtmosphere* atmosphere, AglowSun* sun, AglowError* error);

typedef struct AglowSceneOptions {
    uint32_t structSize;
    uint32_t textureSize;
    uint64_t textureBytes;
    bool specialise;
    uint64_t uploadBytes;
    uint64_t reservedTriangles;
} AglowSceneOptions;
AGLOW_C_API void aglowSceneOptionsInit(AglowSceneOptions* options, size_t size);

typedef struct AglowScene AglowScene;
AGLOW_C_API void aglowSceneRelease(AglowScene* scene);
AGLOW_C_CHECKED AglowErrorCode aglowSceneCreate(AglowContext* context, const AglowSceneOptions* options,
                                                AglowScene** scene, AglowError* error);

AGLOW_C_CHECKED AglowErrorCode aglowSceneAddMesh(AglowScene* scene, const AglowMesh* mesh, AglowMeshHandle* handle,
                                                 AglowError* error);
AGLOW_C_CHECKED AglowErrorCode aglowSceneAddPreparedMesh(AglowScene* scene, const AglowPreparedMesh* mesh,
                                                         AglowMeshHandle* handle, AglowError* error);
AGLOW_C_CHECKED AglowErrorCode aglowSceneSetMesh(AglowScene* scene, AglowMeshHandle handle, const AglowMesh* mesh,
                                                 AglowError* error);
AGLOW_C_CHECKED AglowErrorCode aglowSceneRemoveMesh(AglowScene* scene, AglowMeshHandle handle, AglowError* error);
/// `normals` may be null.
AGLOW_C_CHECKED AglowErrorCode aglowSceneDeformMesh(AglowScene* scene, AglowMeshHandle handle,
                                                    const AglowAttribute* positions, const AglowAttribute* normals,
                                                    AglowError* error);
AGLOW_C_CHECKED AglowErrorCode aglowSceneDeformMeshOnGpu(AglowScene* scene, AglowMeshHandle handle,
                                                         const AglowGpuVertices* vertices, AglowError* error);

AGLOW_C_CHECKED AglowErrorCode aglowSceneAddTexture(AglowScene* scene, const AglowTexture* texture,
                                                    AglowTextureHandle* handle, AglowError* error);
AGLOW_C_CHECKED AglowErrorCode aglowSceneAddGpuTexture(AglowScene* scene, const AglowGpuTexture* texture,
                                                       AglowTextureHandle* handle, AglowError* error);
AGLOW_C_CHECKED AglowErrorCode aglowSceneRemoveTexture(AglowScene* scene, AglowTextureHandle handle, AglowError* error);

AGLOW_C_CHECKED AglowErrorCode aglowSceneAddMaterial(AglowScene* scene, const AglowMaterial* material,
                                                     AglowMaterialHandle* handle, AglowError* error);
AGLOW_C_CHECKED AglowErrorCode aglowSceneSetMaterial(AglowScene* scene, AglowMaterialHandle handle,
                                                     const AglowMaterial* material, AglowError* error);
AGLOW_C_CHECKED AglowErrorCode aglowSceneRemoveMaterial(AglowScene* scene, AglowMaterialHandle handle,
                                                        AglowError* error);

AGLOW_C_CHECKED AglowErrorCode aglowSceneAddInstance(AglowScene* scene, const AglowInstance* instance,
                                                     AglowInstanceHandle* handle, AglowError* error);
AGLOW_C_CHECKED AglowErrorCode aglowSceneSetInstance(AglowScene* scene, AglowInstanceHandle handle,
                                                     const AglowInstance* instance, AglowError* error);
AGLOW_C_CHECKED AglowErrorCode aglowSceneSetTransform(AglowScene* scene, AglowInstanceHandle handle,
                                                      const AglowTransform* worldFromMesh, AglowError* error);
AGLOW_C_CHECKED AglowErrorCode aglowSceneRemoveInstance(AglowScene* scene, AglowInstanceHandle handle,
                                                        AglowError* error);

AGLOW_C_CHECKED AglowErrorCode aglowSceneAddLight(AglowScene* scene, const AglowLight* light, AglowLightHandle* handle,
                                                  AglowError* error);
AGLOW_C_CHECKED AglowErrorCode aglowSceneSetLight(AglowScene* scene, AglowLightHandle handle, const AglowLight* light,
                                                  AglowError* error);
AGLOW_C_CHECKED AglowErrorCode aglowSceneRemoveLight(AglowScene* scene, AglowLightHandle handle, AglowError* error);

AGLOW_C_CHECKED AglowErrorCode aglowSceneSetSun(AglowScene* scene, const AglowSun* sun, AglowError* error);
AGLOW_C_CHECKED AglowErrorCode aglowSceneSetSky(AglowScene* scene, const AglowSky* sky, AglowError* error);
AGLOW_C_CHECKED AglowErrorCode aglowSceneSetSkyImage(AglowScene* scene, const AglowSkyImage* image, AglowError* error);
AGLOW_C_CHECKED AglowErrorCode aglowSceneSetSkyCube(AglowScene* scene, const AglowSkyCube* cube, AglowError* error);
AGLOW_C_CHECKED AglowErrorCode aglowSceneSetAtmosphere(AglowScene* scene, const AglowAtmosphere* atmosphere,
                                                       AglowError* error);
AGLOW_C_CHECKED AglowErrorCode aglowSceneAtmosphereImage(const AglowScene* scene, AglowImageView* image,
                                                         AglowError* error);

AGLOW_C_CHECKED AglowErrorCode aglowSceneSetOrigin(AglowScene* scene, const AglowPosition* origin, AglowError* error);
AGLOW_C_CHECKED AglowErrorCode aglowSceneOrigin(const AglowScene* scene, AglowPosition* origin, AglowError* error);
AGLOW_C_CHECKED AglowErrorCode aglowSceneArrivingMeshes(const AglowScene* scene, uint32_t* count, AglowError* error);
AGLOW_C_CHECKED AglowErrorCode aglowScenePendingBuilds(const AglowScene* scene, uint32_t* count, AglowError* error);
AGLOW_C_CHECKED AglowErrorCode aglowSceneBounds(const AglowScene* scene, AglowOptionalBox* bounds, AglowError* error);

AGLOW_C_CHECKED AglowErrorCode aglowSceneCompile(AglowScene* scene, AglowError* error);
AGLOW_C_CHECKED AglowErrorCode aglowSceneRecord(AglowScene* scene, VkCommandBuffer commands, AglowError* error);

// ---- Probes of either kind: <aglow/probes.h>

#define AGLOW_MAX_FOCI 4

/// A part of an AglowDdgi or of an AglowPrt, which is valid until that is released.
typedef struct AglowProbes AglowProbes;
AGLOW_C_CHECKED AglowErrorCode aglowProbesDescriptorSetLayout(const AglowProbes* probes, VkDescriptorSetLayout* layout,
                                                              AglowError* error);
AGLOW_C_CHECKED AglowErrorCode aglowProbesDescriptorSet(const AglowProbes* probes, VkDescriptorSet* set,
                                                        AglowError* error);

// ---- DDGI probes: <aglow/ddgi.h>

typedef enum AglowDdgiPreset {
    AGLOW_DDGI_PRESET_DEFAULT = 0,
    AGLOW_DDGI_PRESET_CLASSIC = 1,
    AGLOW_DDGI_PRESET_MAX_ENUM = 0x7FFFFFFF
} AglowDdgiPreset;

typedef enum AglowRaySampling {
    AGLOW_RAY_SAMPLING_FIBONACCI = 0,
    AGLOW_RAY_SAMPLING_UNIFORM = 1,
    AGLOW_RAY_SAMPLING_RIS = 2,
    AGLOW_RAY_SAMPLING_RESTIR = 3,
    AGLOW_RAY_SAMPLING_GUIDED = 4,
    AGLOW_RAY_SAMPLING_MAX_ENUM = 0x7FFFFFFF
} AglowRaySampling;

typedef struct AglowDdgiOptions {
    uint32_t structSize;
    AglowDdgiPreset preset;
    float spacing;
    AglowOptionalBox volume;
    uint32_t maxProbes;
    uint32_t rayBudget;
    uint32_t raysPerProbe;
    AglowRaySampling raySampling;
    uint32_t tierPeriods[3];
    float tierDistances[2];
    float farHitDistance;
    bool byteOffsets;
    bool sharedBlend;
    bool packRays;
    uint32_t rayBoost;
    bool surfaceCache;
    uint32_t batchFrames;
} AglowDdgiOptions;
AGLOW_C_API void aglowDdgiOptionsInit(AglowDdgiOptions* options, size_t size);
/// In place of aglowDdgiOptionsInit.
AGLOW_C_API void aglowDdgiOptionsClassic(AglowDdgiOptions* options, size_t size);

typedef struct AglowDdgiStatistics {
    uint32_t structSize;
    uint32_t cascades;
    uint32_t probes;
    float spacing;
    uint32_t awakeProbes;
    uint32_t updatedProbes;
    uint32_t lightRays;
    uint32_t budgetedRays;
    float settled;
    bool isRefitting;
} AglowDdgiStatistics;
AGLOW_C_API void aglowDdgiStatisticsInit(AglowDdgiStatistics* statistics, size_t size);

typedef struct AglowProbeRays {
    uint32_t structSize;
    VkBuffer rays;
    VkBuffer results;
    uint32_t capacity;
    VkBuffer launch;
    VkDeviceSize launchOffset;
} AglowProbeRays;
AGLOW_C_API void aglowProbeRaysInit(AglowProbeRays* rays, size_t size);

typedef struct AglowDdgi AglowDdgi;
AGLOW_C_API void aglowDdgiRelease(AglowDdgi* ddgi);
AGLOW_C_CHECKED AglowErrorCode aglowDdgiCreate(AglowScene* scene, const AglowDdgiOptions* options, AglowDdgi** ddgi,
                                               AglowError* error);
AGLOW_C_API const AglowProbes* aglowDdgiProbes(const AglowDdgi* ddgi); ///< Null for null.
AGLOW_C_CHECKED AglowErrorCode aglowDdgiSetOptions(AglowDdgi* ddgi, const AglowDdgiOptions* options, AglowError* error);
AGLOW_C_CHECKED AglowErrorCode aglowDdgiCompile(AglowDdgi* ddgi, AglowError* error);
/// A camera's focus is its `worldFromView.origin`.
AGLOW_C_CHECKED AglowErrorCode aglowDdgiRecord(AglowDdgi* ddgi, VkCommandBuffer commands, const AglowPosition* foci,
                                               size_t focusCount, AglowError* error);
/// It is `recordRaysAround` too.
AGLOW_C_CHECKED AglowErrorCode aglowDdgiRecordRays(AglowDdgi* ddgi, VkCommandBuffer commands, const AglowPosition* foci,
                                                   size_t focusCount, AglowProbeRays* rays, AglowError* error);
AGLOW_C_CHECKED AglowErrorCode aglowDdgiRecordBlend(AglowDdgi* ddgi, VkCommandBuffer commands, AglowError* error);
AGLOW_C_CHECKED AglowErrorCode aglowDdgiInvalidate(AglowDdgi* ddgi, const AglowBox* box, AglowError* error);
AGLOW_C_CHECKED AglowErrorCode aglowDdgiRecordSnapshot(AglowDdgi* ddgi, VkCommandBuffer commands, AglowError* error);
AGLOW_C_CHECKED AglowErrorCode aglowDdgiSnapshot(AglowDdgi* ddgi, AglowBytes** snapshot, AglowError* error);
AGLOW_C_CHECKED AglowErrorCode aglowDdgiRestore(AglowDdgi* ddgi, const void* snapshot, size_t size, AglowError* error);
AGLOW_C_CHECKED AglowErrorCode aglowDdgiStatistics(const AglowDdgi* ddgi, AglowDdgiStatistics* statistics,
                                                   AglowError* error);

// ---- Baking: <aglow/bake.h>

typedef struct AglowBakeOptions {
    uint32_t structSize;
    float spacing;
    AglowOptionalBox volume;
    uint32_t maxProbes;
    uint32_t finestLayer;
    uint32_t gapLayer;
    uint32_t surfaceLayer;
    uint32_t coarsestLayer;
    float clearance;
    float maxOffset;
    uint32_t candidates;
    float backFaceShare;
    uint32_t raysPerProbe;
    uint32_t surfelsPerEdge;
    float clusterAngle;
    uint32_t maxEntries;
    bool layoutOnly;
} AglowBakeOptions;
AGLOW_C_API void aglowBakeOptionsInit(AglowBakeOptions* options, size_t size);

typedef struct AglowBakeStatistics {
    uint32_t structSize;
    float spacing;
    uint32_t blocks;
    uint32_t leaves;
    uint32_t probes;
    uint32_t movedProbes;
    uint32_t invalidCorners;
    uint32_t surfels;
    uint32_t clusters;
    uint64_t entries;
    uint64_t gpuBytes;
} AglowBakeStatistics;
AGLOW_C_API void aglowBakeStatisticsInit(AglowBakeStatistics* statistics, size_t size);

typedef struct AglowBakeIndex AglowBakeIndex;
AGLOW_C_API void aglowBakeIndexRelease(AglowBakeIndex* index);
AGLOW_C_CHECKED AglowErrorCode aglowBakeIndexStatistics(const AglowBakeIndex* index, AglowBakeStatistics* statistics,
                                                        AglowError* error);
AGLOW_C_CHECKED AglowErrorCode aglowBakeIndexBlockCount(const AglowBakeIndex* index, uint32_t* count,
                                                        AglowError* error);
AGLOW_C_CHECKED AglowErrorCode aglowBakeIndexBlockBounds(const AglowBakeIndex* index, uint32_t block,
                                                         AglowOptionalBox* bounds, AglowError* error);
AGLOW_C_CHECKED AglowErrorCode aglowBakeIndexIsOf(const AglowBakeIndex* index, const AglowScene* scene, bool* isOf,
                                                  AglowError* error);

typedef struct AglowBakedBlock AglowBakedBlock;
AGLOW_C_API void aglowBakedBlockRelease(AglowBakedBlock* block);
AGLOW_C_CHECKED AglowErrorCode aglowBakedBlockNumber(const AglowBakedBlock* block, uint32_t* number, AglowError* error);

/// An index and its blocks. Parts that are put in or taken out are shared, and each object is released by itself.
typedef struct AglowBake AglowBake;
AGLOW_C_API void aglowBakeRelease(AglowBake* bake);
AGLOW_C_CHECKED AglowErrorCode aglowBakeCreate(const AglowBakeIndex* index, AglowBakedBlock* const* blocks,
                                               size_t blockCount, AglowBake** bake, AglowError* error);
AGLOW_C_CHECKED AglowErrorCode aglowBakeIndex(const AglowBake* bake, AglowBakeIndex** index, AglowError* error);
AGLOW_C_CHECKED AglowErrorCode aglowBakeBlockCount(const AglowBake* bake, uint32_t* count, AglowError* error);
AGLOW_C_CHECKED AglowErrorCode aglowBakeBlock(const AglowBake* bake, uint32_t number, AglowBakedBlock** block,
                                              AglowError* error);

typedef struct AglowBakeProgress {
    uint32_t structSize;
    float share;
    bool finished;
} AglowBakeProgress;
AGLOW_C_API void aglowBakeProgressInit(AglowBakeProgress* progress, size_t size);

typedef struct AglowBaker AglowBaker;
AGLOW_C_API void aglowBakerRelease(AglowBaker* baker);
AGLOW_C_CHECKED AglowErrorCode aglowBakerCreate(AglowScene* scene, const AglowBakeOptions* options, AglowBaker** baker,
                                                AglowError* error);
AGLOW_C_CHECKED AglowErrorCode aglowBakerRecord(AglowBaker* baker, VkCommandBuffer commands,
                                                AglowBakeProgress* progress, AglowError* error);
AGLOW_C_CHECKED AglowErrorCode aglowBakerResult(const AglowBaker* baker, AglowBake** bake, AglowError* error);

// ---- Bake files: <aglow/bakefile.h>. A library that was built without them returns AGLOW_ERROR_UNSUPPORTED.

AGLOW_C_CHECKED AglowErrorCode aglowEncodeBake(const AglowBake* bake, AglowBytes** bytes, AglowError* error);

typedef struct AglowBakeFile AglowBakeFile;
AGLOW_C_API void aglowBakeFileRelease(AglowBakeFile* file);
/// `path` is UTF-8, on Windows too.
AGLOW_C_CHECKED AglowErrorCode aglowBakeFileOpen(const char* path, AglowBakeFile** file, AglowError* error);
AGLOW_C_CHECKED AglowErrorCode aglowBakeFileFromMemory(const void* bytes, size_t size, AglowBakeFile** file,
                                                       AglowError* error);
AGLOW_C_CHECKED AglowErrorCode aglowBakeFileIndex(const AglowBakeFile* file, AglowBakeIndex** index, AglowError* error);
AGLOW_C_CHECKED AglowErrorCode aglowBakeFileBlock(const AglowBakeFile* file, uint32_t number, AglowBakedBlock** block,
                                                  AglowError* error);
AGLOW_C_CHECKED AglowErrorCode aglowBakeFileAll(const AglowBakeFile* file, AglowBake** bake, AglowError* error);

// ---- PRT probes: <aglow/prt.h>

typedef struct AglowPrtOptions {
    uint32_t structSize;
    uint32_t probeBudget;
    uint32_t driftBudget;
    float radius;
    float bounceStrength;
    float intensity;
} AglowPrtOptions;
AGLOW_C_API void aglowPrtOptionsInit(AglowPrtOptions* options, size_t size);

typedef struct AglowPrtStatistics {
    uint32_t structSize;
    uint32_t loadedBlocks;
    uint32_t loadedProbes;
    uint32_t relitProbes;
    uint32_t relitSurfels;
} AglowPrtStatistics;
AGLOW_C_API void aglowPrtStatisticsInit(AglowPrtStatistics* statistics, size_t size);

typedef enum AglowPrtView {
    AGLOW_PRT_VIEW_LEAVES = 0,
    AGLOW_PRT_VIEW_PROBES = 1,
    AGLOW_PRT_VIEW_PROBE_OFFSETS = 2,
    AGLOW_PRT_VIEW_SURFELS = 3,
    AGLOW_PRT_VIEW_CONTRIBUTORS = 4,
    AGLOW_PRT_VIEW_MAX_ENUM = 0x7FFFFFFF
} AglowPrtView;

typedef struct AglowPrtViewFrame {
    uint32_t structSize;
    AglowCamera camera;
    VkExtent2D size;
    AglowImageView depth;
    AglowImageView normal;
    AglowImageView output;
    float exposure;
    const AglowGBuffer* gBuffer; ///< Null for the defaults.
} AglowPrtViewFrame;
AGLOW_C_API void aglowPrtViewFrameInit(AglowPrtViewFrame* frame, size_t size);

typedef struct AglowPrt AglowPrt;
AGLOW_C_API void aglowPrtRelease(AglowPrt* prt);
/// With all of a bake's blocks.
AGLOW_C_CHECKED AglowErrorCode aglowPrtCreate(AglowScene* scene, const AglowBake* bake, const AglowPrtOptions* options,
                                              AglowPrt** prt, AglowError* error);
/// With no block loaded.
AGLOW_C_CHECKED AglowErrorCode aglowPrtCreateFromIndex(AglowScene* scene, const AglowBakeIndex* index,
                                                       const AglowPrtOptions* options, AglowPrt** prt,
                                                       AglowError* error);
AGLOW_C_API const AglowProbes* aglowPrtProbes(const AglowPrt* prt); ///< Null for null.
AGLOW_C_CHECKED AglowErrorCode aglowPrtLoad(AglowPrt* prt, const AglowBakedBlock* block, AglowError* error);
AGLOW_C_CHECKED AglowErrorCode aglowPrtUnload(AglowPrt* prt, uint32_t block, AglowError* error);
AGLOW_C_CHECKED AglowErrorCode aglowPrtSetOptions(AglowPrt* prt, const AglowPrtOptions* options, AglowError* error);
AGLOW_C_CHECKED AglowErrorCode aglowPrtCompile(AglowPrt* prt, AglowError* error);
AGLOW_C_CHECKED AglowErrorCode aglowPrtReset(AglowPrt* prt, AglowError* error);
AGLOW_C_CHECKED AglowErrorCode aglowPrtInvalidate(AglowPrt* prt, AglowError* error);
/// `sunMap` may be null.
AGLOW_C_CHECKED AglowErrorCode aglowPrtRecord(AglowPrt* prt, VkCommandBuffer commands, const AglowPosition* foci,
                                              size_t focusCount, const AglowShadowMap* sunMap, AglowError* error);
AGLOW_C_CHECKED AglowErrorCode aglowPrtRecordView(AglowPrt* prt, VkCommandBuffer commands, AglowPrtView view,
                                                  const AglowPrtViewFrame* frame, AglowError* error);
AGLOW_C_CHECKED AglowErrorCode aglowPrtStatistics(const AglowPrt* prt, AglowPrtStatistics* statistics,
                                                  AglowError* error);

// ---- Indirect light for each pixel: <aglow/resolve.h>

typedef enum AglowResolution {
    AGLOW_RESOLUTION_FULL = 0,
    AGLOW_RESOLUTION_HALF = 1,
    AGLOW_RESOLUTION_MAX_ENUM = 0x7FFFFFFF
} AglowResolution;

typedef enum AglowLookup {
    AGLOW_LOOKUP_FAST = 0,
    AGLOW_LOOKUP_EXACT = 1,
    AGLOW_LOOKUP_MAX_ENUM = 0x7FFFFFFF
} AglowLookup;

typedef struct AglowResolveOptions {
    uint32_t structSize;
    bool gather;
    uint32_t gatherRays;
    AglowResolution resolution;
    AglowLookup lookup;
    bool occlusion;
    bool marksFallbacks;
} AglowResolveOptions;
AGLOW_C_API void aglowResolveOptionsInit(AglowResolveOptions* options, size_t size);

typedef struct AglowResolveFrame {
    uint32_t structSize;
    AglowCamera camera;
    VkExtent2D size;
    AglowImageView depth;
    AglowImageView normal;
    AglowImageView output;
    float exposure;
    AglowImageView albedo;
    AglowImageView motion;
    float motionScale[2];
    float jitter[2];
    bool isCut;
    AglowImageView mappedNormal;
    const AglowGBuffer* gBuffer; ///< Null for the defaults.
    bool albedoIsSrgb;
} AglowResolveFrame;
AGLOW_C_API void aglowResolveFrameInit(AglowResolveFrame* frame, size_t size);

typedef struct AglowResolve AglowResolve;
AGLOW_C_API void aglowResolveRelease(AglowResolve* resolve);
AGLOW_C_CHECKED AglowErrorCode aglowResolveCreate(AglowScene* scene, const AglowResolveOptions* options,
                                                  AglowResolve** resolve, AglowError* error);
AGLOW_C_CHECKED AglowErrorCode aglowResolveSetOptions(AglowResolve* resolve, const AglowResolveOptions* options,
                                                      AglowError* error);
AGLOW_C_CHECKED AglowErrorCode aglowResolveCompile(AglowResolve* resolve, const AglowProbes* probes,
                                                   const AglowResolveFrame* frame, AglowError* error);
AGLOW_C_CHECKED AglowErrorCode aglowResolveRecord(AglowResolve* resolve, VkCommandBuffer commands,
                                                  const AglowProbes* probes, const AglowResolveFrame* frame,
                                                  AglowError* error);

// ---- Reflections: <aglow/reflections.h>

typedef struct AglowReflectionOptions {
    uint32_t structSize;
    uint32_t rays;
    float maxRoughness;
    uint32_t bounces;
} AglowReflectionOptions;
AGLOW_C_API void aglowReflectionOptionsInit(AglowReflectionOptions* options, size_t size);

typedef struct AglowReflectionFrame {
    uint32_t structSize;
    AglowCamera camera;
    VkExtent2D size;
    AglowImageView depth;
    AglowImageView normal;
    AglowImageChannel roughness;
    AglowImageView output;
    float exposure;
    AglowImageView irradiance;
    AglowImageChannel metallic;
    AglowImageView mappedNormal;
    AglowImageView motion;
    float motionScale[2];
    float jitter[2];
    bool isCut;
    const AglowGBuffer* gBuffer; ///< Null for the defaults.
} AglowReflectionFrame;
AGLOW_C_API void aglowReflectionFrameInit(AglowReflectionFrame* frame, size_t size);

#define AGLOW_RADIANCE_MAP_WIDTH 160
#define AGLOW_RADIANCE_MAP_HEIGHT 128

typedef struct AglowRadianceMapFrame {
    uint32_t structSize;
    AglowPosition centre;
    AglowImageView output;
    bool isCut;
} AglowRadianceMapFrame;
AGLOW_C_API void aglowRadianceMapFrameInit(AglowRadianceMapFrame* frame, size_t size);

typedef struct AglowReflections AglowReflections;
AGLOW_C_API void aglowReflectionsRelease(AglowReflections* reflections);
AGLOW_C_CHECKED AglowErrorCode aglowReflectionsCreate(AglowScene* scene, const AglowReflectionOptions* options,
                                                      AglowReflections** reflections, AglowError* error);
AGLOW_C_CHECKED AglowErrorCode aglowReflectionsSetOptions(AglowReflections* reflections,
                                                          const AglowReflectionOptions* options, AglowError* error);
AGLOW_C_CHECKED AglowErrorCode aglowReflectionsCompile(AglowReflections* reflections, const AglowProbes* probes,
                                                       const AglowReflectionFrame* frame, AglowError* error);
AGLOW_C_CHECKED AglowErrorCode aglowReflectionsRecord(AglowReflections* reflections, VkCommandBuffer commands,
                                                      const AglowProbes* probes, const AglowReflectionFrame* frame,
                                                      AglowError* error);
AGLOW_C_CHECKED AglowErrorCode aglowReflectionsRecordRadianceMap(AglowReflections* reflections,
                                                                 VkCommandBuffer commands, const AglowProbes* probes,
                                                                 const AglowRadianceMapFrame* frame, AglowError* error);

// ---- Shadows: <aglow/shadows.h>

typedef enum AglowShadowSampler {
    AGLOW_SHADOW_SAMPLER_WHITE = 0,
    AGLOW_SHADOW_SAMPLER_POISSON = 1,
    AGLOW_SHADOW_SAMPLER_SOBOL = 2,
    AGLOW_SHADOW_SAMPLER_BLUE = 3,
    AGLOW_SHADOW_SAMPLER_MAX_ENUM = 0x7FFFFFFF
} AglowShadowSampler;

typedef enum AglowSunShadows {
    AGLOW_SUN_SHADOWS_TRACED = 0,
    AGLOW_SUN_SHADOWS_FILTERED = 1,
    AGLOW_SUN_SHADOWS_MAX_ENUM = 0x7FFFFFFF
} AglowSunShadows;

typedef enum AglowLampOutput {
    AGLOW_LAMP_OUTPUT_IRRADIANCE = 0,
    AGLOW_LAMP_OUTPUT_RATIO = 1,
    AGLOW_LAMP_OUTPUT_MAX_ENUM = 0x7FFFFFFF
} AglowLampOutput;

typedef struct AglowShadowOptions {
    uint32_t structSize;
    AglowShadowSampler sampler;
    uint32_t taps;
    AglowOptionalFloat radius;
    float bias;
    bool animated;
    uint32_t mapSize;
    float distance;
    AglowSunShadows sun;
} AglowShadowOptions;
AGLOW_C_API void aglowShadowOptionsInit(AglowShadowOptions* options, size_t size);

typedef struct AglowShadowFrame {
    uint32_t structSize;
    AglowCamera camera;
    VkExtent2D size;
    AglowImageView depth;
    AglowImageView normal;
    AglowImageView output;
    const AglowShadowMap* map; ///< May be null.
    float exposure;
    AglowLampOutput lampOutput;
    AglowImageView motion;
    float motionScale[2];
    float jitter[2];
    bool isCut;
    AglowImageView highlights;
    AglowImageChannel roughness;
    const AglowGBuffer* gBuffer; ///< Null for the defaults.
} AglowShadowFrame;
AGLOW_C_API void aglowShadowFrameInit(AglowShadowFrame* frame, size_t size);

typedef struct AglowShadowStatistics {
    uint32_t structSize;
    uint32_t cascades;
    uint32_t tracedTexels;
} AglowShadowStatistics;
AGLOW_C_API void aglowShadowStatisticsInit(AglowShadowStatistics* statistics, size_t size);

typedef struct AglowShadows AglowShadows;
AGLOW_C_API void aglowShadowsRelease(AglowShadows* shadows);
AGLOW_C_CHECKED AglowErrorCode aglowShadowsCreate(AglowScene* scene, const AglowShadowOptions* options,
                                                  AglowShadows** shadows, AglowError* error);
AGLOW_C_CHECKED AglowErrorCode aglowShadowsSetOptions(AglowShadows* shadows, const AglowShadowOptions* options,
                                                      AglowError* error);
AGLOW_C_CHECKED AglowErrorCode aglowShadowsCompile(AglowShadows* shadows, const AglowShadowFrame* frame,
                                                   AglowError* error);
/// For the sun.
AGLOW_C_CHECKED AglowErrorCode aglowShadowsRecord(AglowShadows* shadows, VkCommandBuffer commands,
                                                  const AglowShadowFrame* frame, AglowError* error);
/// For one other light.
AGLOW_C_CHECKED AglowErrorCode aglowShadowsRecordLight(AglowShadows* shadows, VkCommandBuffer commands,
                                                       AglowLightHandle light, const AglowShadowFrame* frame,
                                                       AglowError* error);
AGLOW_C_CHECKED AglowErrorCode aglowShadowsRecordLamps(AglowShadows* shadows, VkCommandBuffer commands,
                                                       const AglowShadowFrame* frame, AglowError* error);
AGLOW_C_CHECKED AglowErrorCode aglowShadowsStatistics(const AglowShadows* shadows, AglowShadowStatistics* statistics,
                                                      AglowError* error);

/// The table lasts as long as the library is loaded.
AGLOW_C_CHECKED AglowErrorCode aglowShadowSamplerTable(AglowUint32Span* table, AglowError* error);

// ---- Rays of your own: <aglow/rays.h>

typedef struct AglowRayBatch {
    uint32_t structSize;
    VkBuffer rays;
    VkBuffer results;
    uint32_t count;
    VkDeviceSize raysOffset, resultsOffset;
} AglowRayBatch;
AGLOW_C_API void aglowRayBatchInit(AglowRayBatch* batch, size_t size);

typedef struct AglowRayTracer AglowRayTracer;
AGLOW_C_API void aglowRayTracerRelease(AglowRayTracer* tracer);
AGLOW_C_CHECKED AglowErrorCode aglowRayTracerCreate(AglowScene* scene, AglowRayTracer** tracer, AglowError* error);
/// `probes` may be null.
AGLOW_C_CHECKED AglowErrorCode aglowRayTracerCompile(AglowRayTracer* tracer, const AglowProbes* probes,
                                                     AglowError* error);
AGLOW_C_CHECKED AglowErrorCode aglowRayTracerRecordHits(AglowRayTracer* tracer, VkCommandBuffer commands,
                                                        const AglowRayBatch* batch, AglowError* error);
AGLOW_C_CHECKED AglowErrorCode aglowRayTracerRecordRadiance(AglowRayTracer* tracer, VkCommandBuffer commands,
                                                            const AglowProbes* probes, const AglowRayBatch* batch,
                                                            AglowError* error);

// ---- Quality levels: <aglow/quality.h>

typedef enum AglowQuality {
    AGLOW_QUALITY_LOW = 0,
    AGLOW_QUALITY_MEDIUM = 1,
    AGLOW_QUALITY_HIGH = 2,
    AGLOW_QUALITY_MAX_ENUM = 0x7FFFFFFF
} AglowQuality;

/// Point it at the options that you want filled in, each after its own `Init`. Leave the others null.
typedef struct AglowQualityOptions {
    uint32_t structSize;
    AglowDdgiOptions* ddgi;
    AglowBakeOptions* bake;
    AglowPrtOptions* prt;
    AglowResolveOptions* resolve;
    AglowReflectionOptions* reflections;
} AglowQualityOptions;
AGLOW_C_API void aglowQualityOptionsInit(AglowQualityOptions* options, size_t size);
AGLOW_C_CHECKED AglowErrorCode aglowOptionsFor(AglowQuality quality, AglowQualityOptions* options, AglowError* error);

#ifdef __cplusplus
}
#endif

// NOLINTEND(modernize-*)

#endif
