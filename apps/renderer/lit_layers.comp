#version 460
// Transparent layers under the probes' light. The nearest takes its reflection from a Reflections of its own.
#include "gpu/pass.glsl"

#include "probes/lookup.glsl"
#include "renderer/view.glsl"
#include "scene/materials/finish.glsl"

READS_IMAGE(1, layerReflections);

vec3 indirectIrradiance(Surface surface, vec3 viewer) {
    return aglowIrradianceSeenFrom(surface.position, surface.normal, viewer);
}

vec3 reflectedRadiance(Surface surface, Lobe lobe, uint layer) {
    return layer == 0u ? texelFetch(layerReflections, PIXEL, 0).rgb
                       : aglowRoughRadiance(surface.position, surface.normal, mirrorDirection(lobe));
}

#include "renderer/layers.glsl"
