// The radiance along a reflected ray. Its hit is shaded from its material, as a pixel is:
//
//     L = emission + direct light + (diffuse + specular albedo) E / pi
//
// E is the indirect irradiance there. On a mirror the ray goes on instead, in place of the specular part of the last
// term. A transparent surface is shaded alike, and passed. Define `vec3 indirectIrradianceAt(Surface surface, vec3
// toViewer)` first.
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

// A ray on its way.
struct Segment {
    Surface from;
    ReflectedRay ray;
    vec3 throughput; // 0 for no segment.
    float lastLayer; // The distance to the last transparent surface that it crossed.
    uint bounce;
};

struct Reflection {
    vec3 radiance;
    float distance; // To where the first ray ends, or FAR_AWAY.
    bool sawMover;
};

// `albedo` is what reflects the indirect irradiance.
vec3 shadeHit(Segment segment, Hit hit, SeenSurface seen, Lobe lobe, vec3 albedo, const bool isSharp,
              inout uint random) {
    ReflectedRay ray = segment.ray;
    vec3 radiance = seen.finish.emission;
    if (ray.pdf > 0.0) { // Next-event estimation has found the rest of the emitted light.
        radiance += misWeightedEmission(segment.from, ray.direction, hit, seen.emitted, ray.pdf) - seen.emitted;
    }
    if (albedo != vec3(0.0)) {
        radiance += albedo / PI * indirectIrradianceAt(seen.surface, -ray.direction * hit.t);
    }
    seen.surface.normal = seen.finish.normal;
    lobe.alpha = max(lobe.alpha, max(SEEN_ALPHA_PER_SPREAD * ray.spread, isSharp ? 0.0 : MIN_SEEN_ALPHA));
    DirectRadiance direct =
        sampleDirectRadiance(seen.surface, lobe, seen.finish.reflectance, isSharp ? THOROUGH : ROUGH_ESTIMATE, random);
    return max(radiance, 0.0) + direct.diffuse + direct.specular;
}

// `isSharp` says that no denoiser follows. A hit then gets all of its shadow rays and its highlights as they are, and
// the first pane of glass a reflection of its own, which is traced once the ray through it has ended.
Reflection traceReflection(Surface from, ReflectedRay first, const bool isSharp, inout uint random) {
    Reflection reflection = Reflection(vec3(0.0), 0.0, false);
    Segment segment = Segment(from, first, vec3(1.0), 0.0, 1u);
    Segment offGlass = Segment(from, first, vec3(0.0), 0.0, 0u);
    [[dont_unroll]] for (uint hits = 0u; segment.throughput != vec3(0.0) && hits < MAX_LAYERS; ++hits) {
        ReflectedRay ray = segment.ray;
        Hit hit = traceLayer(segment.from.position, ray.direction, FAR_AWAY, INDIRECT_RAY, false, segment.lastLayer);
        reflection.distance = segment.bounce == 1u ? hit.t : reflection.distance;
        reflection.sawMover = reflection.sawMover || isMover(hit);
        if (!isHit(hit)) {
            reflection.radiance += segment.throughput * (ray.pdf > 0.0 ? misWeightedSky(ray.direction, ray.pdf)
                                                                       : skyRadiance(ray.direction));
            segment.throughput = vec3(0.0);
        } else {
            float width = ray.width + ray.spread * hit.t;
            SeenSurface seen = seenSurfaceAt(segment.from.position, ray.direction, hit, width);
            Lobe lobe = lobeOf(seen.finish.normal, -ray.direction, seen.finish.roughness);
            vec3 diffuse = seen.finish.reflectance.diffuse;
            vec3 specular = specularAlbedo(seen.finish.reflectance);
            bool isLayer = sceneHasTransparency && seen.transmittance != vec3(0.0);
            bool isFollowed = segment.bounce < maxBounces && seen.finish.roughness < MAX_FOLLOWED_ROUGHNESS &&
                              luminance(specular) > luminance(diffuse) &&
                              (!isLayer || (isSharp && offGlass.bounce == 0u));
            reflection.radiance +=
                segment.throughput *
                shadeHit(segment, hit, seen, lobe, isFollowed ? diffuse : diffuse + specular, isSharp, random);

            ReflectedRay onward = ReflectedRay(sampleLobe(lobe, nextRandom2(random)), 0.0, width,
                                               ray.spread + CONE_SPREAD_PER_ALPHA * lobe.alpha);
            Segment reflected = Segment(seen.surface, onward, isFollowed ? segment.throughput * specular : vec3(0.0),
                                        0.0, segment.bounce + 1u);
            if (isLayer) {
                offGlass = isFollowed ? reflected : offGlass;
                segment.throughput *= seen.transmittance;
                segment.lastLayer = hit.t;
            } else {
                segment = reflected;
            }
        }
        if (sceneHasTransparency && isSharp && segment.throughput == vec3(0.0)) {
            segment = offGlass;
            offGlass.throughput = vec3(0.0);
        }
    }
    reflection.radiance = finiteOrBlack(reflection.radiance);
    return reflection;
}

#endif
