#version 460
// Transparent layers under the probes' light. The nearest takes its reflection from a Reflections of its own.
#include "gpu/pass.glsl"

#include "probes/lookup.glsl"
#include "renderer/view.glsl"
#include "scene/materials/finish.glsl"

READS_IMAGE(1, layerReflections);
READS_IMAGE(2, depths); // These two are of the opaque surface behind the layers.
READS_IMAGE(3, indirects);

// Whether the probes are fine enough for the space between the eye and the opaque surface, from 0 to 1.
float resolvedFraction(Surface surface) {
    float depth = texelFetch(depths, PIXEL, 0).r;
    return depth > 0.0 ? aglowResolves(surface.position, distanceAt(pixelRay(PIXEL), depth)) : 1.0;
}

// Where they are not, the light of that surface stands in for theirs.
vec3 indirectIrradiance(Surface surface, vec3 viewer) {
    return mix(texelFetch(indirects, PIXEL, 0).rgb, aglowIrradianceSeenFrom(surface.position, surface.normal, viewer),
               resolvedFraction(surface));
}

// What a layer reflects is lit by the probes too. So it is dimmed where they prove to be far too bright.
vec3 reflectedRadiance(Surface surface, Lobe lobe, uint layer) {
    vec3 radiance = layer == 0u ? texelFetch(layerReflections, PIXEL, 0).rgb
                                : aglowRoughRadiance(surface.position, surface.normal, mirrorDirection(lobe));
    float resolved = resolvedFraction(surface);
    if (resolved < 1.0) {
        float ofProbes = largest(aglowIrradiance(surface.position, surface.normal));
        float limit = MAX_LAYER_PROBE_EXCESS * largest(texelFetch(indirects, PIXEL, 0).rgb);
        radiance *= ofProbes > limit ? mix(limit / ofProbes, 1.0, resolved) : 1.0;
    }
    return radiance;
}

#include "renderer/layers.glsl"
