#version 460
// Unpacks the rays for the application's own tracer (Ddgi::recordRays).
#include "gpu/pass.glsl"

#include "aglow/shaders/probe_rays.glsl"
#include "ddgi/update/props.glsl"

THREADS(GROUP_SIZE, 1);
READS(1, RayBundle bundles[]);
READS(2, Ray rays[]);
WRITES(3, AglowRay exportedRays[]);

// The application's tracer cannot be told to ignore props. So a ray from inside one starts just beyond its surface,
// unless that step would cross a wall, such as the floor that the prop stands on.
vec3 originOutsideProps(vec3 origin, vec3 direction) {
    Hit hit = traceClosest(origin, direction, MAX_PROP_DEPTH * aglowGrid.cascades[0].minSpacing, INDIRECT_RAY);
    float step = PROP_EXIT_STEP * aglowGrid.cascades[0].minSpacing;
    bool leaves = isInsideProp(origin, direction, hit) && isOnProp(hit) &&
                  !traceAny(origin, direction, hit.t + 2.0 * step, INDIRECT_RAY | WALL_RAY);
    return leaves ? origin + direction * (hit.t + step) : origin;
}

void main() {
    uint ray = gl_GlobalInvocationID.x;
    RayBundle bundle = bundles[ray / raysPerProbe];
    vec3 direction = unpackDirection(rays[ray].direction);
    vec3 origin = sceneHasInstances ? originOutsideProps(bundle.origin, direction) : bundle.origin;
    exportedRays[ray] = AglowRay(origin, hash(bundle.seed, ray % raysPerProbe), direction, 0u);
}
