// A pixel as a surface that rays can leave from.
#ifndef AGLOW_SHADOWS_SURFACE_GLSL
#define AGLOW_SHADOWS_SURFACE_GLSL

#include "scene/lights/light_sampler.glsl"
#include "scene/lights/terminator.glsl"
#include "view/screen.glsl"

Surface surfaceOf(Pixel pixel) {
    vec3 face = faceNormalOf(pixel);
    vec3 normal = hasNormalImage() ? gBufferNormal(pixel) : face;
    Surface surface = Surface(offsetRayOrigin(pixel, face), face, normal, vec3(1.0), vec3(0.0), 0u, false);
    surface.isCurved = hasNormalImage() && isOnCurve(surface, isFlat(pixel));
    return surface;
}

// A penumbra's radius in the pixels that it covers where they are longest, and within a half float's range.
float penumbraInPixels(float radius, Pixel pixel, Surface surface) {
    return min(radius * max(abs(dot(surface.faceNormal, toViewer(pixel))), 0.01) / pixel.footprint, 100.0);
}

#endif
