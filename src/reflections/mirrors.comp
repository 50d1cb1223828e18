#version 460
// Traces one ray for each pixel of a mirror, and writes its radiance as it is.
#include "gpu/pass.glsl"

#include "denoise/lobes.glsl"
#include "reflections/screen_rays.glsl"

WRITES_IMAGE(7, outputs);

void main() {
    if (!isOnScreen(THREAD_COORD)) {
        return;
    }
    Pixel pixel = pixelAt(THREAD_COORD);
    if (isSky(pixel) || !isMirror(pixel)) {
        return;
    }
    Surface surface = surfaceOf(pixel);
    float bend = bendPerPixel(pixel);
    uint random = hash(gridIndex(pixel.coord, screen.size), screen.frame);
    ReflectedRay ray = ReflectedRay(mirrorDirection(lobeOf(surface.normal, toViewer(pixel), 0.0)), 0.0,
                                    0.5 * pixel.footprint, 0.5 * pixelAngleOf(pixel) + bend);
    Reflection reflection = traceReflection(surface, ray, true, random);
    imageStore(outputs, pixel.coord,
               vec4(reflection.radiance * screen.exposure,
                    curvedParallax(pixel, parallaxOf(pixel, reflection.distance), bend)));
}
