// What all per-pixel passes share: the camera's constants, its rays, and its depth values.
#ifndef AGLOW_RENDERER_VIEW_GLSL
#define AGLOW_RENDERER_VIEW_GLSL

#include "renderer/records.h"
#include "renderer/tuning.h"

THREADS(8, 8);
CONSTANTS(ViewConstants view);

#define PIXEL ivec2(gl_GlobalInvocationID.xy)

bool isInImage(ivec2 pixel) {
    return all(lessThan(pixel, view.size));
}

// Whether the output is radiance, and which parts of that it holds.
bool showsRadiance() {
    return view.aov <= AOV_INDIRECT || view.aov == AOV_SPECULAR || view.aov >= AOV_CASCADES;
}

bool showsEmission() {
    return view.aov == AOV_COLOR || view.aov >= AOV_CASCADES;
}

vec3 shownRadiance(vec3 directDiffuse, vec3 directSpecular, vec3 indirectDiffuse, vec3 indirectSpecular) {
    float diffuse = float(view.aov != AOV_SPECULAR);
    return (view.aov != AOV_INDIRECT ? diffuse * directDiffuse + directSpecular : vec3(0.0)) +
           (view.aov != AOV_DIRECT ? diffuse * indirectDiffuse + indirectSpecular : vec3(0.0));
}

bool isOrthographic() {
    return (view.flags & ORTHOGRAPHIC) != 0u;
}

struct ViewRay {
    vec3 start; // Relative to the eye. It is 0 for a perspective camera.
    vec3 direction;
    float scale; // Converts between distances along the ray and depth values; see `depthAt`.
};

ViewRay pixelRay(ivec2 pixel) {
    vec3 toPixel = view.corner + float(pixel.x) * view.right + float(pixel.y) * view.down;
    if (isOrthographic()) {
        vec3 forward = cross(normalize(view.right), normalize(view.down));
        float farDistance = dot(view.corner, forward);
        return ViewRay(toPixel - farDistance * forward, forward, farDistance);
    }
    return ViewRay(vec3(0.0), normalize(toPixel), NEAR_PLANE * length(toPixel));
}

// The width over which textures are filtered, at distance t along a pixel's ray.
float footprintAt(float t) {
    return view.pixelSpread * (isOrthographic() ? 1.0 : t);
}

// The depth value at distance t along a ray. It is reversed Z: 0 is the far plane, or the sky.
float depthAt(ViewRay ray, float t) {
    return isOrthographic() ? 1.0 - t / ray.scale : min(ray.scale / t, 0.5);
}

float distanceAt(ViewRay ray, float depth) {
    return isOrthographic() ? (1.0 - depth) * ray.scale : ray.scale / depth;
}

// The homogeneous pixel at which a point was seen in the last frame. `lastPosition` is homogeneous too, and relative to
// this frame's eye, so w = 0 is a direction to the sky. For a perspective camera, z is the point's distance along the
// view.
vec3 lastPixelOf(vec4 lastPosition) {
    return lastPosition * mat3x4(view.lastX, view.lastY, view.lastW);
}

// The motion vector, in pixels, from this thread's pixel to that one. A point that was behind the camera lands far off
// screen.
vec2 motionTo(vec3 lastPixel) {
    vec2 motion = lastPixel.z > 0.0 ? lastPixel.xy / lastPixel.z - vec2(PIXEL) : vec2(1e6);
    return mix(motion, vec2(0.0), lessThan(abs(motion), vec2(TAA_MIN_MOTION)));
}

uint pixelIndex(ivec2 pixel) {
    return uint(pixel.y * view.size.x + pixel.x);
}

#endif
