// A pixel as a surface that shadow rays leave from.
#ifndef AGLOW_SHADOWS_SURFACE_GLSL
#define AGLOW_SHADOWS_SURFACE_GLSL

#include "scene/lights/light_sampler.glsl"
#include "scene/lights/terminator.glsl"
#include "view/surface.glsl"

Surface surfaceOf(Pixel pixel) {
    Surface surface = surfaceBehind(pixel);
    surface.isCurved = hasNormalImage() && isOnCurve(surface, isFlat(pixel));
    return surface;
}

// A penumbra's radius in the pixels that it covers where they are longest, and within a half float's range.
float penumbraInPixels(float radius, Pixel pixel, Surface surface) {
    return min(radius * max(abs(dot(surface.faceNormal, toViewer(pixel))), 0.01) / pixel.footprint, 100.0);
}

#endif
