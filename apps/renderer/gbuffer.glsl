// Reads the surface that a pixel sees from the G-buffer, for the passes that trace rays from it.
#ifndef AGLOW_RENDERER_GBUFFER_GLSL
#define AGLOW_RENDERER_GBUFFER_GLSL

#include "renderer/view.glsl"
#include "sampling/brdf.glsl"
#include "scene/materials/surface.glsl"

READS(0, uvec4 rayOrigins[]); // xyz: the bits of the offset ray origin. w: the packed geometric normal.
READS_IMAGE(1, normals);      // The mapped normal, or 0 for the sky.

// Loads the position and the normals, with a white albedo and no emission. Returns false for the sky.
bool loadSurface(ivec2 pixel, out Surface surface) {
    uvec4 origin = rayOrigins[pixelIndex(pixel)];
    vec3 normal = texelFetch(normals, pixel, 0).xyz;
    surface = whiteSurface(uintBitsToFloat(origin.xyz), unpackDirection(origin.w), safeNormalize(normal, normal));
    return normal != vec3(0.0);
}

// With finishes, the roughness lies beside the normal.
Lobe loadLobe(ivec2 pixel, Surface surface) {
    return lobeOf(surface.normal, -pixelRay(pixel).direction, texelFetch(normals, pixel, 0).w);
}

// Whether the normal is the same two pixels away, on at least one side.
bool isFlatAround(ivec2 pixel) {
    vec3 own = texelFetch(normals, pixel, 0).xyz;
    return texelFetch(normals, max(pixel - 2, 0), 0).xyz == own ||
           texelFetch(normals, min(pixel + 2, view.size - 1), 0).xyz == own;
}

#endif
