#version 460
// One lamp's visibility.
#include "gpu/pass.glsl"

#include "shadows/lamps/visibility.glsl"

WRITES_IMAGE(3, target);
READS(4, LocalLight lamp);

void main() {
    if (!isOnScreen(THREAD_COORD)) {
        return;
    }
    Pixel pixel = pixelAt(THREAD_COORD);
    vec3 visibility = vec3(1.0);
    if (!isSky(pixel)) {
        Surface surface = surfaceOf(pixel);
        // The shading normal is left to the application's own shading. It only keeps a curve's facets from showing.
        vec3 toLamp = lamp.shape == DIRECTIONAL_SHAPE ? -lamp.axis : lamp.position - surface.position;
        surface.normal =
            surface.isCurved && dot(surface.faceNormal, toLamp) <= 0.0 ? surface.normal : surface.faceNormal;
        visibility = unshadowedIrradiance(lamp, surface) != vec3(0.0)
                         ? traceVisibility(lamp, surface, 0u, taps).fraction
                         : vec3(0.0);
    }
    imageStore(target, inImage(THREAD_COORD), maskOf(visibility));
}
