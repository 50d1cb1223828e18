// For the passes that trace rays from pixels. A hit that the screen shows too takes its indirect irradiance from there,
// and any other from the probes.
#ifndef AGLOW_REFLECTIONS_SCREEN_RAYS_GLSL
#define AGLOW_REFLECTIONS_SCREEN_RAYS_GLSL

#include "reflections/pixels.glsl"
#include "view/surface.glsl"

READS(6, mat4 pixelFromOffset);

// The irradiance times its weight, and that weight, from 0 to 1.
vec4 irradianceOnScreen(Surface surface) {
    vec3 offset = surface.position - screen.eye;
    vec4 clip = pixelFromOffset * vec4(offset, 1.0);
    vec2 at = clip.xy / clip.w;
    vec2 margins = min(at, vec2(screen.size) - at);
    vec4 seen = vec4(0.0);
    if (clip.w > 0.0 && min(margins.x, margins.y) > 0.0) {
        Pixel pixel = pixelAt(ivec2(at));
        vec3 normal = hasNormalImage() ? gBufferNormal(pixel) : surface.normal;
        bool isSame = !isSky(pixel) && dot(surface.faceNormal, toViewer(pixel)) > 0.0 &&
                      dot(normal, surface.normal) > SCREEN_NORMAL_COSINE &&
                      abs(dot(pixel.offset - offset, surface.faceNormal)) < SCREEN_PLANE_TOLERANCE * pixel.footprint;
        float weight = min(min(margins.x, margins.y) / (SCREEN_BORDER * float(screen.size.y)), 1.0);
        seen = isSame ? weight * vec4(screenIrradianceAt(pixel.coord), 1.0) : vec4(0.0);
    }
    return seen;
}

ivec2 tracedPixel; // The pixel whose rays are being traced.

// A space that is too small for the probes is small enough for one pixel's light to stand for all of it. The
// space is at least as large as the ray is long, and as the hit is far from the eye.
vec3 irradianceOffScreen(Surface surface, vec3 toViewer) {
    vec3 light = aglowIrradianceSeenFrom(surface.position, surface.normal, surface.position + toViewer);
    float spaceSize = max(length(toViewer), distance(surface.position, screen.eye));
    float resolved = hasIrradiance ? aglowResolves(surface.position, spaceSize) : 1.0;
    return resolved < 1.0 ? mix(screenIrradianceAt(tracedPixel), light, resolved) : light;
}

vec3 indirectIrradianceAt(Surface surface, vec3 toViewer) {
    vec4 seen = hasIrradiance ? irradianceOnScreen(surface) : vec4(0.0);
    if (seen.a < 1.0) {
        seen.rgb += (1.0 - seen.a) * irradianceOffScreen(surface, toViewer);
    }
    return seen.rgb;
}

#include "reflections/shading.glsl"

// Returns the surface at which the pixel's rays start. Its normal is the mapped one.
Surface beginRaysAt(Pixel pixel) {
    tracedPixel = pixel.coord;
    Surface surface = surfaceBehind(pixel);
    surface.normal = mappedNormalOf(pixel, surface.normal);
    return surface;
}

#endif
