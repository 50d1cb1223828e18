// Where a pixel's surface was in the last frame. Pixels are those of the present size, even if the last one differed.
#ifndef AGLOW_VIEW_REPROJECTION_GLSL
#define AGLOW_VIEW_REPROJECTION_GLSL

#include "view/screen.glsl"

struct Motion {
    vec2 toLast;    // In pixels, without jitter. It is huge for a point that was behind the camera.
    float ofObject; // The length of the part of it that the camera does not explain.
};

// `motionVector` is the application's, if it has any.
Motion motionOf(Pixel pixel, vec2 motionVector, Reprojection reprojection) {
    vec4 clip = reprojection.lastPixelFromOffset * vec4(pixel.offset, 1.0);
    vec2 byCamera = clip.w > 0.0 ? clip.xy / clip.w - 0.5 - vec2(pixel.coord) + reprojection.jitterStep : vec2(1e6);
    vec2 motion = reprojection.motionScale != vec2(0.0) ? motionVector * reprojection.motionScale : byCamera;
    motion = length(motion) < 1e6 ? motion : vec2(1e6);
    // Rounding errors must not blur a still picture.
    return Motion(mix(motion, vec2(0.0), lessThan(abs(motion), vec2(0.02))), distance(motion, byCamera));
}

// The point that a pixel of the last frame showed, from the present eye. `lastCoord` is in that frame's own pixels.
vec3 lastOffsetAt(ivec2 lastCoord, float lastDepth, Reprojection reprojection) {
    vec4 point =
        reprojection.offsetFromLastPixel * vec4((vec2(lastCoord) + 0.5) / reprojection.lastScale, lastDepth, 1.0);
    return point.xyz / point.w;
}

#endif
