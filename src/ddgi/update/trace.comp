#version 460
// The second step of an update: traces each ray, and shades what it finds. A launch of so few rays lasts as long as its
// slowest, so one launch for both is faster than two. With packed rays, compact.comp and shade.comp do the shading.
#include "gpu/pass.glsl"

#include "ddgi/update/light_rays.glsl"
#include "ddgi/update/props.glsl"
#include "ddgi/update/shade_hit.glsl"

THREADS(GROUP_SIZE, 1);
WRITES(9, Hit hits[]);

layout(constant_id = SPEC_PACKED) const bool isPacked = false;

void main() {
    uint ray = gl_GlobalInvocationID.x;
    vec3 origin = bundles[ray / raysPerProbe].origin;
    vec3 direction = unpackDirection(rays[ray].direction);
    float u = r2Point(ray % raysPerProbe, ~bundles[ray / raysPerProbe].seed).y;
    PathHit path = tracePath(origin, direction, SKY_DISTANCE, INDIRECT_RAY, u);
    if (sceneHasInstances && isInsideProp(origin, direction, path.hit)) {
        path = tracePath(origin, direction, SKY_DISTANCE, INDIRECT_RAY | WALL_RAY, u);
    }
    Hit hit = path.hit;
    if (samplesLights && bundles[ray / raysPerProbe].emitterRays != 0u) {
        // generate.comp has left the ray's target in the place of its hit's normal.
        rays[ray].solidAngle = solidAngleAfterHit(bundles[ray / raysPerProbe], ray, rays[ray], normals[ray], hit);
    }
    if (isPacked) {
        hits[ray] = hit;
        results[ray] = weightsOf(path);
    } else {
        results[ray] = isHit(hit) ? shadeHit(ray, gl_NumWorkGroups.x * GROUP_SIZE, path) : shadeMiss(rays[ray], path);
    }
}
