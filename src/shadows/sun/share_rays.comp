#version 460
// Writes the sun's traced visibility. Within a penumbra a pixel also counts the rays of its eight neighbours, which the
// blue sampler has made err the other way. A shadow that is sharper than that stays as it was traced.
#include "gpu/pass.glsl"

#include "shadows/taps.glsl"

WRITES_IMAGE(3, target);
READS(4, uint sunSamples[]);

vec2 sampleAt(ivec2 coord) {
    coord = clamp(coord, ivec2(0), screen.size - 1);
    return unpackHalf2x16(sunSamples[coord.y * screen.size.x + coord.x]);
}

// Neighbours count in opposite pairs, which keeps a gradient as it is. Depth is linear across a plane, so a pair lies
// on the pixel's surface if its mean depth is the pixel's.
float sharedVisibility(vec2 own) {
    const ivec2 STEPS[4] = ivec2[](ivec2(1, 0), ivec2(0, 1), ivec2(1, 1), ivec2(1, -1));
    vec2 pairs[4]; // The sum of their visibilities, and the smaller of their penumbrae.
    bool agree = true;
    [[unroll]] for (int i = 0; i < 4; ++i) {
        vec2 first = sampleAt(THREAD_COORD - STEPS[i]);
        vec2 second = sampleAt(THREAD_COORD + STEPS[i]);
        pairs[i] = vec2(first.x + second.x, min(first.y, second.y));
        agree = agree && pairs[i].x == 2.0 * own.x;
    }
    if (agree || own.y == 0.0) {
        return own.x;
    }

    Pixel pixel = pixelAt(THREAD_COORD);
    float tolerance = SHARING_PLANE_TOLERANCE * pixel.footprint / length(pixel.perDepth);
    vec2 sum = vec2(own.x, 1.0);
    float radius = own.y;
    [[unroll]] for (int i = 0; i < 4; ++i) {
        float bend = depthBeside(pixel, -STEPS[i]) + depthBeside(pixel, STEPS[i]) - 2.0 * pixel.depth;
        if (abs(bend) < tolerance) {
            sum += (i < 2 ? 0.5 : 0.25) * vec2(pairs[i].x, 2.0);
            radius = min(radius, pairs[i].y);
        }
    }
    return mix(own.x, sum.x / sum.y, smoothstep(MIN_SHARING_PIXELS, FULL_SHARING_PIXELS, radius));
}

void main() {
    if (isOnScreen(THREAD_COORD)) {
        vec2 own = sampleAt(THREAD_COORD);
        imageStore(target, THREAD_COORD, vec4(taps > 1u ? sharedVisibility(own) : own.x));
    }
}
