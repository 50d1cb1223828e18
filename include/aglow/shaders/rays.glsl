/// \file
/// What RayTracer takes and gives. C++ includes it too, and HLSL includes rays.hlsl. Positions are relative to
/// Scene::origin().
#ifndef AGLOW_RAYS_GLSL
#define AGLOW_RAYS_GLSL

/// The kinds of ray. Each passes through the instances that hide from it.
const uint AGLOW_CAMERA_RAY = 0;   ///< None do.
const uint AGLOW_SHADOW_RAY = 1;   ///< Those without `castsShadow`.
const uint AGLOW_INDIRECT_RAY = 2; ///< Those without `inIndirectLight`.

const uint AGLOW_NO_INSTANCE = 0xFFFFFFFFU;

/// A ray that is NaN, or that has no direction, meets nothing and brings no light.
struct AglowTracedRay {
    vec3 origin;
    float maxDistance;
    vec3 direction; ///< Of any length. Distances are in scene units all the same.
    uint kind;
};

struct AglowHit {
    vec3 position;  ///< Lifted off the surface, so that another ray can start there.
    float distance; ///< Negative if the ray met nothing.
    vec3 normal;    ///< Interpolated, and on the ray's side.
    uint instance;  ///< The `index` of its InstanceHandle, or AGLOW_NO_INSTANCE.
    vec3 albedo;
    uint isBackFace;
    vec3 emission;
    uint reserved;
};

struct AglowShadedRay {
    vec3 radiance;  ///< The sky's, if the ray met nothing.
    float distance; ///< Negative in that case.
};

#endif
