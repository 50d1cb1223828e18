#version 460
// Traces what each pixel sees.
#include "gpu/pass.glsl"

#include "renderer/view.glsl"
#include "scene/sky.glsl"
#include "scene/surface.glsl"

WRITES(0, uvec4 places[]);
WRITES_IMAGE(1, normals);
WRITES_IMAGE(2, depths);
WRITES_IMAGE(3, albedos);
WRITES_IMAGE(4, emissions);

void main() {
    if (!isInPicture(PIXEL)) {
        return;
    }
    vec3 ray = pixelRay(PIXEL);
    vec3 direction = normalize(ray);
    Hit hit = traceClosest(view.eye, direction, FAR_AWAY, CAMERA_RAY);
    Surface surface = Surface(vec3(0.0), direction, vec3(0.0), vec3(0.0), vec3(0.0), 0u);
    float depth = 0.0;
    if (isHit(hit)) {
        surface = surfaceAt(view.eye, direction, hit, view.spread);
        depth = min(view.near * length(ray) / hit.t, 0.5);
    } else {
        surface.emission = skyRadiance(direction);
    }
    places[pixelIndex(PIXEL)] = uvec4(floatBitsToUint(surface.position), packDirection(surface.faceNormal));
    imageStore(normals, PIXEL, vec4(surface.normal, 0.0));
    imageStore(depths, PIXEL, vec4(depth));
    imageStore(albedos, PIXEL, vec4(surface.albedo, 0.0));
    imageStore(emissions, PIXEL, vec4(surface.emission, 0.0));
}
