#version 460
// Looks up the probes for each pixel of a depth image.
#include "gpu/pass.glsl"

#include "probes/lookup.glsl"
#include "resolve/records.h"

THREADS(8, 8);
READS_IMAGE(0, depths);
READS_IMAGE(1, normals);
WRITES_IMAGE(2, irradiance);
CONSTANTS(ResolveConstants view);

float depthAt(ivec2 pixel) {
    return texelFetch(depths, clamp(pixel, ivec2(0), view.size - 1), 0).r;
}

vec3 unproject(ivec2 pixel, float depth) {
    vec4 point = view.offsetFromPixel * vec4(vec2(pixel) + 0.5, depth, 1.0);
    return point.xyz / point.w;
}

// How badly the two pixels along `step` predict this one. Depth is linear across a plane, so 0 means the same plane.
float misfit(ivec2 pixel, ivec2 step, float depth) {
    bool inside = clamp(pixel + step, ivec2(0), view.size - 1) == pixel + step;
    return inside ? abs(2.0 * depthAt(pixel + step) - depthAt(pixel + 2 * step) - depth) : 1e30;
}

vec3 tangentAlong(ivec2 pixel, ivec2 axis, float depth) {
    ivec2 step = misfit(pixel, axis, depth) < misfit(pixel, -axis, depth) ? axis : -axis;
    float neighbour = depthAt(pixel + step);
    return normalize(unproject(pixel + step, neighbour == 1.0 - view.nearDepth ? depth : neighbour) -
                     unproject(pixel, depth));
}

vec3 normalAt(ivec2 pixel, float depth, vec3 toViewer) {
    vec3 normal;
    if (view.hasNormals != 0u) {
        normal = texelFetch(normals, pixel, 0).xyz;
    } else {
        normal = cross(tangentAlong(pixel, ivec2(1, 0), depth), tangentAlong(pixel, ivec2(0, 1), depth));
        normal = dot(normal, toViewer) < 0.0 ? -normal : normal;
    }
    return normalize(dot(normal, normal) > 0.0 ? normal : toViewer);
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, view.size))) {
        return;
    }
    float depth = depthAt(pixel);
    vec3 light = vec3(0.0);
    if (depth != 1.0 - view.nearDepth) {
        vec3 position = unproject(pixel, depth);
        vec3 viewer = unproject(pixel, view.nearDepth);
        light =
            aglowIrradianceSeenFrom(view.eye + position, normalAt(pixel, depth, viewer - position), view.eye + viewer);
    }
    imageStore(irradiance, pixel, vec4(light * view.exposure, 1.0));
}
