// The path tracer: the truth that the other techniques are held against.
#ifndef AGLOW_RENDERER_PATHS_GLSL
#define AGLOW_RENDERER_PATHS_GLSL

#include "scene/emitters.glsl"
#include "scene/lights.glsl"
#include "scene/sky.glsl"

const uint SURE_BOUNCES = 3; // Roulette decides the rest.
const uint MOST_BOUNCES = 128;

// Veach's power heuristic.
float shareOf(float density, float otherDensity) {
    float ratio = otherDensity / density;
    return 1.0 / (1.0 + ratio * ratio);
}

// Irradiance from one aimed ray each at an emitter and at the sky's image.
vec3 aimedLight(Surface surface, inout uint random) {
    vec3 irradiance = vec3(0.0);
    [[dont_unroll]] for (uint atSky = scene.emitterCount != 0u ? 0u : 1u; atSky < (skyHasImage() ? 2u : 1u); ++atSky) {
        float u = nextRandom(random);
        vec2 within = nextRandom2(random);
        vec3 direction;
        vec3 radiance;
        float away = FAR_AWAY;
        float density;
        if (atSky != 0u) {
            direction = sampleSkyImage(u, within);
            radiance = skyRadiance(direction);
            density = skyImageDensity(direction);
        } else {
            Surface emitter = sampleEmitter(surface.position, u, within);
            away = distance(emitter.position, surface.position);
            direction = safeNormalize(emitter.position - surface.position, -surface.normal);
            radiance = emitter.emission;
            density = emitterDensity(emitter, direction, away);
        }
        float cosine = facing(surface, direction);
        if (cosine * density > 0.0 && radiance != vec3(0.0) &&
            !traceAny(surface.position, direction, 0.9999 * away, INDIRECT_RAY)) {
            irradiance += radiance * (cosine / density * shareOf(density, cosine / PI));
        }
    }
    return irradiance;
}

// One path's estimate of the indirect irradiance on a surface. `first` aims its first bounce.
vec3 pathIrradiance(Surface surface, vec2 first, uint random) {
    vec3 irradiance = vec3(0.0);
    vec3 throughput = vec3(1.0); // From irradiance at the path's end to irradiance at its start.
    for (uint bounce = 0u; bounce < MOST_BOUNCES; ++bounce) {
        irradiance += throughput * aimedLight(surface, random);

        vec3 direction = cosineDirection(surface.normal, bounce == 0u ? first : nextRandom2(random));
        float density = facing(surface, direction) / PI;
        if (density == 0.0) {
            break;
        }
        Hit hit = traceClosest(surface.position, direction, FAR_AWAY, INDIRECT_RAY);
        if (!isHit(hit)) {
            float share = skyHasImage() ? shareOf(density, skyImageDensity(direction)) : 1.0;
            irradiance += throughput * PI * skyRadiance(direction) * share;
            break;
        }
        surface = surfaceAt(surface.position, direction, hit, 0.0);
        if (surface.emission != vec3(0.0)) {
            irradiance +=
                throughput * PI * surface.emission * shareOf(density, emitterDensity(surface, direction, hit.t));
        }
        throughput *= surface.albedo;
        irradiance += throughput * directLightToBounce(surface, random);

        float survival = bounce < SURE_BOUNCES ? sign(largest(throughput)) : min(2.0 * largest(throughput), 0.97);
        if (nextRandom(random) >= survival) {
            break;
        }
        throughput /= survival;
    }
    return finiteOrBlack(irradiance);
}

#endif
