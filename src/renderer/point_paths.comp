#version 460
// The mean of paths from given points.
#include "gpu/pass.glsl"

#include "renderer/paths.glsl"
#include "renderer/records.h"

THREADS(64, 1);
READS(0, PointQuery points[]);
WRITES(1, vec4 irradiance[]);
CONSTANTS(PointConstants pass);

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i < pass.count) {
        PointQuery point = points[i];
        Surface surface =
            Surface(point.position + point.lift * point.normal, point.normal, point.normal, vec3(1.0), vec3(0.0), 0u);
        vec3 light = pathIrradiance(surface, r2Point(pass.frame, hash(i)), hash(i, pass.frame));
        irradiance[i] = mix(irradiance[i], vec4(light, 0.0), pass.weight);
    }
}
