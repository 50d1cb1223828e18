// Some of a guided probe's rays come from the light sampler, since a guide may take long to find a sun in the sky's
// image or a small emitter. MIS with the balance heuristic weighs all rays alike, by the density of all strategies:
//
//     1 / solidAngle = the density of the probe's own rays + n_sky skyPdf + n_emitters emitterPdf
//
// generate.comp adds the sky's term. The emitters' depends on what a ray hits, so trace.comp adds that.
#ifndef AGLOW_DDGI_UPDATE_LIGHT_RAYS_GLSL
#define AGLOW_DDGI_UPDATE_LIGHT_RAYS_GLSL

#include "ddgi/probe_grid.glsl"
#include "scene/lights/light_sampler.glsl"

layout(constant_id = SPEC_SAMPLES_LIGHTS) const bool samplesLights = false;

// How many of each kind. They are a probe's last rays, in this order.
struct LightRays {
    uint sky;
    uint emitters;
};

// `meanLuminance` is that of the probe's light so far.
LightRays planLightRays(vec3 origin, float meanLuminance) {
    LightRays rays = LightRays(0u, 0u);
    if (samplesLights && skyHasImage()) {
        rays.sky = raysPerProbe / LIGHT_RAY_DIVISOR;
    }
    if (samplesLights && hasEmitters()) {
        float fluence = totalImportance(scene.emitterRoot, FOR_BOUNCE, pointInFreeSpace(origin));
        rays.emitters =
            fluence > MIN_EMITTER_FRACTION * 4.0 * PI * meanLuminance ? raysPerProbe / LIGHT_RAY_DIVISOR : 0u;
    }
    return rays;
}

// A ray toward the sky has no target.
EmitterRay sampleLightRay(LightRays rays, uint ray, vec3 origin, uint seed) {
    uint random = hash(seed, ray);
    bool isForSky = ray < rays.sky;
    float u = (float(isForSky ? ray : ray - rays.sky) + unitFloat(hash(seed, 2u))) /
              float(isForSky ? rays.sky : rays.emitters);
    u = min(u, ONE_MINUS_EPSILON);
    vec2 onLight = r2Point(ray, seed);
    return isForSky ? EmitterRay(sampleSkyImage(u, onLight).direction, NO_LIGHT_INDEX)
                    : sampleEmitterRay(origin, u, onLight, random);
}

// A ray's solid angle, if `count` more rays have `pdf` in its direction.
float withMoreRays(float solidAngle, uint count, float pdf) {
    return solidAngle / (1.0 + solidAngle * float(count) * pdf);
}

float solidAngleAfterHit(RayBundle bundle, uint ray, Ray traced, uint target, Hit hit) {
    bool isEmitterRay = ray % raysPerProbe >= raysPerProbe - bundle.emitterRays;
    float pdf = isHit(hit) ? emitterPdf(pointInFreeSpace(bundle.origin), unpackDirection(traced.direction), hit) : 0.0;
    return isEmitterRay && !hasReached(target, hit) ? 0.0 : withMoreRays(traced.solidAngle, bundle.emitterRays, pdf);
}

#endif
