// Irradiance from DDGI probes. Part of irradiance.glsl, and no interface of its own.
//
// Within a cascade, the eight probes around a point are interpolated as in Majercik et al. 2019:
//
//     E = (sum(w_i sqrt(E_i(n))) / sum(w_i))^2
//     w_i = trilinear x wrap shading x fade behind the tangent plane x Chebyshev visibility^3 x confidence
//
// The square roots are there because light falls off in convex curves, which a straight line overshoots. Unlike in the
// paper, the point's cell first says which of the eight probes it can see at all. Inactive probes, and those that it
// only possibly sees, get a further small factor.
#ifndef AGLOW_LIVE_LOOKUP_GLSL
#define AGLOW_LIVE_LOOKUP_GLSL

#include "cell_lookup.glsl"
#include "leaf_weights.glsl"
#include "outside_lookup.glsl"

// The lookup's tuned numbers. Lengths are in probe spacings.
// How far a point steps toward its viewer. Further leaves more of the detail that is finer than the probes, and shifts
// the light as the camera moves.
const float AGLOW_VIEW_BIAS = 0.15;
const float AGLOW_MAX_VIEW_BIAS_FRACTION = 0.5; // Of the way to the viewer, which the point must never pass.
// How far the Chebyshev test lifts a point off its surface. Less makes surfaces shadow themselves, and more leaks.
const float AGLOW_CHEBYSHEV_BIAS = 0.2;
const float AGLOW_TANGENT_FADE = 0.1; // A probe fades out within this of the point's tangent plane. Less shows seams.
// The weights of probes that are doubtful. Higher values leak or darken, and 0 leaves black where no other probe is
// seen.
const float AGLOW_POSSIBLE_CORNER_WEIGHT = 0.02;
const float AGLOW_INACTIVE_WEIGHT = 0.01;
const float AGLOW_MIN_WEIGHT_BEHIND_SHELL = 1e-3;
// Coarser cascades are read until this much of the light is covered. Less saves a cascade, and shows its border.
const float AGLOW_MIN_COVERAGE = 0.995;
const float AGLOW_MIN_COARSE_COVERAGE = 0.25;
// The smallest space that probes resolve: the diagonal of a cube that is a fifth of a spacing wide. A smaller one gets
// no pocket, or one that may cover only a part of it.
const float AGLOW_MIN_RESOLVED_SIZE = 0.35;

// A probe's weight, apart from the trilinear one.
float aglowProbeWeight(AglowCascade cascade, uint probe, uint record, vec3 toProbe, AglowQuery query) {
    float weight = aglowWrappedWeight(toProbe, query.normal);
    if (aglowGrid.hasCells != 0u && (record & AGLOW_NO_NEARBY_GEOMETRY) == 0u) {
        // A probe behind the point's own surface sees the wrong side of it.
        weight *= max(
            smoothstep(-AGLOW_TANGENT_FADE, AGLOW_TANGENT_FADE, dot(toProbe, query.normal) / cascade.minSpacing), 1e-4);
    }
    if (!query.isCoarse) {
        float visibility = aglowChebyshevVisibility(
            probe, (query.normal * (AGLOW_CHEBYSHEV_BIAS * cascade.minSpacing) - toProbe) / cascade.maxDistance);
        weight *= max(visibility * visibility * visibility, 1e-6);
    }
    return (record & AGLOW_INACTIVE) != 0u ? AGLOW_INACTIVE_WEIGHT * weight : weight;
}

// A level is often a shell of single-sided faces with daylight around it. In a crease, a region may hold probes from
// both sides of that shell. Those that see its back faces and the sky then lose their weight as far as they are the
// brighter ones, by the fourth power of the ratio. Both arguments are weighted sums of square roots, with their weights
// in alpha.
float aglowWeightBehindShell(vec4 inFront, vec4 behind) {
    float weight = 1.0;
    if (inFront.a != 0.0 && behind.a != 0.0) {
        float rootInFront = (inFront.r + inFront.g + inFront.b) / inFront.a;
        float rootBehind = (behind.r + behind.g + behind.b) / behind.a;
        weight =
            rootInFront < rootBehind ? max(pow(rootInFront / rootBehind, 8.0), AGLOW_MIN_WEIGHT_BEHIND_SHELL) : 1.0;
    }
    return weight;
}

// Interpolates the probes that a region's entry lists, of which there must be one. `inCells` is the point.
vec4 aglowInterpolateCell(AglowCascade cascade, ivec3 cell, vec3 inCells, uint entry, AglowQuery query,
                          vec2 octahedralNormal) {
    vec3 inCell = inCells - vec3(cell);
    if ((entry & 0xFFu) == 0u) { // The fallback probe is read as corner 0 of its own cell.
        cell = clamp(cell + aglowAroundCell(entry >> 8u), ivec3(0, 0, 0), cascade.size - 1);
        entry = 1u;
    }

    vec4 sum = AGLOW_ZERO4;
    vec4 behind = AGLOW_ZERO4; // The probes behind a shell are summed apart.
    float weightSum = 0.0;
    float sureWeight = 0.0;
    // The set bits, from the lowest: first the corners that are surely visible, and then the possible ones. The mask
    // removes the possible corners that are also sure.
    for (uint corners = entry & ~(entry << 8u); corners != 0u; corners &= corners - 1u) {
        uint which = uint(findLSB(corners));
        ivec3 corner = aglowCorner(which & 7u);
        uint probe = aglowProbeIndex(cascade, cell + corner);
        uint record = aglowRecords[probe];
        vec3 toProbe =
            (vec3(cell + corner) - inCells) * cascade.spacing + aglowProbeOffset(probe, record) * cascade.minSpacing;
        vec3 trilinear = max(1.0 - abs(inCell - vec3(corner)), 1e-3);
        float weight = trilinear.x * trilinear.y * trilinear.z;
        // A possible corner matters only if the sure ones turn out to be hidden.
        sureWeight += which < 8u ? weight : 0.0;
        weight *= (which < 8u ? 1.0 : AGLOW_POSSIBLE_CORNER_WEIGHT * sureWeight) *
                  aglowProbeWeight(cascade, probe, record, toProbe, query);
        weightSum += weight;
        vec4 light = weight * aglowProbeConfidence(record) *
                     vec4(sqrt(aglowProbeLight(probe, record, query, octahedralNormal)), 1.0);
        bool isBehind = (record & AGLOW_BEHIND_SHELL) != 0u;
        behind += isBehind ? light : AGLOW_ZERO4;
        sum += isBehind ? AGLOW_ZERO4 : light;
    }
    float confidence = (sum.a + behind.a) / weightSum;
    sum += aglowWeightBehindShell(sum, behind) * behind;
    vec3 root = sum.rgb / max(sum.a, 1e-37);
    return vec4(root * root, confidence);
}

