// Reads TAA's history, which may have another size than this frame.
#ifndef AGLOW_RENDERER_TAA_HISTORY_GLSL
#define AGLOW_RENDERER_TAA_HISTORY_GLSL

#include "renderer/reprojection.glsl"
#include "renderer/taa_tile.glsl"

READS_IMAGE(8, lastMotions);
READS_IMAGE(9, lastColors);  // Alpha holds the lock's margin.
READS_IMAGE(10, lastStates); // The history's length in frames, and the lock's age, depth and instance.

// A feature thinner than a pixel is missed by most jittered frames, and in those the clamp would erase it from the
// history. So a frame that does hit it locks the pixel, which widens the clamp in the frames that follow.
struct Lock {
    float margin;   // How far the colour may lie outside its neighbourhood. 0 for no lock.
    float age;      // Grows in each frame that needs the margin. The lock ends at 1.
    float depth;    // Of the feature, as in `motions`.
    float instance; // Likewise.
};

struct History {
    vec3 color;
    float frames; // 0 if there is no history.
    Lock lock;
    float brightest; // Of the four texels around the sample.
};

const History NO_HISTORY = History(vec3(0.0), 0.0, Lock(0.0, 0.0, 0.0, 0.0), 0.0);

ivec2 clampToHistory(ivec2 texel) {
    return clamp(texel, ivec2(0), textureSize(lastColors, 0) - 1);
}

// Whether the history at `texel` belongs to another surface, which hid this one. That is so if all four texels there
// were clearly nearer than this surface was then, or if a moving instance was there and none is near this pixel now.
// The history of a surface that was much farther away is of no more use, since it is too coarse.
bool isDisoccluded(vec2 texel, Neighbourhood around) {
    float lastOverPresentDepth = texelFetch(normals, clampToImage(PIXEL + around.nearestOffset), 0).w;
    float limit = TAA_DISOCCLUSION_DEPTH_RATIO * lastOverPresentDepth * around.nearest.z;
    float farthest = 1e38;
    [[unroll]] for (int i = 0; i < 4; ++i) {
        ivec2 tap = clampToHistory(ivec2(floor(texel)) + ivec2(i % 2, i / 2));
        farthest = min(farthest, texelFetch(lastMotions, tap, 0).z);
    }
    bool hadMovingInstance = texelFetch(lastMotions, clampToHistory(ivec2(round(texel))), 0).w < 0.0;
    return any(bvec3(farthest > limit, TAA_MAX_MAGNIFICATION * lastOverPresentDepth < 1.0,
                     hadMovingInstance && !around.hasMovingInstance));
}

// Samples the colour and the margin with a 4 x 4 Catmull-Rom filter. A bilinear one would blur them a little more in
// every frame. The filter's negative lobes would draw dark rings around a bright spot, so the result is kept above the
// darkest of the inner four texels. The rest of the lock comes from the one of those that adds most to its margin.
History sampleHistory(vec2 texel) {
    ivec2 base = ivec2(floor(texel));
    vec2 t = texel - vec2(base);
    if (t == vec2(0.0)) {
        vec4 color = texelFetch(lastColors, clampToHistory(base), 0);
        vec4 state = texelFetch(lastStates, clampToHistory(base), 0);
        return History(color.rgb, state.x, Lock(color.a, state.y, state.z, state.w), largest(color.rgb));
    }
    vec2 weights[4] = catmullRomWeights(t);
    History history = NO_HISTORY;
    vec4 sum = vec4(0.0);
    vec4 darkest = vec4(1e38);
    [[unroll]] for (int i = 0; i < 16; ++i) {
        ivec2 tap = ivec2(i % 4, i / 4);
        vec4 color = texelFetch(lastColors, clampToHistory(base + tap - 1), 0);
        sum += weights[tap.x].x * weights[tap.y].y * color;
        if (tap == clamp(tap, 1, 2)) {
            vec4 state = texelFetch(lastStates, clampToHistory(base + tap - 1), 0);
            vec2 bilinear = mix(1.0 - t, t, vec2(tap - 1));
            float weight = bilinear.x * bilinear.y;
            darkest = min(darkest, color);
            history.brightest = max(history.brightest, largest(color.rgb));
            history.frames += weight * state.x;
            if (weight * color.a > history.lock.margin) {
                history.lock = Lock(weight * color.a, state.y, state.z, state.w);
            }
        }
    }
    history.color = max(sum.rgb, darkest.rgb);
    history.lock.margin = max(sum.a, darkest.a);
    return history;
}

// There is no history in the first frame, nor for a surface that was off screen or hidden.
History reprojectHistory(Neighbourhood around) {
    vec2 texel = historyTexelOf(vec2(PIXEL) + around.nearest.xy, textureSize(lastColors, 0));
    vec2 lastSize = vec2(textureSize(lastColors, 0));
    // Both come before any test, so that their reads wait for memory together.
    bool wasHidden = isDisoccluded(texel, around);
    History history = sampleHistory(texel);
    bool wasOnScreen = all(lessThanEqual(abs(texel - 0.5 * (lastSize - 1.0)), 0.5 * lastSize));
    bool isValid = view.blendWeight < 1.0 && wasOnScreen && !(wasHidden && (view.flags & CLAMPS_HISTORY) != 0u);
    return isValid ? history : NO_HISTORY;
}

#endif
