// What sets specular light apart for the denoiser: it belongs to a lobe, and its image lies behind the surface.
//
// A texel's hit distance t is kept as its parallax, t / (t + z), where z is the distance to the viewer. That is the
// part of the way from the surface's motion to the sky's by which the image moves. It is also the part of the lobe's
// angle over which the image is blurred.
#ifndef AGLOW_DENOISE_LOBES_GLSL
#define AGLOW_DENOISE_LOBES_GLSL

#include "denoise/texels.glsl"
#include "sampling/brdf.glsl"

float parallaxOf(Pixel pixel, float hitDistance) {
    return hitDistance / (hitDistance + viewDistanceOf(pixel));
}

// A convex mirror's image lies nearer than a flat one's. `bend` is the turn of its normal for each pixel.
float curvedParallax(Pixel pixel, float parallax, float bend) {
    return parallax / (1.0 + 2.0 * parallax * bend / pixelAngleOf(pixel));
}

// Twelve bits for each coordinate of the normal, and eight for the roughness.
uint packLobe(Lobe lobe) {
    uvec2 normal = uvec2(round(2047.0 * aglowOctahedralPoint(lobe.normal)) + 2047.0);
    return normal.x << 20 | normal.y << 8 | uint(255.0 * sqrt(lobe.alpha) + 0.5);
}

// The normal, and the roughness in W.
vec4 unpackLobe(uint bits) {
    return vec4(aglowOctahedralDirection(vec2(bits >> 20, bits >> 8 & 4095u) / 2047.0 - 1.0),
                float(bits & 255u) / 255.0);
}

// What the spatial filter needs of the texel that it is filtering.
struct LobeFootprint {
    vec4 lobe;
    mat2 turnFromStep; // From a step in texels to the turn of the microfacet that reflects a point at infinity.
};

// At a grazing angle a microfacet must turn further to move the image sideways, which draws reflections into streaks.
LobeFootprint lobeFootprintOf(Pixel pixel, uint packedLobe) {
    vec4 lobe = unpackLobe(packedLobe);
    vec2 onScreen = lobe.xyz * mat2x3(pixel.perX, pixel.perY);
    vec2 along = dot(onScreen, onScreen) > 0.0 ? normalize(onScreen) : vec2(1.0, 0.0);
    vec2 across = vec2(-along.y, along.x) / max(dot(lobe.xyz, toViewer(pixel)), MIN_STREAK_COSINE);
    return LobeFootprint(lobe, 0.5 * float(screen.step) * pixelAngleOf(pixel) * transpose(mat2(along, across)));
}

// From 0 to 1: how much of its lobe a texel shares with another that lies `step` away. `strictness` is 1 or less.
float lobeOverlap(LobeFootprint own, vec4 other, vec2 step, float parallax, float strictness) {
    float roughness = 0.5 * (own.lobe.w + other.w);
    vec2 turn = own.turnFromStep * step / max(parallax, MIN_PARALLAX);
    vec3 tilt = own.lobe.xyz - other.xyz;
    float width = LOBE_TOLERANCE * max(roughness * roughness, 1e-3) / strictness;
    float ofRoughness = (own.lobe.w - other.w) * strictness / (ROUGHNESS_TOLERANCE * roughness + 0.01);
    return exp2(-(dot(turn, turn) + dot(tilt, tilt)) / (width * width) - ofRoughness * ofRoughness);
}

#endif
