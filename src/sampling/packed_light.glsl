// A colour and a weight in 64 bits.
//
// Each channel is an unsigned float of 18 bits. It has a half float's ten bits of mantissa and a full float's exponent,
// so light needs no pre-exposure to fit. The weight has five bits of each, and spans 2^-10 to 2^21.
#ifndef AGLOW_SAMPLING_PACKED_LIGHT_GLSL
#define AGLOW_SAMPLING_PACKED_LIGHT_GLSL

struct WeightedLight {
    vec3 light; // Finite, and not negative.
    float weight;
};

const uint PACKED_WEIGHT_BIAS = (127u - 11u) << 5;

// Rounds up or down by the bits of `random`. Rounding to nearest would stall a running mean whose steps are small.
uvec2 packLight(WeightedLight value, uint random) {
    uvec3 rgb = (floatBitsToUint(abs(value.light)) + (random & 0x1FFFu)) >> 13;
    uint weight = (floatBitsToUint(value.weight) + (random >> 14)) >> 18;
    weight = clamp(weight, PACKED_WEIGHT_BIAS, PACKED_WEIGHT_BIAS + 1023u) - PACKED_WEIGHT_BIAS;
    return uvec2(rgb.r << 14 | rgb.b >> 4, rgb.g << 14 | (rgb.b & 15u) << 10 | weight);
}

// Rounds to nearest.
uvec2 packLight(WeightedLight value) {
    return packLight(value, 0x80001000u);
}

WeightedLight unpackLight(uvec2 bits) {
    uvec3 rgb = uvec3(bits >> 14, (bits.x & 0x3FFFu) << 4 | (bits.y >> 10 & 15u));
    uint weight = bits.y & 1023u;
    return WeightedLight(uintBitsToFloat(rgb << 13),
                         weight != 0u ? uintBitsToFloat(weight + PACKED_WEIGHT_BIAS << 18) : 0.0);
}

#endif
