// The tone maps. Each takes exposed linear sRGB that is not negative, and returns linear sRGB from 0 to 1.
//
// Sobotka 2022, "AgX", with the primaries that Eary Chow chose for Blender, in the form of Filament and three.js.
// Khronos 2024, "PBR Neutral Specification".
#ifndef AGLOW_RENDERER_TONE_MAPS_GLSL
#define AGLOW_RENDERER_TONE_MAPS_GLSL

#include "renderer/tuning.h"
#include "sampling/color.glsl"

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

// AgX's curve, over the stops from middle grey. It is 1/2 there, with a slope of 2 over the whole range, and bends with
// a power p to reach 0 and 1 at the range's ends. With u for the rise of that tangent, and U for the rise at the end:
//
//     y = 1/2 + u / (1 + |u|^p (2^p - |U|^-p))^(1 / p)
float agxSigmoid(float stops) {
    const vec2 RANGE = vec2(-10.0, 6.5);
    const float SLOPE = 2.0 / (RANGE.y - RANGE.x);
    float power = stops < 0.0 ? 3.0 : 3.25;
    float rise = SLOPE * clamp(stops, RANGE.x, RANGE.y);
    float riseAtEnd = SLOPE * (stops < 0.0 ? -RANGE.x : RANGE.y);
    float bend = pow(max(abs(rise), 1e-9), power) * (exp2(power) - pow(riseAtEnd, -power));
    return 0.5 + rise / pow(1.0 + bend, 1.0 / power);
}

// The curve acts on each channel of a space whose primaries are inset from those of Rec. 2020, so that every colour
// turns white as it brightens. The outset restores some of the saturation. The curve's values have a gamma of 2.2.
vec3 agx(vec3 light) {
    // These are written by rows, so vectors multiply them from the left.
    const mat3 REC2020_FROM_SRGB = mat3(0.6274, 0.3293, 0.0433, 0.0691, 0.9195, 0.0114, 0.0164, 0.0880, 0.8956);
    const mat3 SRGB_FROM_REC2020 = mat3(1.6605, -0.5876, -0.0729, -0.1246, 1.1329, -0.0083, -0.0182, -0.1006, 1.1188);
    const mat3 INSET = mat3(0.85663, 0.09512, 0.04825, 0.13732, 0.76124, 0.10144, 0.11190, 0.07680, 0.81130);
    const mat3 OUTSET = mat3(1.12710, -0.11061, -0.01649, -0.14133, 1.15782, -0.01649, -0.14133, -0.11061, 1.25194);
    vec3 stops = log2(max(light * REC2020_FROM_SRGB * INSET / 0.18, 1e-9));
    vec3 curved = vec3(agxSigmoid(stops.r), agxSigmoid(stops.g), agxSigmoid(stops.b));
    return clamp(pow(max(curved * OUTSET, 1e-9), vec3(2.2)) * SRGB_FROM_REC2020, 0.0, 1.0);
}

// Subtracts the 4% that a dielectric reflects, so that a base colour under white light of 1 is shown as it is. Only
// above a knee is the largest channel p compressed, and the colour mixed toward white:
//
//     p' = 1 - (1 - knee)^2 / (p + 1 - 2 knee)        y = mix(p', x p' / p, 1 / (1 + desaturation (p - p')))
vec3 pbrNeutral(vec3 light) {
    const float FRESNEL = 0.04;
    const float KNEE = 0.8 - FRESNEL;
    const float DESATURATION = 0.15;
    float least = min(min(light.r, light.g), min(light.b, 2.0 * FRESNEL));
    vec3 color = light - (least - least * least / (4.0 * FRESNEL));
    float peak = largest(color);
    if (peak > KNEE) {
        float compressed = 1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (peak + 1.0 - 2.0 * KNEE);
        color = mix(vec3(compressed), color * (compressed / peak), 1.0 / (1.0 + DESATURATION * (peak - compressed)));
    }
    return color;
}

#endif
