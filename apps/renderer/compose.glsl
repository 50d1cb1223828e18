// Composes the requested output (AOV) at a pixel from the G-buffer and the irradiance:
//
//     color = radiance + diffuse albedo / pi * (direct irradiance + indirect irradiance)
//
// Earlier passes have summed the rest of the output in `radiances`: emission, specular light and transparent layers.
#ifndef AGLOW_RENDERER_COMPOSE_GLSL
#define AGLOW_RENDERER_COMPOSE_GLSL

#include "renderer/view.glsl"
#include "sampling/sphere.glsl"
#include "scene/bindings.glsl"

READS_IMAGE(0, normals);
READS_IMAGE(1, albedos);
READS_IMAGE(2, radiances);
READS_IMAGE(3, sunMask);
READS_IMAGE(4, directs);
READS_IMAGE(5, indirects);
READS_IMAGE(6, mappedNormals);

// The path tracer's `directs` includes the sun already.
layout(constant_id = SPEC_REFERENCE) const bool isReference = false;

vec3 composeAov(ivec2 pixel) {
    vec3 normal = texelFetch(mappedNormals, pixel, 0).xyz;
    vec3 albedo = texelFetch(albedos, pixel, 0).rgb;
    vec3 sunVisibility = texelFetch(sunMask, pixel, 0).rgb;
    bool hasDirect = isReference || sceneHasLocalLights || scene.distantLightCount > 1u;
    vec3 direct = hasDirect ? texelFetch(directs, pixel, 0).rgb : vec3(0.0);
    vec3 indirect = texelFetch(indirects, pixel, 0).rgb;
    if (!isReference) {
        direct +=
            sceneDistantLights[0].irradiance * sunVisibility * max(dot(normal, sceneDistantLights[0].toLight), 0.0);
    }
    // The output is chosen without a branch, so that all reads can be in flight at once.
    vec3 shown =
        texelFetch(radiances, pixel, 0).rgb + albedo / PI * shownRadiance(direct, vec3(0.0), indirect, vec3(0.0));
    bool isTransparentSky = (view.flags & TRANSPARENT_SKY) != 0u && normal == vec3(0.0);
    shown = view.aov == AOV_IRRADIANCE ? indirect : shown;
    shown = view.aov == AOV_SHADOW ? sunVisibility * float(!isTransparentSky) : shown;
    shown = view.aov == AOV_ALBEDO || view.aov == AOV_ROUGHNESS || view.aov == AOV_METALNESS ? albedo : shown;
    return view.aov == AOV_NORMAL ? normal : shown;
}

#endif
