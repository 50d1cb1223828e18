#version 460
// Traces one ray for each pixel of a mirror, and writes its radiance as it is.
#include "gpu/pass.glsl"

#include "denoise/lobes.glsl"
#include "reflections/screen_rays.glsl"

WRITES_IMAGE(7, outputs);
READS(8, MirrorLaunch launch; uint mirrorSquares[]);

void main() {
    uint index = gl_WorkGroupID.y * MAX_GROUPS + gl_WorkGroupID.x;
    if (index >= launch.count) {
        return;
    }
    uint square = mirrorSquares[index];
    ivec2 coord = ivec2(gl_WorkGroupSize.xy * uvec2(square & 0xFFFFu, square >> 16) + gl_LocalInvocationID.xy);
    Pixel pixel = pixelAt(min(coord, screen.size - 1));
    // With the margin it takes every pixel that compose.comp has left, however the two round.
    if (!isOnScreen(coord) || isSky(pixel) || !isMirror(pixel, 1.001)) {
        return;
    }
    Surface surface = beginRaysAt(pixel);
    float bend = bendPerPixel(pixel);
    uint random = hash(gridIndex(pixel.coord, screen.size), screen.frame);
    ReflectedRay ray = ReflectedRay(mirrorDirection(lobeOf(surface.normal, toViewer(pixel), 0.0)), 0.0,
                                    0.5 * pixel.footprint, 0.5 * pixelAngleOf(pixel) + bend);
    Reflection reflection = traceReflection(surface, ray, true, random);
    imageStore(outputs, inImage(pixel.coord),
               vec4(reflection.radiance * screen.exposure,
                    curvedParallax(pixel, parallaxOf(pixel, reflection.distance), bend)));
}
