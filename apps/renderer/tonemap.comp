#version 460
// Applies the bloom, the white balance, the exposure and the tone map, and encodes the result as sRGB. Outputs that are
// not light are only encoded.
#include "gpu/pass.glsl"

#include "renderer/display.glsl"
#include "renderer/tone_maps.glsl"

READS_IMAGE(0, level); // The bloom's finest level, in which the weights of all levels are applied.
READS_IMAGE(1, colors);
READS(2, float exposure);
READS_IMAGE(3, alphas);
WRITES_IMAGE(4, screen); // Opaque. A transparent sky is a checkerboard here.
WRITES_IMAGE(5, cutout); // With straight alpha.

#include "renderer/bloom.glsl"

vec3 toneMapped(vec3 light) {
    vec3 balanced = light * mat3(display.balanceR.xyz, display.balanceG.xyz, display.balanceB.xyz);
    vec3 exposed = clamp(balanced * exposure * display.compensation, 0.0, 1e30);
    if (display.toneMap == TONE_MAP_AGX) {
        return agx(exposed);
    }
    return display.toneMap == TONE_MAP_NEUTRAL ? pbrNeutral(exposed) : filmic(exposed);
}

vec3 encoded(vec3 value) {
    return display.encoding == ENCODES_NORMAL ? 0.5 + 0.5 * value
           : display.encoding == ENCODES_DATA
               ? value
               : srgbFromLinear(display.encoding == ENCODES_LIGHT ? toneMapped(value) : value);
}

vec3 checkerboard(ivec2 pixel) {
    ivec2 square = pixel * CHECKERBOARD_ROWS / display.size.y;
    return vec3((square.x + square.y) % 2 == 0 ? 0.16 : 0.22);
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, display.size))) {
        return;
    }
    vec3 value = texelFetch(colors, pixel, 0).rgb;
    vec3 glow = vec3(0.0);
    if (display.bloom > 0.0) {
        value *= 1.0 - display.bloom;
        glow = magnified(pixel, display.size);
    }
    if (display.hasAlpha == 0u) {
        imageStore(screen, pixel, vec4(encoded(value + glow), 1.0));
        return;
    }

    // The covered part of the pixel is tone-mapped as if it were a whole one. The rest holds only the glow, with the
    // least alpha that can carry it.
    float coverage = clamp(texelFetch(alphas, pixel, 0).r, 0.0, 1.0);
    vec3 covered = clamp(encoded(value / max(coverage, 1e-6) + glow), 0.0, 1.0);
    vec3 uncovered = display.bloom > 0.0 ? encoded(glow) : vec3(0.0);
    vec4 premultiplied = mix(vec4(uncovered, largest(uncovered)), vec4(covered, 1.0), coverage);
    bool isVisible = premultiplied.a >= 1.0 / 255.0;
    imageStore(cutout, pixel, isVisible ? vec4(premultiplied.rgb / premultiplied.a, premultiplied.a) : vec4(0.0));
    imageStore(screen, pixel, vec4(premultiplied.rgb + (1.0 - premultiplied.a) * checkerboard(pixel), 1.0));
}
