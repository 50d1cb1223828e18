// What the passes over a picture share.
#ifndef AGLOW_RENDERER_VIEW_GLSL
#define AGLOW_RENDERER_VIEW_GLSL

#include "renderer/records.h"

THREADS(8, 8);
CONSTANTS(ViewConstants view);

#define PIXEL ivec2(gl_GlobalInvocationID.xy)

bool isInPicture(ivec2 pixel) {
    return all(lessThan(pixel, view.size));
}

vec3 pixelRay(ivec2 pixel) {
    return view.corner + float(pixel.x) * view.right + float(pixel.y) * view.down;
}

uint pixelIndex(ivec2 pixel) {
    return uint(pixel.y * view.size.x + pixel.x);
}

#endif
