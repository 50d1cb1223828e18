#ifndef AGLOW_SHADOWS_RECORDS_H
#define AGLOW_SHADOWS_RECORDS_H

#include "shadows/tuning.h"
#include "view/records.h"

AGLOW_SHARED_BEGIN(shadows)

#ifdef __cplusplus
using view::Reprojection;
#endif

// Specialisation constants.
const uint SPEC_SAMPLER = 4;
const uint SPEC_TAPS = 5;
const uint SPEC_SEARCH = 6;
const uint SPEC_RATIO = 7;
const uint SPEC_SHARES_RAYS = 8;
const uint SPEC_HIGHLIGHTS = 9;

// ---- The sun

struct SunConstants {
    vec3 toSun;
    float versine; // 1 - cos of its angular radius.
    float sinRadius;
    float bias;
};

struct FilterConstants {
    vec3 toSun;
    float tangent; // Of the sun's angular radius.
    vec3 exit;     // From the eye, the corner of the scene's bounds that lies toward the sun.
    float radius;  // Of all penumbrae, if the blocker search is off.
    float bias;
};

const uint TILES_PER_SIDE = 32;
const uint MAX_CASCADES = 10;

struct TraceConstants {
    vec3 x;
    float top; // The height from which rays start.
    vec3 y;
    uint tileSize;
    vec3 toSun;
    float finestTexel;
    ivec2 firstTiles[MAX_CASCADES];
};

// ---- Lamps

const uint DIRECTIONAL_SHAPE = 0xFF; // Of a LocalLight that stands for a directional light along its `axis`.

// How often a tile's texels have lately picked a lamp. Older picks count less.
struct TileLamp {
    uint light; // NO_LIGHT_INDEX in an empty place.
    float picks;
    float visiblePicks; // Those that saw it.
    float hardPicks;    // Those for which it was small enough to cast a hard shadow.
};

const uint OTHER_LAMPS = TILE_LAMPS; // The place after the list counts all lamps that are not listed, together.

struct LampTile {
    TileLamp lamps[TILE_LAMPS + 1]; // The key lamps come first.
    float totalPicks;
    uint keyCount;
    uint label;        // A hash of the key lamps' indices.
    uint isRelabelled; // Whether they differ from the last frame's.
};

struct LampConstants {
    Reprojection reprojection;
    vec3 originShift; // From the scene's origin to the one that it had in the last frame.
    int lastStep;     // 0 if the last frame's tiles are of no use.
};

AGLOW_SHARED_END

#endif
