// Within a penumbra a pixel also counts its neighbours' rays, which the blue sampler has made err the other way. A
// shadow that is sharper than the window stays as it was traced.
//
// Define `vec4 tracedAt(uint pixel)` first. It gives the visibility by channel, and the penumbra's radius in pixels.
#ifndef AGLOW_SHADOWS_SHARING_GLSL
#define AGLOW_SHADOWS_SHARING_GLSL

#include "shadows/records.h"
#include "view/screen.glsl"

vec4 tracedBeside(Pixel pixel, ivec2 step) {
    return tracedAt(pixelIndex(clamp(pixel.coord + step, ivec2(0), screen.size - 1)));
}

// The window is a tent that reaches 1 or 2 pixels. Neighbours count in opposite pairs, which keeps a gradient as it is.
// Depth is linear across a plane, so a pair lies on the pixel's surface if its mean depth is the pixel's.
vec3 sharedVisibility(Pixel pixel, const int reach) {
    vec4 own = tracedBeside(pixel, ivec2(0));
    if (own.a == 0.0) {
        return own.rgb;
    }
    float tolerance = SHARING_PLANE_TOLERANCE * pixel.footprint / length(pixel.perDepth);
    vec4 change = vec4(0.0, 0.0, 0.0, 1.0); // In alpha, the sum of the weights.
    float radius = own.a;
    const int side = 2 * reach + 1;
    [[unroll]] for (int i = 0; i < side * side / 2; ++i) {
        ivec2 step = ivec2(i % side, i / side) - reach;
        vec4 first = tracedBeside(pixel, step);
        vec4 second = tracedBeside(pixel, -step);
        if (abs(depthBeside(pixel, step) + depthBeside(pixel, -step) - 2.0 * pixel.depth) < tolerance) {
            vec2 tent = 1.0 - vec2(abs(step)) / float(reach + 1);
            change += tent.x * tent.y * vec4(first.rgb + second.rgb - 2.0 * own.rgb, 2.0);
            radius = min(radius, min(first.a, second.a));
        }
    }
    float amount = smoothstep(MIN_SHARING_PIXELS, FULL_SHARING_PIXELS, radius / float(reach));
    return clamp(own.rgb + amount * change.rgb / change.a, 0.0, 1.0);
}

#endif
