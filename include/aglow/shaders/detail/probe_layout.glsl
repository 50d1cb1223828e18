// How probes lie in memory. Part of irradiance.glsl, and no interface of its own: any of it may change.
// C++ includes it too.
#ifndef AGLOW_PROBE_LAYOUT_GLSL
#define AGLOW_PROBE_LAYOUT_GLSL

#include "baked_layout.glsl"

const uint AGLOW_MAX_CASCADES = 21;   // Five for each of four foci, and one that holds everything.
const uint AGLOW_ATLAS_COLUMNS = 256; // Each probe has a tile in each atlas.
const float AGLOW_FADE_CELLS = 1.5F;  // The border over which a cascade gives way to the next.

// A probe's record is one word. Its lowest byte indexes the table of offsets.
const uint AGLOW_OFFSET_BITS = 0xFFU;
const uint AGLOW_EXPONENT_SHIFT = 8; // A float's exponent, which scales its half-float irradiance.
const uint AGLOW_EXPONENT_BITS = 0xFFU << AGLOW_EXPONENT_SHIFT;
const uint AGLOW_CONFIDENCE_SHIFT = 16; // 0 until it has light; new probes fade in.
const uint AGLOW_FULL_CONFIDENCE = 7;
const uint AGLOW_CONFIDENCE_BITS = AGLOW_FULL_CONFIDENCE << AGLOW_CONFIDENCE_SHIFT;
const uint AGLOW_NO_NEARBY_GEOMETRY = 1U << 19U; // No surface touches the cells around it.
const uint AGLOW_BEHIND_SHELL = 1U << 29U;       // It sees many back faces, and much of the sky.
const uint AGLOW_INACTIVE = 1U << 20U;           // It is inside geometry.
const uint AGLOW_CELL_READY = 1U << 21U;         // The cell whose lowest corner it is has been classified.
const uint AGLOW_CELL_CUT = 1U << 22U;           // Geometry cuts that cell, and its AglowCell says how.
const uint AGLOW_CELL_HAS_POCKET = 1U << 31U;    // That cell is cut, and also has a pocket.
// The other bits are the library's own.

// Up to four planes part a cell into 16 regions, and each region knows the probes that it can see.
const uint AGLOW_CELL_PLANES = 4;
const uint AGLOW_CELL_REGIONS = 1U << AGLOW_CELL_PLANES;
const float AGLOW_ON_PLANE = 0.04F; // In cells: a surface this near a plane may count as lying in it.

// Flags in the lowest bits of a packed plane's first two numbers. Each says that surfaces which face that way may lie
// up to AGLOW_ON_PLANE behind the plane. Without it, a point that is behind by more than rounding is in mid-air.
const uint AGLOW_LOOSE_FACING_POSITIVE = 1U;
const uint AGLOW_LOOSE_FACING_NEGATIVE = 1U << 16U;
const uint AGLOW_LOOSE_BITS = AGLOW_LOOSE_FACING_POSITIVE | AGLOW_LOOSE_FACING_NEGATIVE;

// A region's entry has 16 bits, in one of three forms:
// - The low byte has a bit for each corner that it sees, and the high byte for each that it might see.
// - The low byte is 0, and the high byte holds this flag and a fallback probe, as an argument for aglowAroundCell.
// - All are 0, in a closed space that holds no probe.
const uint AGLOW_FALLBACK_PROBE = 0x8000U;

struct AglowCell {
    uvec2 planes[AGLOW_CELL_PLANES];      // Four signed 16-bit numbers each, about the cell's centre.
    uint regions[AGLOW_CELL_REGIONS / 2]; // 16 bits each.
};

// A pocket is a convex space within a cell that the grid's probes do not see into. It gets a probe from a pool, which
// is a hash table with linear probing. That probe has no cell, so its AglowCell describes the pocket: `planes` and the
// first four words of `regions` hold planes that face inward, and the other words are these.
const uint AGLOW_POCKET_PLANES = 6;
const uint AGLOW_POCKET_KEY_WORD = 4;      // One more than the index of the pocket's cell, or 0 in a free slot.
const uint AGLOW_POCKET_POSITION_WORD = 5; // Three floats: the probe's position, in cells from the cell's centre.
const uint AGLOW_POCKET_ATTEMPTS = 16;     // The slots in which a cell's pocket may be.

// One level of a clipmap: a box of probes on an endless grid. Its slots wrap around as it scrolls, so a probe keeps its
// slot for as long as it is inside.
struct AglowCascade {
    vec3 firstPosition; // Of its lowest probe.
    uint firstIndex;
    vec3 spacing;
    float minSpacing; // The unit of offsets. The axes' spacings differ only in classic DDGI.
    ivec3 size;
    float maxDistance; // The distance maps hold fractions of this.
    ivec3 wrap;        // The lowest probe's slot.
    uint level;        // From 0 for the finest. Each focus has a cascade of every level but the last.
    vec3 fadeMin;      // Where its weight reaches 0, in cells from the lowest probe.
    uint unused1;
    vec3 fadeMax;
    uint unused2;
};

struct AglowGrid {
    AglowCascade cascades[AGLOW_MAX_CASCADES]; // Finest first.
    vec2 tileUv;                               // The size of a tile in either atlas.
    float irradianceRadius;                    // Half the width of the octahedral map, in tiles.
    float distanceRadius;
    uint cascadeCount;
    uint hasCells; // 0 in classic DDGI.
    uint hasByteOffsets;
    uint probeCount; // The cascades' probes, then the sky probe, then the pockets'. Classic DDGI has only the first.
    vec3 sceneMin;   // The scene's bounds.
    uint skyProbe;   // It lies so far from the scene that it sees nothing but the sky.
    vec3 sceneMax;
    uint firstPocket;
    vec3 innerMin; // A box around the scene and the cascades. Beyond it, their light fades to the sky probe's.
    uint pocketCount;
    vec3 innerMax;
    uint unused;
    AglowBake bake;
};

#endif
