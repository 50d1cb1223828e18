#version 460
// Auto-exposure, second pass. Maps the image's log-average luminance to middle grey, and then darkens it as far as its
// brightest surfaces need to stay below the tone map's shoulder. In stops, with L for luminance:
//
//     key      = log2(MIDDLE_GREY) - mean(log2(L))
//     exposure = key - mean(clamp(key + log2(diffuse L / shoulder), 0, EXPOSURE_MAX_HIGHLIGHT_STOPS))
//
// The first mean leaves out the darkest and the brightest pixels. The second is over the few percent of the picture
// whose diffusely reflected light is brightest. One workgroup reads meter.comp's histograms, and clears them for the
// next frame. The result is 0 if all metered pixels are black.
//
// Reinhard et al. 2002, "Photographic Tone Reproduction for Digital Images": the log-average and the key value.
#include "gpu/pass.glsl"

#include "renderer/display.glsl"

WRITES(0, uint histograms[]);
WRITES(1, float exposure); // A linear factor, without the compensation. It holds the last frame's at first.

const uint BINS_PER_THREAD = HISTOGRAM_BINS / 64u;
shared vec2 counts[64];      // Of the samples in each thread's bins, in both histograms.
shared float keySums[64];    // Over those of them that count, of log2(L).
shared float darkenings[64]; // Likewise, of the stops by which they exceed the shoulder.

// Those of a bin's samples whose ranks lie in some range.
struct BinPart {
    float count;
    float offset; // Of their mean from the bin's centre, in bins, toward higher ranks.
};

// Sorted by luminance, the bin's samples have the ranks from `first` on, and are taken to lie evenly across it.
BinPart partWithin(float first, float count, vec2 range) {
    vec2 ranks = clamp(range - first, 0.0, count);
    return BinPart(ranks.y - ranks.x, 0.5 * (ranks.x + ranks.y) / max(count, 1.0) - 0.5);
}

float adapted(float metered) {
    if (display.adaptation >= 1.0 || exposure == 0.0) {
        return metered;
    }
    return metered > 0.0 ? exposure * exp2(display.adaptation * (log2(metered) - log2(exposure))) : exposure;
}

void main() {
    uint thread = gl_LocalInvocationIndex;
    uint firstBin = thread * BINS_PER_THREAD;
    vec2 bins[BINS_PER_THREAD];
    vec2 own = vec2(0.0);
    for (uint i = 0u; i < BINS_PER_THREAD; ++i) {
        bins[i] = vec2(histograms[firstBin + i], histograms[HISTOGRAM_BINS + firstBin + i]);
        histograms[firstBin + i] = 0u;
        histograms[HISTOGRAM_BINS + firstBin + i] = 0u;
        own += bins[i];
    }
    counts[thread] = own;
    barrier();

    // Prefix sums give the ranks of this thread's samples: from the darkest in the first histogram, and from the
    // brightest in the second.
    float darker = 0.0;
    float brighter = 0.0;
    float total = 0.0;
    for (uint i = 0u; i < 64u; ++i) {
        darker += i < thread ? counts[i].x : 0.0;
        brighter += i > thread ? counts[i].y : 0.0;
        total += counts[i].x;
    }
    vec2 keyRanks = max(total, 1.0) * vec2(EXPOSURE_MIN_QUANTILE, EXPOSURE_MAX_QUANTILE);
    float sum = 0.0;
    for (uint i = 0u; i < BINS_PER_THREAD; darker += bins[i++].x) {
        BinPart part = partWithin(darker, bins[i].x, keyRanks);
        sum += part.count * stopsOfBin(float(firstBin + i) + part.offset);
    }
    keySums[thread] = sum / (keyRanks.y - keyRanks.x);
    barrier();

    float key = log2(MIDDLE_GREY);
    for (uint i = 0u; i < 64u; ++i) {
        key -= keySums[i];
    }
    float shoulder = display.toneMap == TONE_MAP_AGX       ? AGX_SHOULDER
                     : display.toneMap == TONE_MAP_NEUTRAL ? NEUTRAL_SHOULDER
                                                           : FILMIC_SHOULDER;
    vec2 highlightRanks = max(total, 1.0) * vec2(EXPOSURE_MIN_HIGHLIGHT_AREA, EXPOSURE_FULL_HIGHLIGHT_AREA);
    sum = 0.0;
    for (uint i = BINS_PER_THREAD; i-- > 0u; brighter += bins[i].y) {
        BinPart part = partWithin(brighter, bins[i].y, highlightRanks);
        float excess = key + stopsOfBin(float(firstBin + i) - part.offset) - log2(shoulder);
        sum += part.count * clamp(excess, 0.0, EXPOSURE_MAX_HIGHLIGHT_STOPS);
    }
    darkenings[thread] = sum / (highlightRanks.y - highlightRanks.x);
    barrier();

    if (thread == 0u) {
        float stops = key;
        for (uint i = 0u; i < 64u; ++i) {
            stops -= darkenings[i];
        }
        exposure = display.exposure > 0.0 ? display.exposure : adapted(total > 0.0 ? exp2(stops) : 0.0);
    }
}
