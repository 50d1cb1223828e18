#version 460
// Applies the exposure and the tone curve, and encodes the result as sRGB. Outputs that are not light skip the first
// two.
#include "gpu/pass.glsl"

#include "renderer/view.glsl"

READS_IMAGE(0, colors);
READS(1, float exposure);
WRITES_IMAGE(2, display);

// A sigmoid over log luminance, like the response of film. With g for middle grey and c for the contrast:
//
//     y = (x / g)^c / ((x / g)^c + (1 - g) / g)
//
// It maps g to g, and approaches 1. The channels are first mixed a little, so that very bright colours turn white.
vec3 filmic(vec3 light) {
    vec3 curved = pow(clamp(mix(light, vec3(dot(light, vec3(1.0 / 3.0))), TONEMAP_CROSSTALK) / MIDDLE_GREY, 1e-9, 1e9),
                      vec3(TONEMAP_CONTRAST));
    return curved / (curved + (1.0 - MIDDLE_GREY) / MIDDLE_GREY);
}

vec3 srgb(vec3 linear) {
    return mix(12.92 * linear, 1.055 * pow(max(linear, 1e-9), vec3(1.0 / 2.4)) - 0.055,
               greaterThan(linear, vec3(0.0031308)));
}

void main() {
    if (!isInImage(PIXEL)) {
        return;
    }
    vec3 value = texelFetch(colors, PIXEL, 0).rgb;
    bool isLight = showsRadiance() || view.aov == AOV_IRRADIANCE;
    bool isData = view.aov == AOV_ROUGHNESS || view.aov == AOV_METALNESS;
    vec3 shown = view.aov == AOV_NORMAL ? 0.5 + 0.5 * value
                 : isData               ? value
                                        : srgb(isLight ? filmic(value * exposure) : value);
    imageStore(display, PIXEL, vec4(shown, 1.0));
}
