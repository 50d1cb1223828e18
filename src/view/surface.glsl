// A pixel as a surface that rays can leave from.
#ifndef AGLOW_VIEW_SURFACE_GLSL
#define AGLOW_VIEW_SURFACE_GLSL

#include "scene/materials/surface.glsl"
#include "view/screen.glsl"

// Its position is clear of the depth's error.
Surface surfaceBehind(Pixel pixel) {
    vec3 face = faceNormalOf(pixel);
    return whiteSurface(offsetRayOrigin(pixel, face), face, hasNormalImage() ? gBufferNormal(pixel) : face);
}

#endif
