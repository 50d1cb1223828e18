#version 460
// One pass of the spatial filter, an edge-avoiding a-trous wavelet: a tent over 3 x 3 texels that lie 2^pass apart. The
// passes add up to one wide tent without gaps, which the samples' lattice needs.
//
// Each texel carries its standard deviation, which falls with each pass. Texels mix only if their light differs by no
// more than that explains. So light is blurred as far as its noise demands, and detail returns as the history grows.
#include "gpu/pass.glsl"

#include "denoise/known_light.glsl"
#include "denoise/lobes.glsl"

THREADS(TEXEL_GROUP_WIDTH, TEXEL_GROUP_HEIGHT);
READS(2, uvec4 texels[]);
WRITES(3, uvec4 filtered[]);
READS(4, uvec2 knownLights[]);
READS(5, uint lobes[]);

layout(constant_id = SPEC_FILTER_PASS) const uint pass = 0u;
layout(constant_id = SPEC_KNOWN_LIGHT) const bool hasKnownLight = false;
layout(constant_id = SPEC_SPECULAR) const bool isSpecular = false;

KnownLight knownLightAt(uint index) {
    return hasKnownLight ? unpackKnownLight(knownLights[index]) : NO_KNOWN_LIGHT;
}

// From 0 to 1, and the same both ways. It has a flat top, 2^(-x^4), so that differences which noise explains cost
// nothing.
float similarity(Texel a, Texel b) {
    float growth = pow(EDGE_GROWTH, float(pass));
    float deviation = max(a.deviation + b.deviation, 1e-18);
    float ofLight =
        largest(abs(a.light - b.light)) / (deviation * (pass == 0u ? FIRST_EDGE_DEVIATIONS : EDGE_DEVIATIONS * growth));
    // Where the light is still noisy, its blur matters less than that noise. So the tolerance grows by deviation /
    // light.
    float light = max(largest(a.light + b.light), deviation);
    float tolerance = HIT_DISTANCE_TOLERANCE + HIT_DISTANCE_NOISE * pow(HIT_DISTANCE_NOISE_DECAY, float(pass));
    float ofDistance = (a.hitDistance - b.hitDistance) * light / (tolerance * light + growth * deviation);
    float squared = ofLight * ofLight + ofDistance * ofDistance;
    return exp2(-squared * squared);
}

Texel filterTexel(ivec2 coord, Texel own) {
    int stride = 1 << pass;
    // A small surface is still noisy after the first passes, and is better off with the light of others around it.
    float noise = min(own.deviation / max(largest(own.light), 1e-37), 1.0);
    float strictness = 1.0 / (1.0 + (pass >= FIRST_LOOSE_PASS ? LOOSENING * float(stride) * noise : 0.0));
    Pixel pixel = pixelWithDepth(pixelOfTexel(coord), own.depth);
    vec3 gradient =
        heightGradient(pixel, own.normal) * strictness / (PLANE_TOLERANCE + PLANE_TOLERANCE_SLOPE * float(stride));

    KnownLight known = knownLightAt(gridIndex(coord, texelCount()));
    LobeFootprint lobe = lobeFootprintOf(pixel, isSpecular ? lobes[gridIndex(coord, texelCount())] : 0u);
    vec4 change = vec4(0.0); // Of the light and the hit distance.
    float total = float(hasLight(own));
    float taken = 0.0;
    float variance = 0.0;
    [[unroll]] for (int i = 0; i < 9; ++i) {
        if (i == 4) {
            continue;
        }
        ivec2 step = ivec2(i % 3, i / 3) - 1;
        ivec2 otherCoord = coord + stride * step;
        // The read has no branch around it, so that all eight can be in flight at once.
        bool isInside = isInGrid(otherCoord, texelCount());
        uint otherIndex = isInside ? gridIndex(otherCoord, texelCount()) : 0u;
        Texel other = unpackTexel(texels[otherIndex]);
        other.light += restOffset(known, knownLightAt(otherIndex));
        ivec2 inPixels = pass == 0u ? pixelOfTexel(otherCoord) - pixelOfTexel(coord) : screen.step * stride * step;
        float height = dot(gradient, vec3(inPixels, other.depth - own.depth));
        float weight = (step.x * step.y != 0 ? 0.25 : 0.5) *
                       bilateralWeight(mix(1.0, dot(own.normal, other.normal), strictness), height);
        if (isSpecular) {
            float parallax = hasLight(own) ? 0.5 * (own.hitDistance + other.hitDistance) : 1.0;
            weight *= lobeOverlap(lobe, unpackLobe(lobes[otherIndex]), vec2(stride * step), parallax,
                                  1.0 / (1.0 + LOBE_LOOSENING * noise));
        }
        weight = isInside && hasLight(other) ? weight : 0.0;
        // The weight that dissimilar light loses stays with the texel itself. Two texels then exchange equal amounts,
        // and the filter keeps the energy of a rare bright sample.
        total += weight;
        weight *= hasLight(own) ? similarity(own, other) : 1.0;
        taken += weight;
        change += weight * vec4(other.light - own.light, other.hitDistance - own.hitDistance);
        float deviation = min(weight * other.deviation, 1e18);
        variance += deviation * deviation;
    }
    if (total > 1e-3) {
        float deviation = min((total - taken) * own.deviation, 1e18);
        own.light = max(own.light + change.rgb / total, 0.0);
        own.hitDistance += change.a / total;
        own.deviation = sqrt(variance + deviation * deviation) / total;
    }
    return own;
}

void main() {
    ivec2 coord = ivec2(gl_GlobalInvocationID.xy);
    if (isInGrid(coord, texelCount())) {
        uvec4 packed = texels[gridIndex(coord, texelCount())];
        filtered[gridIndex(coord, texelCount())] =
            isSurface(packed) ? packTexel(filterTexel(coord, unpackTexel(packed))) : packed;
    }
}
