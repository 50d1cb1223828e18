#version 460
// Traces a ray for each texel of the radiance map's sharp level, and blends it into that level's history. Every second
// frame's rays are jittered, which smooths the radiance. The others give the distances, which must stand still.
#include "gpu/pass.glsl"

#include "aglow/shaders/detail/radiance_layout.glsl"
#include "probes/lookup.glsl"
#include "reflections/records.h"
#include "scene/materials/surface.glsl"

THREADS(8, 8);
CONSTANTS(RadianceMapConstants map);
WRITES(0, vec4 texels[]); // The radiance, and the distance to the hit.

vec3 indirectIrradianceAt(Surface surface, vec3 toViewer) {
    return aglowIrradianceSeenFrom(surface.position, surface.normal, surface.position + toViewer);
}

#include "reflections/shading.glsl"

void main() {
    uint index = gl_GlobalInvocationID.y * uint(AGLOW_SHARP_SIDE) + gl_GlobalInvocationID.x;
    const float texelWidth = 2.0 / float(AGLOW_SHARP_SIDE - 1);
    bool isJittered = map.frame % 2u == 0u && map.blendWeight < 1.0;
    vec2 at = (vec2(gl_GlobalInvocationID.xy) + (isJittered ? r2Point(map.frame / 2u, hash(index)) - 0.5 : vec2(0.0))) *
                  texelWidth -
              1.0;
    uint random = hash(index, map.frame);
    ReflectedRay ray = ReflectedRay(aglowOctahedralDirection(clamp(at, -1.0, 1.0)), 0.0, 0.0, texelWidth);
    Reflection reflection = traceReflection(pointInFreeSpace(map.centre), ray, false, random);
    vec4 seen = min(vec4(reflection.radiance, reflection.distance), AGLOW_MAX_MAP_VALUE);
    texels[index] = map.blendWeight < 1.0
                        ? vec4(mix(texels[index].rgb, seen.rgb, map.blendWeight), isJittered ? texels[index].a : seen.a)
                        : seen;
}
