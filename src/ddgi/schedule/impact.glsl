// Estimates the fraction of a probe's light that a change replaces. impact.cpp makes the regions from the change log.
#ifndef AGLOW_DDGI_SCHEDULE_IMPACT_GLSL
#define AGLOW_DDGI_SCHEDULE_IMPACT_GLSL

#include "base/geometry.glsl"
#include "ddgi/probe_grid.glsl"

// It ignores occlusion, and adds two terms that follow the inverse-square law:
//
//     surfaces:  IMPACT_PER_STERADIAN area / d^2
//     lights:    min(displacement / d, 1) min(E / (pi meanLuminance), 1), where E = intensity / d^2
float impactOn(ProbeCoords probe, float meanLuminance, DirtyRegion region) {
    float distanceSquared = squaredDistanceToBox(probe.gridPosition, region.min, region.max);
    vec3 centre = 0.5 * (region.min + region.max);
    float radius = 0.5 * largest(region.max - region.min);
    // Added to d^2, this keeps both terms finite next to the region.
    float softening = radius * radius + probe.cascade.minSpacing * probe.cascade.minSpacing;

    // An object also matters where its shadow falls: to a probe whose ray toward the sun passes close to it.
    vec3 nearestOnSunRay = probe.gridPosition + frame.toSun * max(dot(centre - probe.gridPosition, frame.toSun), 0.0);
    float toShadowSquared =
        SHADOW_DISTANCE_SCALE * (squaredDistanceToBox(nearestOnSunRay, region.min, region.max) + softening);
    float ofSurfaces = IMPACT_PER_STERADIAN * region.area / (min(distanceSquared, toShadowSquared) + softening);

    float range = region.range + probe.cascade.minSpacing;
    float irradiance = (distanceSquared < range * range ? 1.0 : IMPACT_BEYOND_RANGE) * region.intensity /
                       (distanceSquared + softening);
    float moved = min(region.displacement * inversesqrt(distanceSquared + softening), 1.0);
    return ofSurfaces + (irradiance > 0.0 ? moved * irradiance / max(PI * meanLuminance, irradiance) : 0.0);
}

#endif
