#version 460
// The sun's visibility, by rays toward points of its disc. With the blocker at the distance t,
//
//     visibility = unblocked rays / rays,   the penumbra's radius = t tan(the sun's angular radius)
#include "gpu/pass.glsl"

#include "shadows/sun/sun_sample.glsl"
#include "shadows/surface.glsl"
#include "shadows/taps.glsl"

READS(3, SunConstants sun);
WRITES(4, uint sunSamples[]);

// The visibility by channel, and the penumbra's radius in pixels.
vec4 traceSun(Pixel pixel) {
    Surface surface = surfaceOf(pixel);
    surface.position += (sun.bias - 1.0) * positionErrorOf(pixel) * surface.faceNormal;
    const uint rays = (taps + TAPS_PER_RAY - 1u) / TAPS_PER_RAY;
    vec3 lit = vec3(0.0);
    float blockerDistance = FAR_AWAY;
    [[dont_unroll]] for (uint ray = 0u; ray < rays; ++ray) {
        vec3 toSun = coneDirection(sun.toSun, sun.versine, discSample(0u, ray, rays));
        if (isAboveHorizon(surface, toSun)) {
            Shadow shadow = traceDirectShadowRay(LightSample(toSun, FAR_AWAY, FAR_AWAY, vec3(1.0), 0.0), surface);
            lit += shadow.transmittance;
            blockerDistance = min(blockerDistance, shadow.blocker.t);
        } else if (!isAboveHorizon(surface, sun.toSun + sun.sinRadius * surface.faceNormal)) {
            blockerDistance = 0.0; // All of the sun is below the horizon.
        }
    }
    return vec4(lit / float(rays), penumbraInPixels(blockerDistance * sun.sinRadius, pixel, surface));
}

void main() {
    if (isOnScreen(THREAD_COORD)) {
        Pixel pixel = pixelAt(THREAD_COORD);
        sunSamples[pixelIndex(THREAD_COORD)] = packSunSample(isSky(pixel) ? vec4(1.0, 1.0, 1.0, 0.0) : traceSun(pixel));
    }
}
