// The radiance along a reflected ray. Its hit is shaded from its material, as a pixel is:
//
//     L = emission + direct light + (diffuse + specular albedo) E / pi
//
// E is the indirect irradiance there. On a mirror the ray goes on instead, in place of the specular part of the last
// term. Define `vec3 indirectIrradianceAt(Surface surface, vec3 toViewer)` first.
#ifndef AGLOW_REFLECTIONS_SHADING_GLSL
#define AGLOW_REFLECTIONS_SHADING_GLSL

#include "reflections/records.h"
#include "scene/lights/direct_radiance.glsl"
#include "scene/lights/next_event.glsl"
#include "scene/materials/finish.glsl"

layout(constant_id = SPEC_BOUNCES) const uint maxBounces = 1u;

struct ReflectedRay {
    vec3 direction;
    float pdf;    // For MIS with next-event estimation, or 0 without that.
    float width;  // Of its cone, at its origin.
    float spread; // What that grows by for each unit of distance.
};

struct Reflection {
    vec3 radiance;
    float distance; // To the first hit, or FAR_AWAY.
    bool sawMover;
};

// `isSharp` says that no denoiser follows, so the hit gets all of its shadow rays and its highlights as they are.
Reflection traceReflection(Surface from, ReflectedRay ray, const bool isSharp, inout uint random) {
    Reflection reflection = Reflection(vec3(0.0), 0.0, false);
    vec3 throughput = vec3(1.0);
    [[dont_unroll]] for (uint bounce = 1u; throughput != vec3(0.0); ++bounce) {
        PathHit path = tracePath(from.position, ray.direction, FAR_AWAY, INDIRECT_RAY, nextRandom(random));
        reflection.distance = bounce == 1u ? path.hit.t : reflection.distance;
        throughput *= path.tint;
        if (!isHit(path.hit)) {
            reflection.radiance +=
                throughput * (ray.pdf > 0.0 ? misWeightedSky(ray.direction, ray.pdf) : skyRadiance(ray.direction));
            break;
        }
        reflection.sawMover = reflection.sawMover || isMover(path.hit);
        ray.width += ray.spread * path.hit.t;
        SurfaceInteraction interaction = interactionAt(from.position, ray.direction, path.hit);
        Surface surface = surfaceOf(interaction, ray.direction, ray.width);
        Finish finish = finishOf(interaction, surface, -ray.direction, ray.width);
        weigh(finish, throughput);
        reflection.radiance += finish.emission;
        if (ray.pdf > 0.0) { // Next-event estimation has found the rest of the emission.
            vec3 weighted = misWeightedEmission(from, ray.direction, path.hit, surface.emission, ray.pdf);
            reflection.radiance -= throughput * (surface.emission - weighted);
        }

        vec3 specular = specularAlbedo(finish.reflectance);
        bool goesOn = bounce < maxBounces && finish.roughness < MAX_FOLLOWED_ROUGHNESS &&
                      luminance(specular) > luminance(finish.reflectance.diffuse);
        vec3 albedo = finish.reflectance.diffuse + (goesOn ? vec3(0.0) : specular);
        if (albedo != vec3(0.0)) {
            reflection.radiance += albedo / PI * indirectIrradianceAt(surface, -ray.direction * path.hit.t);
        }

        surface.normal = finish.normal;
        Lobe lobe = lobeOf(finish.normal, -ray.direction, finish.roughness);
        Lobe seenLobe = lobe;
        seenLobe.alpha = max(lobe.alpha, isSharp ? 4.0 * ray.spread : MIN_SEEN_ROUGHNESS * MIN_SEEN_ROUGHNESS);
        DirectRadiance direct = sampleDirectRadiance(surface, seenLobe, finish.reflectance, isSharp, random);
        reflection.radiance += direct.diffuse + direct.specular;

        throughput = goesOn ? specular : vec3(0.0);
        from = surface;
        ray = ReflectedRay(sampleLobe(lobe, nextRandom2(random)), 0.0, ray.width,
                           ray.spread + CONE_SPREAD_PER_ALPHA * lobe.alpha);
    }
    reflection.radiance = finiteOrBlack(max(reflection.radiance, 0.0));
    return reflection;
}

#endif
