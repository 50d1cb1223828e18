// Indirect irradiance from Aglow's probes, in any shader stage.
//
//     #define AGLOW_SET 2 // Where you bind Probes::descriptorSet().
//     #include <aglow/shaders/irradiance.glsl>
//     color += albedo / PI * aglowIrradiance(position, normal);
//
// The interface is the two functions at the end. Positions are relative to Scene::origin().
#ifndef AGLOW_IRRADIANCE_GLSL
#define AGLOW_IRRADIANCE_GLSL

#include "baked_lookup.glsl"
#include "live_lookup.glsl"

#ifndef AGLOW_IS_BAKED
#define AGLOW_IS_BAKED (aglowGrid.bake.voxel > 0.0)
#endif

// Irradiance, and in alpha how much of it came from probes that have light.
vec4 aglowLookUp(AglowQuery query) {
    return AGLOW_IS_BAKED ? aglowLookUpBaked(query) : aglowLookUpLive(query);
}

// What the host asks to be shown more or less strongly. Bounces leave it out.
float aglowIntensity() {
    return AGLOW_IS_BAKED ? aglowGrid.bake.intensity : 1.0;
}

// The indirect irradiance on a surface, or at a point in mid-air. `normal` is of unit length.
vec3 aglowIrradiance(vec3 position, vec3 normal) {
    return aglowIntensity() * aglowLookUp(AglowQuery(position, normal, vec3(0.0), false)).rgb;
}

// The same for a point that `viewer` sees. It tolerates a position that errs, as one from a depth image does.
vec3 aglowIrradianceSeenFrom(vec3 position, vec3 normal, vec3 viewer) {
    return aglowIntensity() * aglowLookUp(AglowQuery(position, normal, viewer - position, false)).rgb;
}

#endif