// One cascade's irradiance, and in alpha its probes' confidence, which rises from 0 to 1 over their first updates.
vec4 aglowCascadeIrradiance(AglowCascade cascade, AglowQuery query) {
    // The viewer sees the point, so a step toward it cannot cross a wall.
    float viewBias =
        min(AGLOW_MAX_VIEW_BIAS_FRACTION, AGLOW_VIEW_BIAS * aglowGrid.cascades[0].minSpacing *
                                              inversesqrt(max(dot(query.toViewer, query.toViewer), 1e-30)));
    vec3 inCells = (query.position + query.toViewer * viewBias - cascade.firstPosition) / cascade.spacing;
    inCells = clamp(inCells, AGLOW_ZERO3, vec3(cascade.size - 1));
    ivec3 cell = min(ivec3(inCells), cascade.size - 2);

    bool isReady = true;
    uint pocket = AGLOW_NO_POCKET;
    uint entry = 0xFFu; // As in AglowCell::regions. An uncut cell sees all of its corners.
    if (aglowGrid.hasCells != 0u) {
        uint index = aglowProbeIndex(cascade, cell);
        uint record = aglowRecords[index];
        isReady = (record & AGLOW_CELL_READY) != 0u;
        if (isReady && (record & AGLOW_CELL_CUT) != 0u) {
            vec3 fromCentre = inCells - vec3(cell) - 0.5;
            float rounding = aglowRoundingDepth(query.position, cascade.minSpacing);
            if ((record & AGLOW_CELL_HAS_POCKET) != 0u) {
                pocket = aglowPocketAt(index, fromCentre, query, rounding);
            }
            entry = aglowRegionEntry(index, fromCentre, query, rounding);
        }
    }

    vec2 octahedralNormal = aglowOctahedralPoint(query.facing);
    vec4 light = AGLOW_ZERO4;
    if (pocket != AGLOW_NO_POCKET) {
        // A coarser cascade knows nothing of the pocket, so its probe has full confidence from the start.
        light = vec4(aglowProbeLight(pocket, aglowRecords[pocket], query, octahedralNormal), 1.0);
    } else if (entry == 0u) {
        light.a = 1.0; // A closed space that holds no probe.
    } else if (isReady && (query.mayBorrow || (entry & 0xFFu) != 0u)) {
        light = aglowInterpolateCell(cascade, cell, inCells, entry, query, octahedralNormal);
    }
    return light;
}

// 1 inside a cascade, falling to 0 at its border. The last one has no border.
float aglowCascadeWeight(uint index, vec3 position) {
    AglowCascade cascade = aglowGrid.cascades[index];
    vec3 inCells = (position - cascade.firstPosition) / cascade.spacing;
    vec3 inside = min(inCells - cascade.fadeMin, cascade.fadeMax - inCells);
    float weight = clamp(min(inside.x, min(inside.y, inside.z)) / AGLOW_FADE_CELLS, 0.0, 1.0);
    return index + 1u == aglowGrid.cascadeCount ? 1.0 : weight;
}

// The index of the finest cascade that holds a point. There must be a cascade.
uint aglowFinestCascade(vec3 position) {
    uint index = 0u;
    while (aglowCascadeWeight(index, position) == 0.0) {
        ++index;
    }
    return index;
}

// Composites the cascades from the finest to the coarsest, like layers from front to back.
vec4 aglowCompositeCascades(AglowQuery query) {
    vec4 sum = AGLOW_ZERO4;
    float minCoverage = query.isCoarse ? AGLOW_MIN_COARSE_COVERAGE : AGLOW_MIN_COVERAGE;
    for (uint index = 0u; index < aglowGrid.cascadeCount && sum.a < minCoverage; ++index) {
        // Skipping has a loop of its own, so that threads in different cascades do not diverge in the costly part.
        float weight = aglowCascadeWeight(index, query.position);
        while (weight == 0.0) {
            weight = aglowCascadeWeight(++index, query.position);
        }
        vec4 irradiance = aglowCascadeIrradiance(aglowGrid.cascades[index], query);
        sum += (1.0 - sum.a) * weight * irradiance.a * vec4(irradiance.rgb, 1.0);
    }
    return sum.a > 0.0 ? vec4(sum.rgb / sum.a, sum.a) : AGLOW_ZERO4;
}

vec4 aglowLookUpLive(AglowQuery query) {
    float sceneShare = 1.0;
    if (aglowIsOutside(query.position)) {
        sceneShare = aglowMoveToBorder(query);
    }
    vec4 light = aglowCompositeCascades(query);
    if (sceneShare < 1.0) {
        light.rgb = aglowFadeToSky(light.rgb, sceneShare, query);
    }
    return light;
}

#endif
