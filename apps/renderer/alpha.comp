#version 460
// The picture's alpha under a transparent sky. It is averaged over frames with the weights that taa.comp has just given
// the colour, which is therefore premultiplied by it.
#include "gpu/pass.glsl"

#include "renderer/reprojection.glsl"

READS_IMAGE(0, albedos); // For the sky, alpha holds the transmittance of the layers in front.
READS_IMAGE(1, motions);
READS_IMAGE(2, resolvedColors); // Alpha holds the lock's margin.
READS_IMAGE(3, resolvedStates); // x is the inverse of this frame's weight.
READS_IMAGE(4, lastAlphas);
WRITES_IMAGE(5, alphas);

float coverageAt(ivec2 pixel) {
    return texelFetch(motions, pixel, 0).w != 0.0 ? 1.0 : 1.0 - texelFetch(albedos, pixel, 0).a;
}

float lastAlphaAt(vec2 pixel) {
    ivec2 lastSize = textureSize(lastAlphas, 0);
    vec2 texel = historyTexelOf(pixel, lastSize);
    vec2 weights[4] = catmullRomWeights(fract(texel));
    float sum = 0.0;
    float least = 1e38;
    [[unroll]] for (int i = 0; i < 16; ++i) {
        ivec2 tap = ivec2(i % 4, i / 4);
        float alpha = texelFetch(lastAlphas, clamp(ivec2(floor(texel)) + tap - 1, ivec2(0), lastSize - 1), 0).r;
        sum += weights[tap.x].x * weights[tap.y].y * alpha;
        least = tap == clamp(tap, 1, 2) ? min(least, alpha) : least;
    }
    return max(sum, least);
}

void main() {
    if (!isInImage(PIXEL)) {
        return;
    }
    float alpha = coverageAt(PIXEL);
    float frames = texelFetch(resolvedStates, PIXEL, 0).x;
    if (frames > 1.0) {
        vec4 nearest = texelFetch(motions, PIXEL, 0);
        vec2 bounds = vec2(alpha);
        [[unroll]] for (int i = 0; i < 9; ++i) {
            ivec2 neighbour = clamp(PIXEL + ivec2(i % 3, i / 3) - 1, ivec2(0), view.size - 1);
            vec4 motion = texelFetch(motions, neighbour, 0);
            float coverage = coverageAt(neighbour);
            nearest = motion.z > nearest.z ? motion : nearest;
            bounds = vec2(min(bounds.x, coverage), max(bounds.y, coverage));
        }
        float history = lastAlphaAt(vec2(PIXEL) + nearest.xy);
        // Where a lock keeps a thin feature's colour, it keeps its alpha too.
        if ((view.flags & CLAMPS_HISTORY) != 0u && texelFetch(resolvedColors, PIXEL, 0).a == 0.0) {
            history = clamp(history, bounds.x, bounds.y);
        }
        alpha = history + (alpha - history) / frames;
    }
    imageStore(alphas, PIXEL, vec4(alpha));
}
