// A pixel's specular lobe, from the application's images, and which kind of ray it needs:
//
//     a mirror   has a lobe narrower than a texel of the denoiser. It takes one ray in each pixel, without noise
//     glossy     takes sampled rays, through the denoiser
//     rough      has a lobe so wide that the diffuse light can stand in for it
//
// The including shader defines GLOSS_BINDING, the first of the bindings that Screen::bindGloss names.
#ifndef AGLOW_VIEW_GLOSS_GLSL
#define AGLOW_VIEW_GLOSS_GLSL

#include "view/screen.glsl"
#include "view/specular_filter.glsl"

READS_IMAGE(GLOSS_BINDING, screenRoughnesses);
READS_IMAGE(GLOSS_BINDING + 1, screenMetallics);
READS_IMAGE(GLOSS_BINDING + 2, screenMappedNormals);

// Rays fade out over this range of roughness. Narrower spares rays, and shows the border on a roughness map.
const float ROUGHNESS_FADE = 0.1;
// However tight its curve, a wider lobe is no mirror. Higher is sharper on small satin things, and sparkles.
const float MAX_MIRROR_ALPHA = 0.025;

float roughnessAt(ivec2 coord) {
    return clamp(texelFetch(screenRoughnesses, inImage(coord), 0)[screen.flags & 3u], 0.0, 1.0);
}

float metallicAt(ivec2 coord) {
    return (screen.flags & HAS_METALLIC) != 0u ? texelFetch(screenMetallics, inImage(coord), 0)[screen.flags >> 2 & 3u]
                                               : 0.0;
}

// 1 for a mirror or a glossy surface, falling to 0 for a rough one.
float tracedFractionAt(ivec2 coord) {
    float limit = mix(screen.maxRoughness, 1.0 + ROUGHNESS_FADE, clamp(2.0 * metallicAt(coord) - 0.5, 0.0, 1.0));
    float fraction = min((limit - roughnessAt(coord)) / ROUGHNESS_FADE, 1.0);
    return fraction > 0.03 ? fraction : 0.0; // A roughness at the limit may have been rounded down to a byte.
}

// `normal` is the pixel's shading normal.
vec3 mappedNormalOf(Pixel pixel, vec3 normal) {
    vec3 mapped = (screen.flags & HAS_MAPPED_NORMALS) != 0u
                      ? texelFetch(screenMappedNormals, inImage(pixel.coord), 0).xyz
                      : vec3(0.0);
    return dot(mapped, mapped) > 0.0 ? normalize(mapped) : normal;
}

Lobe lobeOf(Pixel pixel, vec3 normal) {
    return lobeOf(mappedNormalOf(pixel, normal), toViewer(pixel), roughnessAt(pixel.coord));
}

// How far the shading normal turns from one pixel to the next. It is 0 without a normal image.
float bendPerPixel(Pixel pixel) {
    return hasNormalImage() ? bendPerPixel(screenNormals, inImage(ivec2(0)), pixel.coord, screen.size) : 0.0;
}

// Whether a pixel's lobe is narrower than the view turns over a texel, times `margin`. A metal shows nothing but its
// reflection, so there the turn of its normal counts too, which keeps a small polished thing sharp.
bool isMirror(Pixel pixel, float margin) {
    float roughness = roughnessAt(pixel.coord);
    float alpha = roughness * roughness / margin;
    if ((screen.flags & TRACES_MIRRORS_APART) == 0u || alpha > MAX_MIRROR_ALPHA) {
        return false;
    }
    float bend = metallicAt(pixel.coord) > 0.5 ? bendPerPixel(pixel) : 0.0;
    return alpha < float(screen.step) * (pixelAngleOf(pixel) + 0.5 * bend);
}

bool isGlossy(Pixel pixel) {
    return !isSky(pixel) && tracedFractionAt(pixel.coord) > 0.0 && !isMirror(pixel, 1.0);
}

// For a highlight, which must not be smaller than a pixel.
Lobe filteredLobeOf(Pixel pixel, vec3 normal) {
    Lobe lobe = lobeOf(pixel, normal);
    return lobe.alpha < MAX_FILTERED_ALPHA ? filteredOverPixel(lobe, bendPerPixel(pixel), pixelAngleOf(pixel)) : lobe;
}

#endif
