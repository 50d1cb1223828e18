#version 460
// Adds this frame's rays to the guide of their tile (guiding.glsl). It has a group for each tile, and a thread for each
// bin.
#include "gpu/pass.glsl"

#include "denoise/records.h"
#include "resolve/records.h"

THREADS(GUIDE_BINS, 1);
READS(0, uint reports[]);
WRITES(1, vec2 guideSums[]);

// Floats would sum differently with each order of the threads. So each bin first finds its brightest ray, and then sums
// in fixed point below that.
shared uint peaks[GUIDE_BINS];
shared uint sums[GUIDE_BINS]; // Above the nine bits of the number of rays.

const float UNITS_PER_PEAK = 16384.0;

void main() {
    uint thread = gl_LocalInvocationIndex;
    uint tile = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
    peaks[thread] = sums[thread] = 0u;
    barrier();

    uvec4 own;
    [[unroll]] for (uint turn = 0u; turn < MAX_RATE; ++turn) {
        own[turn] = reports[(tile * MAX_RATE + turn) * GUIDE_BINS + thread];
        if (own[turn] != 0u) {
            atomicMax(peaks[own[turn] % GUIDE_BINS], own[turn] & ~0xFFu);
        }
    }
    barrier();

    [[unroll]] for (uint turn = 0u; turn < MAX_RATE; ++turn) {
        uint bin = own[turn] % GUIDE_BINS;
        if (own[turn] != 0u) {
            float relative = uintBitsToFloat(own[turn] & ~0xFFu) / max(uintBitsToFloat(peaks[bin]), 1e-30);
            atomicAdd(sums[bin], uint(UNITS_PER_PEAK * relative * relative) << 9 | 1u);
        }
    }
    barrier();

    float peak = uintBitsToFloat(peaks[thread]);
    vec2 latest = vec2(float(sums[thread] >> 9) / UNITS_PER_PEAK * peak * peak, sums[thread] & 511u);
    guideSums[tile * GUIDE_BINS + thread] = GUIDE_DECAY * guideSums[tile * GUIDE_BINS + thread] + latest;
}
