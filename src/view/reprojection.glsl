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

// What the camera's motion adds to that, for an image that lies behind the surface. `parallax` is 0 for an image on the
// surface, and 1 for one at infinity.
vec2 imageMotionOf(Pixel pixel, float parallax, Reprojection reprojection) {
    vec4 surface = reprojection.lastPixelFromOffset * vec4(pixel.offset, 1.0);
    vec4 image = surface - parallax * (reprojection.lastPixelFromOffset * vec4(viewerOf(pixel), 1.0));
    vec2 motion = min(surface.w, image.w) > 0.0 ? image.xy / image.w - surface.xy / surface.w : vec2(0.0);
    return length(motion) < 0.02 ? vec2(0.0) : motion;
}

// The point that a pixel of the last frame showed, from the present eye. `lastCoord` is in that frame's own pixels.
vec3 lastOffsetAt(ivec2 lastCoord, float lastDepth, Reprojection reprojection) {
    vec4 point =
        reprojection.offsetFromLastPixel * vec4((vec2(lastCoord) + 0.5) / reprojection.lastScale, lastDepth, 1.0);
    return point.xyz / point.w;
}

#endif
