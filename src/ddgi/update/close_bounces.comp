#version 460
// Estimates the bounces at hits whose probes have no light yet, with a group for each probe. Reading black there would
// leave a new room dark until its bounces had arrived, one in each update.
//
// It assumes that such a hit is lit as the probe is, by the mean radiance M. With a_i the hit's albedo, or 0 for a ray
// that has its bounces or that missed, the ray then brings L_i + a_i M. Taking the mean closes the geometric series:
//
//     M = mean(L_i + a_i M) = mean(L_i) / (1 - mean(a_i))
//
// That is exact in a furnace, and elsewhere a first guess that later updates replace. It uses only the probe's own
// rays, so it carries no light through a wall.
#include "gpu/pass.glsl"

#include "ddgi/probe_grid.glsl"

THREADS(GROUP_SIZE, 1);
READS(1, Ray rays[]);
READS(2, uint unlitAlbedos[]);
WRITES(3, RayResult results[]);

shared vec4 radiances[GROUP_SIZE]; // Each thread's sum, weighted by solid angle. Alpha has the sum of those weights.
shared vec3 albedos[GROUP_SIZE];

vec3 unlitAlbedo(uint ray) {
    return results[ray].distance < 0.0 ? unpackUnorm4x8(unlitAlbedos[ray]).rgb : vec3(0.0);
}

void main() {
    uint thread = gl_LocalInvocationIndex;
    uint firstRay = gl_WorkGroupID.x * raysPerProbe;
    radiances[thread] = vec4(0.0);
    albedos[thread] = vec3(0.0);
    for (uint ray = firstRay + thread; ray < firstRay + raysPerProbe; ray += GROUP_SIZE) {
        radiances[thread] += rays[ray].solidAngle * vec4(results[ray].radiance, 1.0);
        albedos[thread] += rays[ray].solidAngle * unlitAlbedo(ray);
    }
    barrier();
    if (albedos[thread] == vec3(0.0)) {
        return;
    }

    vec4 radiance = vec4(0.0);
    vec3 albedo = vec3(0.0);
    for (uint i = 0u; i < notUnrolled(GROUP_SIZE); ++i) {
        radiance += radiances[i];
        albedo += albedos[i];
    }
    vec3 mean = radiance.rgb / radiance.a / (1.0 - min(albedo / radiance.a, MAX_CLOSING_ALBEDO));
    for (uint ray = firstRay + thread; ray < firstRay + raysPerProbe; ray += GROUP_SIZE) {
        results[ray].radiance = finiteOrBlack(results[ray].radiance + unlitAlbedo(ray) * mean);
    }
}
