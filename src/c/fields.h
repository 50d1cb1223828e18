// Pairs each struct and enum of the C API with its C++ counterpart. convert.h reads these lists in both directions.
#pragma once

#include <aglow/aglow.h>
#include <aglow/aglow_c.h>

#include <cstddef>

namespace aglow::c {

/// What a message calls a value: a parameter, or a field of a struct.
struct Name {
    const char* name = nullptr;
    const char* owner = nullptr;
};

/// Specialised for each C type below.
template <typename C>
struct Counterpart {};

template <typename C>
using CppOf = typename Counterpart<C>::Cpp;

template <typename C>
concept Sized = requires(C value) {
    value.structSize;
};

// Applies a macro to each of up to 64 arguments. Each rescan by EXPAND lets the recursion take one more step.
#define AGLOW_EXPAND(...) AGLOW_EXPAND_16(AGLOW_EXPAND_16(AGLOW_EXPAND_16(AGLOW_EXPAND_16(__VA_ARGS__))))
#define AGLOW_EXPAND_16(...) AGLOW_EXPAND_4(AGLOW_EXPAND_4(AGLOW_EXPAND_4(AGLOW_EXPAND_4(__VA_ARGS__))))
#define AGLOW_EXPAND_4(...) AGLOW_EXPAND_1(AGLOW_EXPAND_1(AGLOW_EXPAND_1(AGLOW_EXPAND_1(__VA_ARGS__))))
#define AGLOW_EXPAND_1(...) __VA_ARGS__
#define AGLOW_PARENTHESES ()
#define AGLOW_EACH_AGAIN() AGLOW_EACH_STEP
#define AGLOW_EACH_STEP(macro, first, ...)                                                                             \
    macro(first) __VA_OPT__(AGLOW_EACH_AGAIN AGLOW_PARENTHESES(macro, __VA_ARGS__))
#define AGLOW_EACH(macro, ...) AGLOW_EXPAND(AGLOW_EACH_STEP(macro, __VA_ARGS__))

// The arguments are names, and some of them name pointers.
// NOLINTBEGIN(bugprone-macro-parentheses, bugprone-sizeof-expression, misc-misplaced-const)

// `each` calls `visit(name, offset, end, inC, inCpp)` for each field. The structured bindings do not compile unless the
// list has every field of both structs.
#define AGLOW_VISIT(field)                                                                                             \
    visit(Name{#field, typeName}, offsetof(C, field), offsetof(C, field) + sizeof(C::field), inC.field, inCpp.field);
#define AGLOW_STRUCT_AS(CType, CppType, ...)                                                                           \
    template <>                                                                                                        \
    struct Counterpart<CType> {                                                                                        \
        using C = CType;                                                                                               \
        using Cpp = CppType;                                                                                           \
        static constexpr const char* typeName = #CType;                                                                \
        static void each(auto& inC, auto& inCpp, const auto& visit) {                                                  \
            if constexpr (Sized<std::remove_cvref_t<decltype(inC)>>) {                                                 \
                [[maybe_unused]] const auto& [structSize, __VA_ARGS__] = inC;                                          \
            } else {                                                                                                   \
                [[maybe_unused]] const auto& [__VA_ARGS__] = inC;                                                      \
            }                                                                                                          \
            [[maybe_unused]] const auto& [__VA_ARGS__] = inCpp;                                                        \
            AGLOW_EACH(AGLOW_VISIT, __VA_ARGS__)                                                                       \
        }                                                                                                              \
    }
#define AGLOW_STRUCT(Type, ...) AGLOW_STRUCT_AS(Aglow##Type, Type, __VA_ARGS__)

// The compiler warns of a C++ enumerator that `toC` lacks.
#define AGLOW_CASE_TO_C(cpp, c)                                                                                        \
    case Cpp::cpp:                                                                                                     \
        return c;
#define AGLOW_CASE_TO_CPP(cpp, c)                                                                                      \
    case c:                                                                                                            \
        return Cpp::cpp;
#define AGLOW_PAIR_TO_C(pair) AGLOW_CASE_TO_C pair
#define AGLOW_PAIR_TO_CPP(pair) AGLOW_CASE_TO_CPP pair
#define AGLOW_ENUM(Type, ...)                                                                                          \
    template <>                                                                                                        \
    struct Counterpart<Aglow##Type> {                                                                                  \
        using Cpp = Type;                                                                                              \
        static constexpr const char* typeName = "Aglow" #Type;                                                         \
        static Aglow##Type toC(Cpp value) {                                                                            \
            switch (value) { AGLOW_EACH(AGLOW_PAIR_TO_C, __VA_ARGS__) }                                                \
            return static_cast<Aglow##Type>(INT32_MAX);                                                                \
        }                                                                                                              \
        static std::optional<Cpp> toCpp(int32_t value) {                                                               \
            switch (value) { AGLOW_EACH(AGLOW_PAIR_TO_CPP, __VA_ARGS__) default : return std::nullopt; }               \
        }                                                                                                              \
    }

AGLOW_ENUM(ErrorCode, (InvalidArgument, AGLOW_ERROR_INVALID_ARGUMENT), (StaleHandle, AGLOW_ERROR_STALE_HANDLE),
           (LimitExceeded, AGLOW_ERROR_LIMIT_EXCEEDED), (Unsupported, AGLOW_ERROR_UNSUPPORTED),
           (OutOfMemory, AGLOW_ERROR_OUT_OF_MEMORY), (DeviceLost, AGLOW_ERROR_DEVICE_LOST),
           (Internal, AGLOW_ERROR_INTERNAL), (BadFile, AGLOW_ERROR_BAD_FILE));
AGLOW_ENUM(NormalEncoding, (Signed, AGLOW_NORMAL_ENCODING_SIGNED), (Unsigned, AGLOW_NORMAL_ENCODING_UNSIGNED),
           (Octahedral, AGLOW_NORMAL_ENCODING_OCTAHEDRAL),
           (UnsignedOctahedral, AGLOW_NORMAL_ENCODING_UNSIGNED_OCTAHEDRAL));
AGLOW_ENUM(LogLevel, (Info, AGLOW_LOG_LEVEL_INFO), (Warning, AGLOW_LOG_LEVEL_WARNING));
AGLOW_ENUM(TextureFilter, (Linear, AGLOW_TEXTURE_FILTER_LINEAR), (Nearest, AGLOW_TEXTURE_FILTER_NEAREST));
AGLOW_ENUM(TextureContent, (Color, AGLOW_TEXTURE_CONTENT_COLOR),
           (ColorAndCoverage, AGLOW_TEXTURE_CONTENT_COLOR_AND_COVERAGE), (Data, AGLOW_TEXTURE_CONTENT_DATA));
AGLOW_ENUM(Wrap, (Repeat, AGLOW_WRAP_REPEAT), (Clamp, AGLOW_WRAP_CLAMP), (Mirror, AGLOW_WRAP_MIRROR));
AGLOW_ENUM(MoverKind, (Automatic, AGLOW_MOVER_KIND_AUTOMATIC), (Wall, AGLOW_MOVER_KIND_WALL),
           (Prop, AGLOW_MOVER_KIND_PROP));
AGLOW_ENUM(LightKind, (Point, AGLOW_LIGHT_KIND_POINT), (Spot, AGLOW_LIGHT_KIND_SPOT),
           (Directional, AGLOW_LIGHT_KIND_DIRECTIONAL), (Rectangle, AGLOW_LIGHT_KIND_RECTANGLE),
           (Disc, AGLOW_LIGHT_KIND_DISC), (Tube, AGLOW_LIGHT_KIND_TUBE));
AGLOW_ENUM(DdgiPreset, (Default, AGLOW_DDGI_PRESET_DEFAULT), (Classic, AGLOW_DDGI_PRESET_CLASSIC));
AGLOW_ENUM(RaySampling, (Fibonacci, AGLOW_RAY_SAMPLING_FIBONACCI), (Uniform, AGLOW_RAY_SAMPLING_UNIFORM),
           (Ris, AGLOW_RAY_SAMPLING_RIS), (Restir, AGLOW_RAY_SAMPLING_RESTIR), (Guided, AGLOW_RAY_SAMPLING_GUIDED));
AGLOW_ENUM(PrtView, (Leaves, AGLOW_PRT_VIEW_LEAVES), (Probes, AGLOW_PRT_VIEW_PROBES),
           (ProbeOffsets, AGLOW_PRT_VIEW_PROBE_OFFSETS), (Surfels, AGLOW_PRT_VIEW_SURFELS),
           (Contributors, AGLOW_PRT_VIEW_CONTRIBUTORS));
AGLOW_ENUM(Resolution, (Full, AGLOW_RESOLUTION_FULL), (Half, AGLOW_RESOLUTION_HALF));
AGLOW_ENUM(Lookup, (Fast, AGLOW_LOOKUP_FAST), (Exact, AGLOW_LOOKUP_EXACT));
AGLOW_ENUM(ShadowSampler, (White, AGLOW_SHADOW_SAMPLER_WHITE), (Poisson, AGLOW_SHADOW_SAMPLER_POISSON),
           (Sobol, AGLOW_SHADOW_SAMPLER_SOBOL), (Blue, AGLOW_SHADOW_SAMPLER_BLUE));
AGLOW_ENUM(SunShadows, (Traced, AGLOW_SUN_SHADOWS_TRACED), (Filtered, AGLOW_SUN_SHADOWS_FILTERED));
AGLOW_ENUM(LampOutput, (Irradiance, AGLOW_LAMP_OUTPUT_IRRADIANCE), (Ratio, AGLOW_LAMP_OUTPUT_RATIO));
AGLOW_ENUM(Quality, (Low, AGLOW_QUALITY_LOW), (Medium, AGLOW_QUALITY_MEDIUM), (High, AGLOW_QUALITY_HIGH));

AGLOW_STRUCT(Vec3, x, y, z);
AGLOW_STRUCT(Position, x, y, z);
AGLOW_STRUCT(Rgb, r, g, b);
AGLOW_STRUCT(Box, min, max);
AGLOW_STRUCT(Transform, x, y, z, origin);
AGLOW_STRUCT(Camera, worldFromView, clipFromView, flippedViewport);
AGLOW_STRUCT(ImageView, view, layout);
AGLOW_STRUCT(ImageChannel, image, channel);
AGLOW_STRUCT(GBuffer, offset, normalEncoding, normalsAreInViewSpace, slack);
AGLOW_STRUCT(ShadowCascade, camera, viewport, layer);
AGLOW_STRUCT(ShadowMap, depth, cascades);
AGLOW_STRUCT(MemoryRequest, requirements, requiredFlags, preferredFlags, isImage, name);
AGLOW_STRUCT(Allocation, memory, offset, mapped, user);
AGLOW_STRUCT(ContextOptions, instance, physicalDevice, device, getInstanceProcAddr, framesInFlight, pipelineCache,
             timePasses, labelPasses, rayQuery, queueFamilies, allocator, allocationCallbacks, log, runTask,
             offerSubmit);
AGLOW_STRUCT(PassTime, name, milliseconds);
AGLOW_STRUCT(MemoryUse, name, bytes);
AGLOW_STRUCT(MeshHandle, index, generation);
AGLOW_STRUCT(TextureHandle, index, generation);
AGLOW_STRUCT(MaterialHandle, index, generation);
AGLOW_STRUCT(InstanceHandle, index, generation);
AGLOW_STRUCT(LightHandle, index, generation);
AGLOW_STRUCT_AS(AglowAttribute, Attribute<3>, data, count, stride);
AGLOW_STRUCT(Indices, data, count, bytesEach);
AGLOW_STRUCT(Mesh, positions, normals, uvs, colors, indices, emissiveUvs, tangents, baseVertex);
AGLOW_STRUCT(GpuAttribute, buffer, offset, stride);
AGLOW_STRUCT(GpuVertices, positions, normals, bounds);
AGLOW_STRUCT(Texture, width, height, pixels, magFilter, content);
AGLOW_STRUCT(GpuTexture, width, height, image, content, isSrgbInUnorm);
AGLOW_STRUCT(TextureUse, texture, wrapU, wrapV, textureFromUv, usesEmissiveUvs);
AGLOW_STRUCT(Material, albedo, albedoTexture, alpha, alphaCutoff, emission, emissiveTexture, doubleSided, metallic,
             roughness, specular, transmission, ior, specularColor, normalScale, metallicTexture, roughnessTexture,
             transmissionTexture, normalTexture, specularTexture, specularColorTexture, blendsAlpha, unlit,
             cullsBackFaces);
AGLOW_STRUCT(Instance, mesh, material, worldFromMesh, dynamic, castsShadow, inIndirectLight, moverKind);
AGLOW_STRUCT(Light, kind, intensity, position, direction, range, radius, innerConeRadians, outerConeRadians, bounce,
             width, length, widthAxis, castsShadow, fixtureRadius);
AGLOW_STRUCT(Sun, toSun, irradiance, diameterRadians, bounce);
AGLOW_STRUCT(Sky, radiance, rotationRadians);
AGLOW_STRUCT(SkyImage, width, height, pixels);
AGLOW_STRUCT(SkyCube, image, change);
AGLOW_STRUCT(Atmosphere, toSun, solarIrradiance, haze, groundAlbedo, twilightAdaptation);
AGLOW_STRUCT(SceneOptions, textureSize, textureBytes, specialise, uploadBytes, reservedTriangles);
AGLOW_STRUCT(DdgiOptions, preset, spacing, volume, maxProbes, rayBudget, raysPerProbe, raySampling, tierPeriods,
             tierDistances, farHitDistance, byteOffsets, sharedBlend, packRays, rayBoost, surfaceCache, batchFrames);
AGLOW_STRUCT(DdgiStatistics, cascades, probes, spacing, awakeProbes, updatedProbes, lightRays, budgetedRays, settled,
             isRefitting);
AGLOW_STRUCT(ProbeRays, rays, results, capacity, launch, launchOffset);
AGLOW_STRUCT(BakeOptions, spacing, volume, maxProbes, finestLayer, gapLayer, surfaceLayer, coarsestLayer, clearance,
             maxOffset, candidates, backFaceShare, raysPerProbe, surfelsPerEdge, clusterAngle, maxEntries, layoutOnly);
AGLOW_STRUCT(BakeStatistics, spacing, blocks, leaves, probes, movedProbes, invalidCorners, surfels, clusters, entries,
             gpuBytes);
AGLOW_STRUCT(BakeProgress, share, finished);
AGLOW_STRUCT(PrtOptions, probeBudget, driftBudget, radius, bounceStrength, intensity);
AGLOW_STRUCT(PrtStatistics, loadedBlocks, loadedProbes, relitProbes, relitSurfels);
AGLOW_STRUCT(PrtViewFrame, camera, size, depth, normal, output, exposure, gBuffer);
AGLOW_STRUCT(ResolveOptions, gather, gatherRays, resolution, lookup, occlusion, marksFallbacks);
AGLOW_STRUCT(ResolveFrame, camera, size, depth, normal, output, exposure, albedo, motion, motionScale, jitter, isCut,
             mappedNormal, gBuffer, albedoIsSrgb);
AGLOW_STRUCT(ReflectionOptions, rays, maxRoughness, bounces);
AGLOW_STRUCT(ReflectionFrame, camera, size, depth, normal, roughness, output, exposure, irradiance, metallic,
             mappedNormal, motion, motionScale, jitter, isCut, gBuffer);
AGLOW_STRUCT(RadianceMapFrame, centre, output, isCut);
AGLOW_STRUCT(ShadowOptions, sampler, taps, radius, bias, animated, mapSize, distance, sun);
AGLOW_STRUCT(ShadowFrame, camera, size, depth, normal, output, map, exposure, lampOutput, motion, motionScale, jitter,
             isCut, highlights, roughness, gBuffer);
AGLOW_STRUCT(ShadowStatistics, cascades, tracedTexels);
AGLOW_STRUCT(RayBatch, rays, results, count, raysOffset, resultsOffset);
AGLOW_STRUCT(QualityOptions, ddgi, bake, prt, resolve, reflections);

// NOLINTEND(bugprone-macro-parentheses, bugprone-sizeof-expression, misc-misplaced-const)

static_assert(AGLOW_MAX_FOCI == maxFoci);
static_assert(AGLOW_RADIANCE_MAP_WIDTH == radianceMapSize.width);
static_assert(AGLOW_RADIANCE_MAP_HEIGHT == radianceMapSize.height);

} // namespace aglow::c
