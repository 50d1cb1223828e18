#version 460
// Adds the specular light to the output, as a host's own shading would: the sun's highlight under its shadow mask, and
// what the library has summed over the lobe of the lamps and of the indirect light.
#include "gpu/pass.glsl"

#include "renderer/speculars.glsl"
#include "scene/lights/highlights.glsl"
#include "view/specular_filter.glsl"

READS_IMAGE(0, albedos);
READS_IMAGE(1, mappedNormals);
READS_IMAGE(5, sunMask);
READS_IMAGE(6, lampHighlights);
READS_IMAGE(7, reflections);
UPDATES_IMAGE(8, rgba32f, motions);

// The sun's size matters only to a narrow lobe that points near it.
vec4 sunHighlight(Lobe lobe) {
    DistantLight sun = sceneDistantLights[0];
    if (lobe.alpha < MAX_FILTERED_ALPHA) {
        lobe = filteredOverPixel(lobe, bendPerPixel(mappedNormals, ivec2(0), PIXEL, view.size),
                                 isOrthographic() ? 0.0 : 2.0 * view.pixelSpread);
    }
    float offAxis = length(cross(lobe.normal, normalize(lobe.toViewer + sun.toLight)));
    bool isPoint =
        max(lobe.alpha, offAxis) * dot(lobe.normal, lobe.toViewer) > POINT_SUN_RADII * sqrt(2.0 * sun.versine);
    Surface surface = whiteSurface(vec3(0.0), lobe.normal, lobe.normal);
    vec3 u = vec3(r2Point(view.frame, hash(pixelIndex(PIXEL))), 0.5);
    return distantHighlight(sun, surface, lobe, u, isPoint ? 0u : SUN_HIGHLIGHT_PAIRS).light;
}

// A mirror shows nothing of itself, so TAA follows its image, and takes that image's depth for its edges.
void followImage(ViewRay ray, float parallax) {
    vec4 motion = imageLoad(motions, PIXEL);
    if (motion.w > 0.0 && !isOrthographic()) {
        motion.xy = motionTo(lastPixelOf(vec4(ray.direction * distanceAt(ray, motion.z), 1.0 - parallax)));
        motion.z *= 1.0 - parallax;
        imageStore(motions, PIXEL, motion);
    }
}

void main() {
    Reflectance reflectance;
    if (!isInImage(PIXEL) || !loadSpecular(reflectance)) {
        return;
    }
    ViewRay ray = pixelRay(PIXEL);
    vec4 mapped = texelFetch(mappedNormals, PIXEL, 0);
    vec3 direct = vec3(0.0);
    vec3 sunVisibility = texelFetch(sunMask, PIXEL, 0).rgb;
    if (sunVisibility * sceneDistantLights[0].irradiance != vec3(0.0)) {
        vec4 highlight = sunHighlight(lobeOf(normalize(mapped.xyz), -ray.direction, mapped.w));
        direct = sunVisibility * reflectedHighlight(reflectance, withMeanSchlick(highlight));
    }
    if ((view.flags & HAS_LAMP_HIGHLIGHTS) != 0u) {
        direct += reflectedHighlight(reflectance, texelFetch(lampHighlights, PIXEL, 0));
    }
    vec4 reflection = (view.flags & HAS_REFLECTIONS) != 0u ? texelFetch(reflections, PIXEL, 0) : vec4(0.0);
    addSpecular(direct, specularAlbedo(reflectance) * reflection.rgb);
    if (reflection.a > 0.0 && mapped.w < TAA_MIRROR_ROUGHNESS &&
        luminance(texelFetch(albedos, PIXEL, 0).rgb) < 0.1 * luminance(reflectance.f0)) {
        followImage(ray, reflection.a);
    }
}
