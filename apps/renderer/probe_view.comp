#version 460
// Debug views: draws probes as spheres, or tints surfaces by cascade, by editing the G-buffer's colours.
#include "gpu/pass.glsl"

#include "probes/lookup.glsl"
#include "renderer/view.glsl"
#include "sampling/sphere.glsl"

READS_IMAGE(0, depths);
READS(1, float exposure);
UPDATES_IMAGE(2, rgba16f, albedos);
WRITES_IMAGE(3, radiances);

const float RADIUS = 0.1; // In units of spacing.
const vec3 PALETTE[] = {vec3(0.1, 0.9, 0.1), vec3(0.95, 0.8, 0.05), vec3(0.95, 0.1, 0.1),
                        vec3(0.1, 0.3, 1.0), vec3(0.8, 0.1, 0.9),   vec3(0.1, 0.85, 0.85)};

struct SphereHit {
    float t;
    uint probe;
    vec3 normal;
    vec3 offset;
};

// A probe is shown where its cascade is the finest, and only beside a surface: those in open air would hide the rest.
bool isShown(uint level, uint record, vec3 position, float minSpacing) {
    return (record & (PROBE_RELOCATED | AGLOW_NO_NEARBY_GEOMETRY)) == PROBE_RELOCATED &&
           distance(position, view.eye) > minSpacing && aglowCascadeWeight(level, position) > 0.0 &&
           (level == 0u || aglowCascadeWeight(level - 1u, position) == 0.0);
}

// Walks the ray through the boxes that surround the probes' grid positions.
void intersectProbes(uint level, vec3 start, vec3 direction, inout SphereHit nearest) {
    AglowCascade cascade = aglowGrid.cascades[level];
    vec3 origin = (start - cascade.firstPosition) / cascade.spacing + 0.5;
    vec3 inverse =
        cascade.spacing * mix(vec3(-1.0), vec3(1.0), greaterThan(direction, vec3(0.0))) / max(abs(direction), 1e-9);
    vec3 enter = min(-origin * inverse, (vec3(cascade.size) - origin) * inverse);
    float t = max(max(enter.x, enter.y), max(enter.z, 0.0));
    for (int steps = cascade.size.x + cascade.size.y + cascade.size.z; steps > 0 && t < nearest.t; --steps) {
        ivec3 cell = ivec3(floor(origin + (t + 1e-3 * cascade.minSpacing) / inverse));
        if (any(greaterThanEqual(uvec3(cell), uvec3(cascade.size)))) {
            return;
        }
        uint probe = aglowProbeIndex(cascade, cell);
        vec3 offset = aglowProbeOffset(probe, aglowRecords[probe]);
        vec3 centre = cascade.firstPosition + vec3(cell) * cascade.spacing + offset * cascade.minSpacing;
        float along = dot(centre - start, direction);
        vec3 lateral = (start + along * direction - centre) / (RADIUS * cascade.minSpacing);
        float inside = sqrt(max(1.0 - dot(lateral, lateral), 0.0));
        if (inside > 0.0 && along > 0.0 && along - inside * RADIUS * cascade.minSpacing < nearest.t &&
            isShown(level, aglowRecords[probe], centre, cascade.minSpacing)) {
            nearest = SphereHit(along, probe, lateral - inside * direction, offset);
        }
        vec3 leave = (vec3(cell) + step(0.0, inverse) - origin) * inverse;
        t = min(leave.x, min(leave.y, leave.z));
    }
}

vec3 colorOf(SphereHit sphere) {
    uint record = aglowRecords[sphere.probe];
    switch (view.aov) {
    case AOV_PROBE_STATES:
        return PALETTE[(record & AGLOW_INACTIVE) != 0u ? 2 : (record & PROBE_AWAKE) != 0u ? 0 : 3];
    case AOV_PROBE_TIERS:
        return PALETTE[(record & PROBE_TIER_BITS) >> PROBE_TIER_SHIFT];
    default:
        return sphere.offset == vec3(0.0) ? vec3(0.25) : abs(sphere.offset) / 0.45;
    }
}

vec3 cascadeTint(vec3 position) {
    vec3 tint = vec3(0.0);
    for (uint level = aglowGrid.cascadeCount; level-- > 0u;) {
        tint = mix(tint, PALETTE[aglowGrid.cascades[level].level], aglowCascadeWeight(level, position));
    }
    return tint;
}

void main() {
    if (!isInImage(PIXEL)) {
        return;
    }
    ViewRay ray = pixelRay(PIXEL);
    vec3 start = view.eye + ray.start;
    vec3 direction = ray.direction;
    float depth = texelFetch(depths, PIXEL, 0).r;
    if (view.aov == AOV_CASCADES) {
        vec3 tint = depth > 0.0 ? cascadeTint(start + direction * distanceAt(ray, depth)) : vec3(0.0);
        imageStore(albedos, PIXEL, vec4(tint * (0.2 + 0.8 * imageLoad(albedos, PIXEL).g), 0.0));
        return;
    }

    SphereHit sphere = SphereHit(depth > 0.0 ? distanceAt(ray, depth) : 1e30, ~0u, vec3(0.0), vec3(0.0));
    for (uint level = 0u; level < aglowGrid.cascadeCount; ++level) {
        intersectProbes(level, start, direction, sphere);
    }
    if (sphere.probe != ~0u) {
        // Labels glow at a steady brightness, whatever the scene's.
        vec3 light =
            view.aov == AOV_PROBES
                ? aglowProbeIrradiance(sphere.probe, aglowRecords[sphere.probe], aglowOctahedralPoint(sphere.normal)) /
                      PI
                : colorOf(sphere) * (0.15 - 0.45 * dot(sphere.normal, direction)) / max(exposure, 1e-30);
        imageStore(albedos, PIXEL, vec4(0.0));
        imageStore(radiances, PIXEL, vec4(exposure > 0.0 ? light : vec3(0.0), 0.0));
    }
}
