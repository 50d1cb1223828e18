// Estimates indirect irradiance from one cosine ray, whose hit is lit by the cache. The ray's pdf is cos / pi, so
//
//     E = E_next_event + pi w_MIS emission + albedo E_cache
#ifndef AGLOW_CACHE_SHADING_GLSL
#define AGLOW_CACHE_SHADING_GLSL

#include "cache/cells.glsl"
#include "probes/lookup.glsl"
#include "scene/lights/next_event.glsl"

layout(constant_id = SPEC_NEXT_EVENT) const bool usesNextEvent = false; // For emitters, or the sky's image.

// The application's multiplier for each further bounce.
float bounceStrength() {
    return probesAreBaked ? aglowGrid.bake.bounceStrength : 1.0;
}

// The probes' irradiance, where they are fine enough for the space that the ray has crossed. Elsewhere it is 0, which
// errs by no more than the room's own light and is made up within a few bounces. Daylight from beyond the walls could
// be a thousand times as much.
//
// In an open crease a ray is short too. But its `minCellSize` grows with the steps that led to it, from the eye on, so
// only in a tiny space are both small.
vec3 trustedProbeIrradiance(Surface surface, vec3 toViewer, float minCellSize) {
    AglowQuery query = aglowQuery(surface.position, surface.normal, toViewer, false);
    if (probesAreBaked) {
        return aglowLookUp(query).rgb;
    }
    if (aglowGrid.cascadeCount == 0u) {
        return vec3(0.0);
    }
    uint finest = aglowFinestCascade(surface.position);
    float spacing = aglowGrid.cascades[finest].minSpacing;
    bool isTrusted =
        aglowGrid.cascades[finest].level == 0u
            ? max(length(toViewer), minCellSize / CELL_SIZE_PER_DISTANCE) > AGLOW_MIN_RESOLVED_SIZE * spacing
            : length(toViewer) > MIN_SPACINGS_PER_RAY * spacing;
    // In a room's very corner a cell may have missed a wall, and borrow a probe from beyond it. So the first lookup may
    // not borrow. If it finds nothing, the dimmer of two that may is taken: at the hit, and further into the room.
    vec3 light = vec3(0.0);
    bool goesOn = isTrusted;
    [[dont_unroll]] for (uint lookup = 0u; goesOn; ++lookup) {
        query.mayBorrow = lookup != 0u;
        query.position += lookup == 2u ? STEP_FROM_CORNER * spacing * surface.faceNormal : vec3(0.0);
        vec4 found = aglowCascadeIrradiance(aglowGrid.cascades[finest], query);
        light = lookup == 2u ? min(light, found.rgb) : found.rgb;
        goesOn = lookup == 0u ? found.a == 0.0 : lookup == 1u;
    }
    return light;
}

struct Bounce {
    vec3 nextEvent;
    vec3 irradiance; // What the ray itself adds, if its pdf is the cosine's.
    float distance;  // FAR_AWAY for the sky.
    CachePoint hit;  // NO_POINT if the ray met nothing that reflects.
    bool wasCached;  // Whether the hit had a cell.
    bool hitMover;
};

// Adds the light that a bounce's hit reflects: from the cache, or else from the probes and the lights.
void addReflectedLight(inout Bounce bounce, Surface hit, vec3 direction, float minCellSize, inout uint random) {
    bounce.hit = cachePointAt(hit, direction, bounce.distance, minCellSize);
    WeightedLight cached = cachedIrradiance(bounce.hit);
    bounce.wasCached = cached.weight > 0.0;
    if (!bounce.wasCached) {
        cached.light = bounceStrength() * trustedProbeIrradiance(hit, -direction * bounce.distance, minCellSize) +
                       sampleBouncedDirectLight(hit, random);
    }
    bounce.irradiance += hit.albedo * cached.light;
}

// `u` picks the light for next-event estimation. A hit within `selfHitHeight` of the surface, on a facet that faces the
// same way, counts as the surface itself.
Bounce sampleBounce(Surface surface, vec3 direction, float u, float minCellSize, float selfHitHeight,
                    inout uint random) {
    Bounce bounce = Bounce(usesNextEvent ? nextEventIrradiance(surface, u, random) : vec3(0.0), vec3(0.0), 0.0,
                           NO_POINT, true, false);
    float pdf = clampedCosine(surface, direction) / PI;
    if (pdf != 0.0) {
        PathHit path = tracePath(surface.position, direction, FAR_AWAY, INDIRECT_RAY, unitFloat(hash(~random)));
        Hit hit = path.hit;
        bounce.distance = hit.t;
        if (!isHit(hit)) {
            bounce.irradiance =
                PI * path.tint * (usesNextEvent ? misWeightedSky(direction, pdf) : smoothSkyRadiance(direction));
        } else {
            bounce.hitMover = isMover(hit);
            Surface other = surfaceAt(surface.position, direction, path, BOUNCE_CONE_SPREAD);
            bool isSelfHit = hit.t * abs(dot(direction, other.faceNormal)) < selfHitHeight &&
                             dot(other.faceNormal, surface.normal) > SELF_HIT_COSINE;
            if (!isSelfHit) {
                bounce.irradiance =
                    PI * (usesNextEvent ? misWeightedEmission(surface, direction, hit, other.emission, pdf)
                                        : other.emission);
            }
            if (!isSelfHit && other.albedo != vec3(0.0)) {
                addReflectedLight(bounce, other, direction, minCellSize, random);
            }
        }
    }
    return bounce;
}

#endif
