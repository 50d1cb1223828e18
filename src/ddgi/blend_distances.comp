#version 460
// Classic DDGI blends its rays' lengths into the distance maps every frame. Otherwise only `place` writes them.
#include "gpu/pass.glsl"

#include "ddgi/unrest.glsl"

THREADS(256, 1);
#include "ddgi/staged_rays.glsl"
READS(4, ProbeState states[]);
UPDATES_IMAGE(5, rg16f, distanceAtlas);

void main() {
    uint probe = jobs[frame.listStarts[LIGHT_JOBS] + gl_WorkGroupID.x];
    uint size = uint(imageSize(distanceAtlas).x) / AGLOW_ATLAS_COLUMNS;
    float inverseReach = 1.0 / aglowGrid.cascades[0].reach;
    stageRays();

    vec3 direction = texelDirection(gl_LocalInvocationIndex, size, aglowGrid.distanceRadius);
    vec3 sums = vec3(0.0);
    for (uint i = 0u; i < raysPerProbe; ++i) {
        BlendRay ray = blendRay(i);
        float away = min(abs(ray.distance) * inverseReach, 1.0);
        float weight = exp2(72.0 * (dot(direction, ray.direction) - 1.0)) * ray.solidAngle; // Close to cos^50.
        sums += weight * vec3(away, away * away, 1.0);
    }
    ivec2 at = atlasTexel(probe, gl_LocalInvocationIndex, size);
    vec2 moments = mix(imageLoad(distanceAtlas, at).rg, sums.xy / sums.z, updateWeight(states[probe].unrest));
    imageStore(distanceAtlas, at, roundedAtRandom(moments.xyxy, hash(probe, frame.number)));
}
