#version 460
// Traces from each sample to the probes of its leaf's corners. It also estimates the sample's ambient occlusion, which
// guides refinement. For a sample that sees no probe, it tells a hidden surface from a crack or the inside of a solid.
#include "gpu/pass.glsl"

#include "prt/bake/baking.glsl"

READS(0, CornerProbes cornerProbes[]);
READS(1, VisibilitySample samples[]);
WRITES(2, VisibilityResult results[]);

// Finds the probes that are in front of the sample and unoccluded.
uint visibleProbesOf(VisibilitySample point, uint index) {
    uint visibleProbes = 0u;
    [[dont_unroll]] for (uint bit = 0u; bit < 8u * PROBES_PER_CORNER;) {
        uint corner = bit / PROBES_PER_CORNER;
        vec4 probe =
            cornerProbes[samples[index].cornerIndices[corner / 4u][corner % 4u]].probes[bit % PROBES_PER_CORNER];
        bool isVisible = probe.w != 0.0 && dot(probe.xyz - point.position, point.normal) >= 0.0 &&
                         isVisibleBetween(point.position, probe.xyz);
        visibleProbes |= isVisible ? 1u << bit : 0u;
        bit = probe.w == 0.0 ? (corner + 1u) * PROBES_PER_CORNER : bit + 1u;
    }
    return visibleProbes;
}

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= bake.count) {
        return;
    }
    VisibilitySample point = samples[index];
    vec3 origin = bake.origin + point.position;
    VisibilityResult result = VisibilityResult(visibleProbesOf(point, index), 0.0, 0u, 0.0, 1.0);

    // Ray 0 follows the normal, and is traced only if no probe is visible. The others are cosine-distributed, or
    // uniform in open air:  occlusion = sum(max(1 - distance / leaf width, 0)) / rayCount.
    bool inOpenAir = point.normal == vec3(0.0);
    uint rayCount = result.visibleProbes == 0u ? AO_RAYS_WITHOUT_PROBE : inOpenAir ? 0u : AO_RAYS;
    uvec3 votes = uvec3(0u);
    vec2 escaped = vec2(0.0); // Counts the rays that are longer than a crack, and than a thin solid, is wide.
    [[dont_unroll]] for (uint i = result.visibleProbes == 0u ? 0u : 1u; i <= rayCount; ++i) {
        vec2 u = i == 0u ? vec2(0.0) : latticePoint(i, rayCount, r2Point(floatBitsToUint(point.position.x), 0u));
        vec3 direction = inOpenAir ? uniformDirection(u) : cosineDirection(point.normal, u);
        Hit hit = traceClosest(origin, direction, result.visibleProbes == 0u ? FAR_AWAY : point.width, BAKE_RAY);
        result.freeHeight = i == 0u ? min(hit.t / point.width, 1.0) : result.freeHeight;
        result.occlusion += max(1.0 - hit.t / point.width, 0.0) / float(rayCount);
        votes += solidTestVotes(origin, direction, hit);
        escaped += step(vec2(CRACK_WIDTH, THIN_SOLID_WIDTH) * point.width, vec2(hit.t));
    }
    if (result.visibleProbes == 0u) {
        result.isInsideSolid = uint(isInsideSolid(votes, rayCount + 1u));
        result.escapeFraction = (result.isInsideSolid != 0u ? escaped.y : escaped.x) / float(rayCount + 1u);
    }
    results[index] = result;
}
