// Writing irradiance to the application's image, or adding its light to the application's colour.
#ifndef AGLOW_RESOLVE_OUTPUT_GLSL
#define AGLOW_RESOLVE_OUTPUT_GLSL

#include "resolve/pixels.glsl"
#include "sampling/color.glsl"

WRITES_IMAGE(2, outputs);
READS_IMAGE(3, albedos);
READS_IMAGE(4, colors); // The output again: a storage image cannot be read without knowing its format.
READS_IMAGE(5, mappedNormals);

layout(constant_id = SPEC_ADDS) const bool adds = false;
layout(constant_id = SPEC_SRGB_ALBEDO) const bool albedoIsSrgb = false;
layout(constant_id = SPEC_RELIEF) const bool hasMappedNormals = false;

// The factor by which a normal map changes a pixel's irradiance. The light is computed and filtered for the smooth
// surface, which has far less noise, and only the probes are asked how it varies with the normal.
vec3 reliefOf(Pixel pixel, vec3 normal) {
    vec3 mapped = texelFetch(mappedNormals, inImage(pixel.coord), 0).xyz;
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
        imageStore(outputs, inImage(THREAD_COORD), vec4(0.0, 0.0, 0.0, 1.0));
    }
}

// `irradiance` is that for `normal`, the pixel's shading normal.
void writeIrradiance(Pixel pixel, vec3 normal, vec3 irradiance) {
    vec3 shown =
        irradiance * (hasMappedNormals ? reliefOf(pixel, normal) : vec3(1.0)) * aglowIntensity() * screen.exposure;
    vec4 color = vec4(shown, 1.0);
    if (adds) {
        vec3 albedo = texelFetch(albedos, inImage(THREAD_COORD), 0).rgb;
        color = texelFetch(colors, inImage(THREAD_COORD), 0) +
                vec4((albedoIsSrgb ? linearFromSrgb(albedo) : albedo) / PI * shown, 0.0);
    }
    imageStore(outputs, inImage(THREAD_COORD), color);
}

#endif
