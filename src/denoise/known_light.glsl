// A caller may know a part of each texel's light without noise. The denoiser then holds only the rest, so the known
// part neither blurs nor lags. It is a control variate.
//
// Which part is known may differ between texels, and between frames. A label names it. Texels with the same label mix
// their rests. Any others mix their totals, so no seam shows where the label changes.
#ifndef AGLOW_DENOISE_KNOWN_LIGHT_GLSL
#define AGLOW_DENOISE_KNOWN_LIGHT_GLSL

#include "denoise/texels.glsl"

struct KnownLight {
    vec3 light;
    uint label; // 16 bits.
};

const KnownLight NO_KNOWN_LIGHT = KnownLight(vec3(0.0), 0u);

// `light` must be finite, and not negative.
uvec2 packKnownLight(vec3 light, uint label) {
    uvec3 bits = toShortFloats(light);
    return uvec2(bits.r << 16 | bits.g, bits.b << 16 | label & 0xFFFFu);
}

KnownLight unpackKnownLight(uvec2 packed) {
    return KnownLight(fromShortFloats(uvec3(packed.x >> 16, packed.x & 0xFFFFu, packed.y >> 16)), packed.y & 0xFFFFu);
}

// What to add to another texel's rest, so that it stands for this one's.
vec3 restOffset(KnownLight own, KnownLight other) {
    return own.label == other.label ? vec3(0.0) : other.light - own.light;
}

#endif
