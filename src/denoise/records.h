// What the denoiser keeps on the GPU.
#ifndef AGLOW_DENOISE_RECORDS_H
#define AGLOW_DENOISE_RECORDS_H

#include "denoise/tuning.h"
#include "view/records.h"

AGLOW_SHARED_BEGIN(denoise)

#ifdef __cplusplus
using view::Reprojection;
#endif

// A texel stands for a square of `screen.step` pixels. A quad is 2 x 2 texels.
const int BLOCK_SIDE = 4; // In texels. Change detection sums over blocks.
const int TILE_SIDE = 16; // In texels. A tile samples 1 to 4 texels of each of its quads in a frame, its rate.
const uint MAX_RATE = 4;
const uint TILE_IS_STILL = 8; // A flag above a tile's rate: most of it has not moved on the screen.

// Specialisation constants.
const uint SPEC_FILTER_PASS = 4;
const uint SPEC_KNOWN_LIGHT = 5;
const uint SPEC_SPECULAR = 6;

// Sums over the texels of a block or a window.
struct BlockSums {
    vec3 difference; // The fast history less the slow one.
    float variance;  // Of that sum, in its largest channel.
    vec3 light;      // The slow history.
    float movers;    // The number of texels whose latest sample saw something move.
};

struct Correction {
    vec3 gain;      // The relative change of the slow history.
    float replaced; // The part of it that the fast history then replaces.
};

// Most frames of most scenes have no glossy texel. So specular light launches its later passes indirectly, and they
// stay at no groups until reproject.comp finds one.
struct Launches {
    uvec4 samples, blocks, texels;
};

const int BLOCK_GROUP_SIDE = 8;
const int TEXEL_GROUP_WIDTH = 16;
const int TEXEL_GROUP_HEIGHT = 8;

struct DenoiseConstants {
    Reprojection reprojection;
    int lastStep;
    float historyKept;    // The factor on the last frame's numbers of samples. 0 drops the history.
    float correctionRate; // The part of a smooth change that is applied in a frame, even if it is lost in the noise.
    uint minRate;
};

AGLOW_SHARED_END

#endif
