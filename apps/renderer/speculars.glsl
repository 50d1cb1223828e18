// Reads the specular part of a pixel's material from the G-buffer, for the passes that add its light to the output.
#ifndef AGLOW_RENDERER_SPECULARS_GLSL
#define AGLOW_RENDERER_SPECULARS_GLSL

#include "renderer/view.glsl"
#include "sampling/brdf.glsl"

READS_IMAGE(2, f0s);
READS_IMAGE(3, f90s);
UPDATES_IMAGE(4, rgba32f, radiances);

// Without the diffuse part. Returns false if nothing is left.
bool loadSpecular(out Reflectance reflectance) {
    vec4 f0 = texelFetch(f0s, PIXEL, 0);
    vec4 f90 = texelFetch(f90s, PIXEL, 0);
    reflectance = Reflectance(vec3(0.0), vec3(0.0), f0.rgb, f90.rgb, vec2(f0.a, f90.a));
    return f90.rgb != vec3(0.0);
}

void addSpecular(vec3 direct, vec3 indirect) {
    vec3 shown = finiteOrBlack(shownRadiance(vec3(0.0), direct, vec3(0.0), indirect));
    imageStore(radiances, PIXEL, imageLoad(radiances, PIXEL) + vec4(shown, 0.0));
}

#endif
