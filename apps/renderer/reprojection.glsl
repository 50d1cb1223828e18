// How a history is read. The colour's and the alpha's must agree, or edges get fringes in motion.
#ifndef AGLOW_RENDERER_REPROJECTION_GLSL
#define AGLOW_RENDERER_REPROJECTION_GLSL

#include "renderer/view.glsl"

// Motion vectors are in this frame's pixels. Images of two sizes share their centre and their vertical field of view.
vec2 historyTexelOf(vec2 pixel, ivec2 lastSize) {
    return lastSize == view.size ? pixel
                                 : (pixel - 0.5 * vec2(view.size - 1)) * float(lastSize.y) / float(view.size.y) +
                                       0.5 * vec2(lastSize - 1);
}

// For the four texels along each axis, of a point that lies `t` past the second.
vec2[4] catmullRomWeights(vec2 t) {
    return vec2[](t * (t * (1.0 - 0.5 * t) - 0.5), t * t * (1.5 * t - 2.5) + 1.0, t * (t * (2.0 - 1.5 * t) + 0.5),
                  0.5 * t * t * (t - 1.0));
}

#endif
