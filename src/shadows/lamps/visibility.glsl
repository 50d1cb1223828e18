// A lamp that gets rays of its own. Its unshadowed irradiance has a closed form, so only its visibility is noisy (Heitz
// et al. 2018):
//
//     E = unshadowed * sum(V weight) / sum(weight), where a ray's weight is its own estimate of the unshadowed light
#ifndef AGLOW_SHADOWS_LAMPS_VISIBILITY_GLSL
#define AGLOW_SHADOWS_LAMPS_VISIBILITY_GLSL

#include "shadows/surface.glsl"
#include "shadows/taps.glsl"

// One loop serves all lamps, and so inlines the tracer once. For that a directional light poses as a local one.
LocalLight asLocalLight(DistantLight light) {
    return LocalLight(vec3(0.0), 0.0, light.irradiance, 1.0, -light.toLight, 0.0, vec3(0.0), DIRECTIONAL_SHAPE, 0.0,
                      0.0, light.castsShadow != 0u ? 0.0 : CASTS_NO_SHADOW, 0u);
}

// A local light by its index, or the directional light of that number.
LocalLight loadLamp(bool isLocal, uint index) {
    LocalLight lamp;
    if (sceneHasLocalLights && isLocal) {
        lamp = sceneLocalLights[index];
    } else {
        lamp = asLocalLight(sceneDistantLights[index + 1u]);
    }
    return lamp;
}

vec3 unshadowedIrradiance(LocalLight lamp, Surface surface) {
    bool isDirectional = !sceneHasLocalLights || lamp.shape == DIRECTIONAL_SHAPE;
    return lamp.intensity * (isDirectional ? clampedCosine(surface, -lamp.axis) : falloffOf(lamp, surface));
}

struct Visibility {
    vec3 fraction;
    float penumbra; // The least radius that the blockers give it, in scene units. FAR_AWAY if no ray was blocked.
};

// For a lamp that gives the surface some light. A soft shadow takes `softRays` rays, and a hard one takes one.
Visibility traceVisibility(LocalLight lamp, Surface surface, uint stream, uint softRays) {
    float penumbra = FAR_AWAY;
    if (lamp.fixtureRadius == CASTS_NO_SHADOW) {
        return Visibility(vec3(1.0), penumbra);
    }
    float lampRadius = isAreaLight(lamp) ? sqrt(lamp.radius * lamp.halfLength) : lamp.radius;
    lamp.intensity = vec3(1.0);
    uint rays = castsSoftShadow(lamp) ? softRays : 1u;
    vec4 sums = vec4(0.0);
    [[dont_unroll]] for (uint ray = 0u; ray < rays; ++ray) {
        LightSample light = !sceneHasLocalLights || lamp.shape == DIRECTIONAL_SHAPE
                                ? LightSample(-lamp.axis, FAR_AWAY, FAR_AWAY, vec3(1.0), 0.0)
                                : sampleLocalLight(lamp, FOR_DIRECT_LIGHT, surface, squareSample(stream, ray, rays));
        Shadow shadow = traceDirectShadowRay(light, surface);
        Hit blocker = shadow.blocker;
        sums += light.irradiance.x * vec4(shadow.transmittance, 1.0);
        if (isHit(blocker)) {
            penumbra = min(penumbra, lampRadius * blocker.t / max(light.distance - blocker.t, 1e-10));
        }
    }
    return Visibility(mix(sums.rgb / sums.a, vec3(sign(sums.a)), greaterThanEqual(sums.rgb, sums.aaa)), penumbra);
}

#endif
