// Declarations that the debug views share.
#ifndef AGLOW_PRT_RELIGHT_VIEW_GLSL
#define AGLOW_PRT_RELIGHT_VIEW_GLSL

#include "probes/lookup.glsl"
#include "prt/relight/view_records.h"
#include "sampling/sphere.glsl"
#include "view/screen.glsl"

UNIFORMS(2, ViewConstants view);
WRITES(3, uint nearest[]); // A depth buffer for the marks, which holds the bits of their distances.
WRITES_IMAGE(4, outputImage);

// A fixed directional light, so that false colours still show shapes.
float shading(vec3 normal) {
    return 0.55 + 0.4 * dot(normal, vec3(0.36, 0.8, 0.48));
}

#endif
