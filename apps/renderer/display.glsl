// What the passes from linear light to the display share.
#ifndef AGLOW_RENDERER_DISPLAY_GLSL
#define AGLOW_RENDERER_DISPLAY_GLSL

#include "renderer/records.h"
#include "renderer/tuning.h"
#include "sampling/color.glsl"

THREADS(8, 8);
CONSTANTS(DisplayConstants display);

// The histograms' bins lie at equal steps of log2(luminance), with a luminance of 1 in the middle.
float binOfStops(float stops) {
    return stops * HISTOGRAM_BINS_PER_STOP + float(HISTOGRAM_BINS / 2u);
}

float stopsOfBin(float bin) {
    return (bin - float(HISTOGRAM_BINS / 2u)) / HISTOGRAM_BINS_PER_STOP;
}

#endif
