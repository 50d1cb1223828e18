#version 460
// Draws the debug views that colour surfaces, and the background of those that draw probes or surfels.
#include "gpu/pass.glsl"

#include "prt/relight/view.glsl"

THREADS(8, 8);

const vec3 LAYER_COLORS[] = {vec3(0.8, 0.1, 0.9), vec3(0.95, 0.1, 0.1),  vec3(0.95, 0.8, 0.05),
                             vec3(0.1, 0.9, 0.1), vec3(0.1, 0.85, 0.85), vec3(0.1, 0.3, 1.0)};

vec3 leafColor(AglowLeafPoint location, Pixel pixel, vec3 normal) {
    vec3 toFaces = min(location.point, 1.0 - location.point) * aglowGrid.bake.voxel * float(1u << location.layer);
    bool onOutline = any(lessThan(toFaces, 0.8 * pixel.footprint * (1.0 - normal * normal)));
    return LAYER_COLORS[location.layer % 6u] * (onOutline ? 0.1 : 1.0);
}

vec3 contributorColor(AglowLeafPoint location, AglowQuery query) {
    AglowCornerWeights weights = aglowCornerWeights(location.point, location.cell, location.hanging);
    vec4 sum = vec4(0.0);
    for (uint candidates = aglowCandidatesOf(location); candidates != 0u; candidates &= candidates - 1u) {
        uint candidate = uint(findLSB(candidates));
        uint slot = aglowSlotOf(aglowProbeOf(location, candidate));
        if (slot != AGLOW_ABSENT) {
            vec3 color = unpackUnorm4x8(hash(aglowProbeOf(location, candidate))).rgb;
            float weight = aglowInterpolationWeight(location, weights, candidate) * aglowStaticVisibility(slot, query);
            sum += aglowBakedContribution(slot, weight, query).a * vec4(color * color * color, 1.0);
        }
    }
    return sum.rgb / max(sum.a, 1e-30);
}

vec3 colorOf(Pixel pixel) {
    vec3 normal = shadingNormalOf(pixel);
    AglowQuery query = aglowQuery(screen.eye + pixel.offset, normal, viewerOf(pixel) - pixel.offset, false);
    switch (view.view) {
    case VIEW_LEAVES:
        return leafColor(aglowLeafPointOf(query, true), pixel, normal) * shading(normal);
    case VIEW_CONTRIBUTORS:
        return contributorColor(aglowLeafPointOf(query, true), query) * shading(normal);
    case VIEW_PROBE_OFFSETS:
        return vec3(0.1 * shading(normal));
    default:
        return (view.view == VIEW_PROBES ? 0.25 : 0.02) / PI * screen.exposure * aglowLookUp(query).rgb;
    }
}

void main() {
    ivec2 coord = ivec2(gl_GlobalInvocationID.xy);
    if (isOnScreen(coord)) {
        Pixel pixel = pixelAt(coord);
        nearest[pixelIndex(coord)] = ~0u;
        imageStore(outputImage, inImage(coord), vec4(isSky(pixel) ? vec3(0.0) : colorOf(pixel), 1.0));
    }
}
