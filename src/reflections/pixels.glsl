// What the passes over the screen share: their first bindings.
#ifndef AGLOW_REFLECTIONS_PIXELS_GLSL
#define AGLOW_REFLECTIONS_PIXELS_GLSL

#define GLOSS_BINDING 2

#include "probes/lookup.glsl"
#include "reflections/records.h"
#include "view/gloss.glsl"

THREADS(8, 8);
READS_IMAGE(5, irradiances);

layout(constant_id = SPEC_HAS_IRRADIANCE) const bool hasIrradiance = false;

vec3 screenIrradianceAt(ivec2 coord) {
    return finiteOrBlack(texelFetch(irradiances, inImage(coord), 0).rgb / screen.exposure);
}

#endif
