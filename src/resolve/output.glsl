// Writing irradiance to the application's image, or adding its light to the application's colour.
#ifndef AGLOW_RESOLVE_OUTPUT_GLSL
#define AGLOW_RESOLVE_OUTPUT_GLSL

#include "resolve/pixels.glsl"

WRITES_IMAGE(2, outputs);
READS_IMAGE(3, albedos);
READS_IMAGE(4, colors); // The output again: a storage image cannot be read without knowing its format.
READS_IMAGE(5, mappedNormals);

layout(constant_id = SPEC_ADDS) const bool adds = false;
layout(constant_id = SPEC_RELIEF) const bool hasMappedNormals = false;

// The factor by which a normal map changes a pixel's irradiance. The light is computed and filtered for the smooth
// surface, which has far less noise, and only the probes are asked how it varies with the normal.
vec3 reliefOf(Pixel pixel, vec3 normal) {
    vec3 mapped = texelFetch(mappedNormals, pixel.coord, 0).xyz;
    if (!(distance(mapped, normal) > 0.01 && dot(mapped, mapped) > 0.0)) {
        return vec3(1.0);
    }
    AglowQuery query = queryOf(pixel, normal);
    query.isCoarse = true;
    vec3 smoothLight = aglowLookUp(query).rgb;
    query.facing = normalize(mapped);
    vec3 ratio = clamp(aglowLookUp(query).rgb / max(smoothLight, 1e-37), 1.0 / MAX_RELIEF, MAX_RELIEF);
    return mix(vec3(1.0), ratio, greaterThan(smoothLight, vec3(0.0)));
}

void writeSky() {
    if (!adds) {
        imageStore(outputs, THREAD_COORD, vec4(0.0, 0.0, 0.0, 1.0));
    }
}

// `irradiance` is that for `normal`, the pixel's shading normal.
void writeIrradiance(Pixel pixel, vec3 normal, vec3 irradiance) {
    vec3 shown =
        irradiance * (hasMappedNormals ? reliefOf(pixel, normal) : vec3(1.0)) * aglowIntensity() * screen.exposure;
    imageStore(outputs, THREAD_COORD,
               adds ? texelFetch(colors, THREAD_COORD, 0) +
                          vec4(texelFetch(albedos, THREAD_COORD, 0).rgb / PI * shown, 0.0)
                    : vec4(shown, 1.0));
}

#endif
