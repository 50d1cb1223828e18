// How much the light around a pixel has changed since its history was made. TAA's clamp alone cannot follow a change,
// since it lets through as much stale light as the neighbourhood has contrast or noise.
//
// With d = current - history and s = max(current, history), a set of n pixels gives the lesser of two estimates:
//
//     |mean(d / s)| - TAA_CHANGE_Z_SCORE deviation(d / s) / sqrt(n)        |sum(d)| / sum(s)
//
// A texture's aliasing barely moves the first. Noise, which is skewed but has a mean of 0, barely moves the second.
#ifndef AGLOW_RENDERER_TAA_CHANGE_GLSL
#define AGLOW_RENDERER_TAA_CHANGE_GLSL

#include "renderer/taa_history.glsl"

struct ChangeSums {
    vec4 absolute; // Of d and s.
    vec4 relative; // Of d / s, and n.
    vec3 squares;  // Of d / s.
};

const ChangeSums NO_CHANGE = ChangeSums(vec4(0.0), vec4(0.0), vec3(0.0));

shared vec4 differences[64]; // d and s, for each pixel of the workgroup.
shared ChangeSums windows[9];

ChangeSums added(ChangeSums a, ChangeSums b) {
    return ChangeSums(a.absolute + b.absolute, a.relative + b.relative, a.squares + b.squares);
}

float changeOf(ChangeSums sums) {
    float count = sums.relative.a;
    if (count < 6.0) {
        return 0.0; // Too few to tell their deviation.
    }
    vec3 mean = sums.relative.rgb / count;
    vec3 standardError = sqrt(max(sums.squares / count - mean * mean, 0.0) / count);
    return largest(min(abs(mean) - TAA_CHANGE_Z_SCORE * standardError, abs(sums.absolute.rgb) / sums.absolute.a));
}

// From 0 to 1. A window of 3 x 3 pixels finds a moving shadow, and the whole workgroup a change on a fine texture.
// Pixels on an edge are left out, since the jitter alone changes them. All threads of the workgroup call this.
float changeOfLight(vec3 current, History history) {
    bool counts = history.frames > 0.0 && isSmoothAlong(ivec2(1, 0)) && isSmoothAlong(ivec2(0, 1));
    differences[gl_LocalInvocationIndex] =
        counts ? vec4(current - history.color, largest(max(abs(current), abs(history.color)))) : vec4(0.0);
    barrier();

    ivec2 thread = ivec2(gl_LocalInvocationID.xy);
    ivec2 corner = clamp(thread - 1, 0, 5);
    ChangeSums window = NO_CHANGE;
    [[unroll]] for (int i = 0; i < 9; ++i) {
        vec4 difference = differences[8 * (corner.y + i / 3) + corner.x + i % 3];
        vec4 relative = difference / max(difference.a, 1e-30);
        window = added(window, ChangeSums(difference, relative, relative.rgb * relative.rgb));
    }
    // Nine of the windows cover the workgroup, and overlap a little.
    if (thread % 3 == ivec2(1)) {
        windows[thread.y / 3 * 3 + thread.x / 3] = window;
    }
    barrier();

    ChangeSums whole = NO_CHANGE;
    [[unroll]] for (int i = 0; i < 9; ++i) {
        whole = added(whole, windows[i]);
    }
    return max(changeOf(window), changeOf(whole));
}

#endif
