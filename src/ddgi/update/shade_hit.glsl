// The radiance that comes back from a ray's hit:
//
//     L = emission + albedo / pi (E_direct + E_probes)
//
// E_direct is a next-event estimate. E_probes is the probes' own irradiance so far, so each update adds one bounce.
// With a surface cache, a hit that finds its cell there takes the sum of the two from it.
#ifndef AGLOW_DDGI_UPDATE_SHADE_HIT_GLSL
#define AGLOW_DDGI_UPDATE_SHADE_HIT_GLSL

#define CACHE_BINDING 6

#include "cache/seeds.glsl"
#include "ddgi/update/hits.glsl"
#include "scene/lights/next_event.glsl"

READS(1, RayBundle bundles[]);
WRITES(2, Ray rays[]);
WRITES(3, RayResult results[]);
WRITES(4, uint normals[]);
WRITES(5, uint unlitAlbedos[]); // For close_bounces.comp.

layout(constant_id = SPEC_READS_CACHE) const bool readsCache = false;

// Every so many rays also offer their hit to a path, so that the cache learns what the probes see.
WeightedLight readCache(uint ray, uint rayCount, Surface surface, vec3 direction, float rayLength) {
    CachePoint point =
        cachePointAt(surface, direction, rayLength, MIN_CACHE_CELL_SIZE * aglowGrid.cascades[0].minSpacing);
    uint stride = (rayCount + cache.pathCount - 1u) / cache.pathCount;
    if ((ray + frame.number) % stride == 0u) {
        cacheSeeds[ray / stride] = keptPoint(point);
    }
    return cachedIrradiance(point);
}

RayResult shadeHit(uint ray, uint rayCount, PathHit path) {
    Hit hit = path.hit;
    RayBundle bundle = bundles[ray / raysPerProbe];
    vec3 direction = unpackDirection(rays[ray].direction);
    Surface surface = surfaceAt(bundle.origin, direction, path, RAY_CONE_SPREAD);
    if (sampling == GUIDED || sampling == RESTIR) {
        normals[ray] = packDirection(surface.faceNormal);
    }
    if (readsCache && surface.albedo != vec3(0.0)) {
        WeightedLight cached = readCache(ray, rayCount, surface, direction, hit.t);
        if (cached.weight > 0.0) {
            return RayResult(finiteOrBlack(surface.emission + surface.albedo / PI * cached.light), hit.t);
        }
    }
    vec4 indirect = aglowLookUp(aglowQuery(surface.position, surface.normal, -direction * hit.t, isFar(hit)));
    vec3 radiance = surface.emission + surface.albedo / PI * indirect.rgb;
    if (getsDirectLight(hit, bundle, ray) && surface.albedo != vec3(0.0)) {
        uint random = raySeed(bundle, ray);
        radiance += surface.albedo / (isFar(hit) ? PI * FAR_DIRECT_LIGHT_PROBABILITY : PI) *
                    sampleBouncedDirectLight(surface, random);
    }
    if (indirect.a <= 0.0) {
        unlitAlbedos[ray] = packUnorm4x8(vec4(surface.albedo, 0.0));
    }
    return RayResult(finiteOrBlack(radiance), indirect.a > 0.0 ? hit.t : -hit.t);
}

#endif
