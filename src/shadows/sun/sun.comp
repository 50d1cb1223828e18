#version 460
// The sun's visibility, by rays toward points of its disc:
//
//     visibility = unblocked rays / rays
//
// Every pixel traces one. Where the other pixels of its group disagree, a shadow's edge is near, and it traces all of
// its taps. Its own first ray has no say in that, or the faint ends of a penumbra would be lost.
#include "gpu/pass.glsl"

#include "shadows/surface.glsl"
#include "shadows/taps.glsl"

WRITES_IMAGE(3, target);
READS(4, SunConstants sun);

shared uint litCount, shadowedCount;

void main() {
    litCount = shadowedCount = 0u;
    barrier();

    Pixel pixel = pixelAt(min(THREAD_COORD, screen.size - 1));
    vec3 normal = isSky(pixel) ? vec3(0.0) : faceNormalOf(pixel);
    vec3 origin = offsetRayOrigin(pixel, normal) + (sun.bias - 1.0) * positionErrorOf(pixel) * normal;
    float sinRadius = sqrt(sun.versine * (2.0 - sun.versine));
    bool facesSun = !isSky(pixel) && dot(normal, sun.toSun) > -sinRadius && isOnScreen(THREAD_COORD);

    uint lit = 0u;
    uint rays = 1u;
    // All threads go through both rounds, since a barrier lies between them. The tracer is inlined once.
    [[dont_unroll]] for (uint round = 0u; round < min(taps, 2u); ++round) {
        [[dont_unroll]] for (uint tap = round; facesSun && tap < rays; ++tap) {
            // The taps take turns at being the first, so that a pixel with one ray still meets them all.
            vec2 onDisc = discSample(0u, (tap + screen.frame) % taps, taps);
            vec3 toSun = coneDirection(sun.toSun, sun.versine, onDisc);
            lit += uint(dot(normal, toSun) > 0.0 && !traceAny(origin, toSun, FAR_AWAY, SHADOW_RAY));
        }
        if (round == 0u && facesSun) {
            if (lit != 0u) {
                atomicAdd(litCount, 1u);
            } else {
                atomicAdd(shadowedCount, 1u);
            }
        }
        barrier();
        rays = round == 0u && sun.versine > 0.0 && litCount > lit && shadowedCount > 1u - lit ? taps : rays;
    }
    if (isOnScreen(THREAD_COORD)) {
        imageStore(target, THREAD_COORD, vec4(isSky(pixel) ? 1.0 : float(lit) / float(rays)));
    }
}
