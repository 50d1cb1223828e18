#version 460
// Updates a probe's guide from the rays that it has just traced.
#include "gpu/pass.glsl"

#include "ddgi/guide.glsl"

THREADS(GROUP, 1);
READS(1, uint jobs[]);
READS(2, Ray rays[]);
READS(3, RayLight lights[]);
READS(4, uint normals[]);
READS(5, Hint mergedHints[]);
WRITES(6, ProbeState states[]);
WRITES(7, uvec2 guides[]);
WRITES(8, Hint hints[]);

shared uint texels[MOST_RAYS_PER_PROBE];
shared float luminances[MOST_RAYS_PER_PROBE];
shared float solidAngles[MOST_RAYS_PER_PROBE];

const float OLDEST_HINT = 8.0; // In updates.

// Deals every 16th ray to a hint. What is no brighter than twice the mean needs no hint.
Hint updatedHint(Hint hint, Site site, uint slot, float mean) {
    uint firstRay = gl_WorkGroupID.x * raysPerProbe;
    uint random = hash(site.probe, frame.number, slot);
    vec4 place = unpackPlace(hint.place);
    float count = min(place.w, OLDEST_HINT);
    float sum = hint.flux * count;
    for (uint ray = slot; ray < raysPerProbe; ray += HINT_COUNT) {
        float weight = float(HINT_COUNT) * solidAngles[ray] * max(luminances[ray] - 2.0 * mean, 0.0);
        sum += weight;
        if (nextRandom(random) * sum < weight) {
            float away = abs(lights[firstRay + ray].distance);
            vec3 direction = unpackDirection(rays[firstRay + ray].direction);
            place.xyz = direction * min(away / site.cascade.unit, FARTHEST_HINT);
            hint.normal = away < SKY_DISTANCE ? normals[firstRay + ray] : packDirection(-direction);
        }
    }
    return Hint(packPlace(place.xyz, count + 1.0), hint.normal, sum / (count + 1.0));
}

void main() {
    uint thread = gl_LocalInvocationIndex;
    uint job = gl_WorkGroupID.x;
    uint probe = jobs[frame.listStarts[LIGHT_JOBS] + job];
    float mean = states[probe].guideMean;
    bool afresh = states[probe].updates == 0u || mean == 0.0;
    float haste = states[probe].unrest >= 1.0 ? 2.0 : 1.0;
    for (uint ray = thread; ray < raysPerProbe; ray += GROUP) {
        texels[ray] = guideTexel(equalAreaUv(unpackDirection(rays[job * raysPerProbe + ray].direction)));
        luminances[ray] = luminance(lights[job * raysPerProbe + ray].radiance);
        solidAngles[ray] = rays[job * raysPerProbe + ray].solidAngle;
    }
    barrier();

    float found = 0.0;
    for (uint ray = 0u; ray < rolled(raysPerProbe); ++ray) {
        found += luminances[ray] * solidAngles[ray] / (4.0 * PI);
    }
    mean = afresh ? found : mix(mean, found, 0.1 * haste);

    // Squares are taken relative to the mean, where they cannot overflow.
    float scale = max(mean, 1e-30);
    vec4 counts = vec4(0.0);
    vec4 squares = vec4(0.0);
    for (uint ray = 0u; ray < rolled(raysPerProbe); ++ray) {
        if (texels[ray] / 4u == thread) {
            vec4 holds = vec4(equal(uvec4(texels[ray] % 4u), uvec4(0u, 1u, 2u, 3u)));
            float relative = min(luminances[ray] / scale, 1e6);
            counts += holds;
            squares += holds * relative * relative;
        }
    }
    vec4 before = afresh ? vec4(1.0) : min(unpackGuide(guides[probe * GROUP + thread]) / scale, 1e6);
    vec4 after = mix(before * before, squares / max(counts, 1.0), haste * min(0.05 * counts, 0.25));
    guides[probe * GROUP + thread] = packGuide(sqrt(after) * mean);

    if (sampling == GUIDED && thread < HINT_COUNT) {
        Hint merged = mergedHints[job * HINT_COUNT + thread];
        hints[probe * HINT_COUNT + thread] = updatedHint(merged, siteOf(probe), thread, mean);
    }
    if (thread == 0u) {
        states[probe].guideMean = mean;
    }
}
