/// \file
/// Indirect irradiance from Aglow's probes, in any shader stage.
///
///     #define AGLOW_SET 2 // Where you bind Probes::descriptorSet().
///     #include <aglow/shaders/irradiance.glsl>
///     color += albedo / PI * aglowIrradiance(position, normal);
///
/// HLSL includes irradiance.hlsl. The interface is the six functions at the end. Positions are relative to
/// Scene::origin().
#ifndef AGLOW_IRRADIANCE_GLSL
#define AGLOW_IRRADIANCE_GLSL

#include "detail/baked_lookup.glsl"
#include "detail/live_lookup.glsl"

#ifndef AGLOW_IS_BAKED
#define AGLOW_IS_BAKED (aglowGrid.bake.voxel > 0.0)
#endif

// Irradiance, and in alpha how much of it came from probes that have light.
vec4 aglowLookUp(AglowQuery query) {
    return AGLOW_IS_BAKED ? aglowLookUpBaked(query) : aglowLookUpLive(query);
}

// The application's multiplier for the light as it is shown. Bounces leave it out.
float aglowIntensity() {
    return AGLOW_IS_BAKED ? aglowGrid.bake.intensity : 1.0;
}

/// The indirect irradiance on a surface, or at a point in mid-air. `normal` is of unit length.
vec3 aglowIrradiance(vec3 position, vec3 normal) {
    return aglowIntensity() * aglowLookUp(aglowQuery(position, normal, AGLOW_ZERO3, false)).rgb;
}

/// The same for a point that `viewer` sees. It tolerates a position that errs, as one from a depth image does.
vec3 aglowIrradianceSeenFrom(vec3 position, vec3 normal, vec3 viewer) {
    return aglowIntensity() * aglowLookUp(aglowQuery(position, normal, viewer - position, false)).rgb;
}

/// The mean irradiance over all normals, for fog and particles. Over pi, it is the mean radiance that reaches the
/// point.
vec3 aglowMeanIrradiance(vec3 position) {
    AglowQuery query = aglowQuery(position, AGLOW_ZERO3, AGLOW_ZERO3, false);
    query.wantsMean = true;
    return aglowIntensity() * aglowLookUp(query).rgb;
}

/// The radiance that reaches a surface from a cosine lobe around `direction`: a reflection for rough metal. Both
/// vectors are of unit length.
vec3 aglowRoughRadiance(vec3 position, vec3 normal, vec3 direction) {
    AglowQuery query = aglowQuery(position, normal, AGLOW_ZERO3, false);
    query.facing = direction;
    return aglowIntensity() * aglowLookUp(query).rgb / 3.14159265;
}

/// 1 where the probes have been lit, though their bounces take some updates more. It is 0 before that, in a block that
/// is not loaded, and from one spacing beyond their bounds, so you can fade to an ambient light of your own.
float aglowCoverage(vec3 position) {
    AglowCascade coarsest = aglowGrid.cascades[max(aglowGrid.cascadeCount, 1u) - 1u];
    vec3 boundsMin = AGLOW_IS_BAKED ? aglowGrid.bake.origin + aglowGrid.bake.min : coarsest.firstPosition;
    vec3 size = AGLOW_IS_BAKED ? aglowGrid.bake.max - aglowGrid.bake.min : vec3(coarsest.size - 1) * coarsest.spacing;
    float spacing = max(AGLOW_IS_BAKED ? aglowGrid.bake.spacing : coarsest.minSpacing, 1e-30);
    float inside = max(1.0 - distance(position, clamp(position, boundsMin, boundsMin + size)) / spacing, 0.0);
    return inside * aglowLookUp(aglowQuery(position, AGLOW_ZERO3, AGLOW_ZERO3, true)).a;
}

/// 1 if the probes around a point are fine enough for a space that is at least `size` across, as the distance to the
/// viewer proves. It falls to 0 where they could miss that space, and so give the light from beyond its walls.
float aglowResolves(vec3 position, float size) {
    float spacing = 0.0;
    if (AGLOW_IS_BAKED) {
        spacing = aglowGrid.bake.spacing;
    } else if (aglowGrid.cascadeCount != 0u) {
        spacing = aglowGrid.cascades[aglowFinestCascade(position)].minSpacing;
    }
    return clamp(size / max(AGLOW_MIN_RESOLVED_SIZE * spacing, 1e-30) - 1.0, 0.0, 1.0);
}

#endif
