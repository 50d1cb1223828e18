// The reference path tracer, which the other techniques are measured against. It is unidirectional, with next-event
// estimation, multiple importance sampling (MIS) and Russian roulette. This is a path from its first diffuse bounce on,
// to which every surface is Lambertian. specular_paths.comp has what may come before.
//
// Kajiya 1986, "The Rendering Equation".
// Arvo and Kirk 1990, "Particle Transport and Image Synthesis": Russian roulette.
// Veach 1997, "Robust Monte Carlo Methods for Light Transport Simulation", chapter 9: MIS and the power heuristic.
#ifndef AGLOW_RENDERER_PATHS_GLSL
#define AGLOW_RENDERER_PATHS_GLSL

#include "renderer/tuning.h"
#include "scene/lights/next_event.glsl"

// Estimates the indirect irradiance E on a surface from one path. Indirect light is all light except what comes
// straight from the sun and the lamps, which direct.comp adds:
//
//     E(x) = integral of L(x, w) cos(theta) dw                          over the hemisphere
//     L(x, w) = Le(y) + albedo(y) / pi * (Edirect(y) + E(y))            where the ray from x along w hits y
//
// Directions are sampled with pdf = cos(theta) / pi, so L cos(theta) / pdf = pi L, and one sample gives
//
//     E(x) ~ pi Le(y) + albedo(y) * (Edirect(y) + E(y))
//
// The loop unrolls that recursion. Le, from an emitter or the sky, can be found both by this ray and by next-event
// estimation, so each of the two estimates carries its MIS weight.
//
// `firstSample` in [0, 1)^2 picks the first direction, so that the caller can stratify it over frames. `random` seeds
// all other choices.
vec3 pathIrradiance(Surface surface, vec2 firstSample, uint random) {
    vec3 irradiance = vec3(0.0);
    vec3 throughput = vec3(1.0); // The product of the albedos so far, divided by the survival probabilities.
    for (uint bounce = 0u; bounce < MAX_BOUNCES; ++bounce) {
        // Sample the emitters and the sky: Le cos(theta) / lightPdf * powerHeuristic(lightPdf, pdf).
        irradiance += throughput * nextEventIrradiance(surface, nextRandom(random), random);

        // Sample the cosine lobe: pi Le * powerHeuristic(pdf, lightPdf).
        vec3 direction = cosineDirection(surface.normal, bounce == 0u ? firstSample : nextRandom2(random));
        float pdf = clampedCosine(surface, direction) / PI;
        if (pdf == 0.0) { // The shading normal has tilted the direction below the triangle's plane.
            break;
        }
        PathHit path = tracePath(surface.position, direction, FAR_AWAY, INDIRECT_RAY, unitFloat(hash(~random)));
        Hit hit = path.hit;
        if (!isHit(hit)) {
            irradiance += throughput * PI * path.tint * misWeightedSky(direction, pdf);
            break;
        }
        Surface next = surfaceAt(surface.position, direction, path, 0.0);
        irradiance += throughput * PI * misWeightedEmission(surface, direction, hit, next.emission, pdf);
        surface = next;

        // albedo(y) Edirect(y). Only shadow rays can find the sun and the lamps, so they need no MIS.
        throughput *= surface.albedo;
        irradiance += throughput * sampleBouncedDirectLight(surface, random);

        // Russian roulette: go on with probability p and divide by p, which keeps the expected value. In the first
        // bounces p is 1, unless the throughput is 0.
        float survivalProbability = bounce < BOUNCES_BEFORE_ROULETTE
                                        ? sign(largest(throughput))
                                        : min(ROULETTE_SCALE * largest(throughput), MAX_SURVIVAL_PROBABILITY);
        if (nextRandom(random) >= survivalProbability) {
            break;
        }
        throughput /= survivalProbability;
    }
    return finiteOrBlack(irradiance);
}

#endif
