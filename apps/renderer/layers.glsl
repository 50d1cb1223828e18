// The forward pass: shades the transparent surfaces in front of a pixel's opaque one, from front to back, and adds them
// to the output. Each takes shadow rays of its own, which TAA averages.
//
// Define `vec3 indirectIrradiance(Surface surface, vec3 viewer)` and `vec3 reflectedRadiance(Surface surface, Lobe
// lobe, uint layer)` first.
#ifndef AGLOW_RENDERER_LAYERS_GLSL
#define AGLOW_RENDERER_LAYERS_GLSL

#include "renderer/view.glsl"
#include "scene/lights/direct_radiance.glsl"
#include "scene/materials/finish.glsl"

UPDATES_IMAGE(0, rgba32f, radiances);

vec3 layerRadiance(SeenSurface seen, ViewRay ray, uint layer, inout uint random) {
    Reflectance reflectance = seen.finish.reflectance;
    Surface surface = seen.surface;
    surface.normal = seen.finish.normal;
    Lobe lobe = lobeOf(surface.normal, -ray.direction, seen.finish.roughness);
    vec3 diffuse = reflectance.diffuse != vec3(0.0)
                       ? reflectance.diffuse / PI * indirectIrradiance(surface, view.eye + ray.start)
                       : vec3(0.0);
    vec3 specular =
        seen.finish.isSpecular ? specularAlbedo(reflectance) * reflectedRadiance(surface, lobe, layer) : vec3(0.0);
    lobe.alpha = max(lobe.alpha, MIN_LAYER_HIGHLIGHT_ALPHA);
    DirectRadiance direct = sampleDirectRadiance(surface, lobe, reflectance, THOROUGH, random);
    return (showsEmission() ? seen.finish.emission : vec3(0.0)) +
           shownRadiance(direct.diffuse, direct.specular, diffuse, specular);
}

void main() {
    vec4 sum = isInImage(PIXEL) ? imageLoad(radiances, PIXEL) : vec4(0.0);
    if (sum.a == 0.0) {
        return;
    }
    ViewRay ray = pixelRay(PIXEL);
    uint random = hash(pixelIndex(PIXEL), view.frame, 4u);
    vec3 transmittance = vec3(1.0);
    Hit hit = Hit(0.0, NO_TRIANGLE, NO_INSTANCE);
    [[dont_unroll]] for (uint layer = 0u; layer < uint(sum.a) && largest(transmittance) > MIN_SHADED_TRANSMITTANCE;
                         ++layer) {
        hit = traceLayer(view.eye + ray.start, ray.direction, FAR_AWAY, CAMERA_RAY | CULLING_RAY, false, hit.t);
        if (!isTransparent(hit)) { // Two shaders may round a ray differently.
            break;
        }
        SeenSurface seen = seenSurfaceAt(view.eye + ray.start, ray.direction, hit, footprintAt(hit.t));
        sum.rgb += finiteOrBlack(transmittance * layerRadiance(seen, ray, layer, random));
        transmittance *= seen.transmittance;
    }
    imageStore(radiances, PIXEL, sum);
}

#endif
