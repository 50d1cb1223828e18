// The kinds of sampler, and how their table lies in memory. Part of shadow_sampler.glsl. C++ includes it too.
#ifndef AGLOW_SAMPLER_LAYOUT_GLSL
#define AGLOW_SAMPLER_LAYOUT_GLSL

// In the order of aglow::ShadowSampler.
const uint AGLOW_WHITE = 0;
const uint AGLOW_POISSON = 1;
const uint AGLOW_SOBOL = 2;
const uint AGLOW_BLUE = 3;

// First comes a word for each pixel of a tile. From the top: two coordinates of a scrambling key, two of blue noise,
// and a ranking key.
const uint AGLOW_TILE_SIZE = 64;
const uint AGLOW_KEY_BITS = 7;
const uint AGLOW_RANK_BITS = 4;

// Then points of the unit square: x in the upper half of a word, y in the lower.
const uint AGLOW_SOBOL_START = AGLOW_TILE_SIZE * AGLOW_TILE_SIZE;
const uint AGLOW_SOBOL_POINTS = 256;
const uint AGLOW_POISSON_START = AGLOW_SOBOL_START + AGLOW_SOBOL_POINTS;
const uint AGLOW_POISSON_POINTS = 16;

#endif
