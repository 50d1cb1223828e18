#version 460
// Puts the wanted output together, and averages it over the jittered frames.
#include "gpu/pass.glsl"

#include "renderer/view.glsl"
#include "sampling/sphere.glsl"

READS_IMAGE(0, normals);
READS_IMAGE(1, albedos);
READS_IMAGE(2, emissions);
READS_IMAGE(3, directs);
READS_IMAGE(4, indirects);
UPDATES_IMAGE(5, rgba32f, picture);

vec3 wantedOutput(ivec2 pixel) {
    vec3 albedo = texelFetch(albedos, pixel, 0).rgb;
    vec4 direct = texelFetch(directs, pixel, 0);
    vec3 indirect = texelFetch(indirects, pixel, 0).rgb;
    switch (view.aov) {
    case AOV_DIRECT:
        return albedo / PI * direct.rgb;
    case AOV_INDIRECT:
        return albedo / PI * indirect;
    case AOV_IRRADIANCE:
        return indirect;
    case AOV_SHADOW:
        return direct.aaa;
    case AOV_ALBEDO:
        return albedo;
    case AOV_NORMAL:
        return texelFetch(normals, pixel, 0).xyz;
    default:
        return texelFetch(emissions, pixel, 0).rgb + albedo / PI * (direct.rgb + indirect);
    }
}

void main() {
    if (isInPicture(PIXEL)) {
        vec4 latest = vec4(wantedOutput(PIXEL), 1.0);
        imageStore(picture, PIXEL, view.weight < 1.0 ? mix(imageLoad(picture, PIXEL), latest, view.weight) : latest);
    }
}
