// The memory layout of PRT probes, for shaders and for C++. It is internal to irradiance.glsl, and may change.
//
// Space is a grid of blocks, each an octree with probes at the corners of its leaves. A small BSP tree divides each
// leaf where walls do, and each such region lists the probes that are on its side of them.
#ifndef AGLOW_BAKED_LAYOUT_GLSL
#define AGLOW_BAKED_LAYOUT_GLSL

// A cell of layer l is 2^l voxels wide, and a block is one cell of this layer.
const uint AGLOW_BLOCK_LAYER = 10;
// A block with many leaves has a dense table of its cells at this layer, which lets a lookup skip the top of the
// octree.
const uint AGLOW_TABLE_LAYER = 6;

// Blocks are streamed, so they refer to probes by fixed numbers. A page table maps each number to a slot in the buffer,
// or to AGLOW_ABSENT if its block is not loaded.
const uint AGLOW_PAGE_SIZE = 64;
const uint AGLOW_ABSENT = 0xFFFFFFFFU;

// The tree buffer is an array of uvec4 rows. It begins with one row for each block: x is the link to its root, and y
// the row of its dense table, or 0. A link is the kind of a node and the index of its first row, or 0 for no node.
const uint AGLOW_ROW_BITS = 0x0FFFFFFFU;
const uint AGLOW_KIND_BITS = 3U << 30U;
const uint AGLOW_BRANCH = 1U << 30U; // In the octree, eight links. Inside a leaf, a plane and two links.
const uint AGLOW_LEAF = 2U << 30U;   // The link to its BSP tree, its layer, and a bit for each hanging corner.
const uint AGLOW_REGION = 3U << 30U; // Eight corner words.

// The link to a plane holds a two-bit tolerance level. Within AGLOW_MIN_TOLERANCE * 4^level leaf widths of the plane, a
// point's normal helps to decide its side. Bake files store the level, and so depend on this scale. Only those of
// version 1 have levels above 0.
const uint AGLOW_TOLERANCE_SHIFT = 28;
const float AGLOW_MIN_TOLERANCE = 0.01F;

// The lowest bit of a plane says that its surface is flat, so that only rounding can put that surface's points behind
// it.
const uint AGLOW_FLAT_PLANE = 1;

// A point is pushed to the side of a plane that its normal faces, by clamp(gain * |cosine| - deadZone, 0, 1)
// tolerances. A higher gain decides more slanted surfaces by their normals. The lowest tolerance levels are walls, and
// have a dead zone, or the tilted normals of a bumpy floor would push its points through the wall that stands on it.
// The baker classifies its samples with the same numbers, so existing bakes depend on them.
const float AGLOW_ALIGNMENT_GAIN = 4.0F;
const uint AGLOW_TIGHT_LEVELS = 2;
const float AGLOW_TIGHT_DEAD_ZONE = 2.0F;

// Walls can divide the space around a corner, and each side then has a probe of its own. Those probes have consecutive
// numbers. From its lowest bit, a corner word holds the first number, a bit for each of the probes that the region may
// see, and a weight for all of them from 0 to AGLOW_FULL_WEIGHT.
const uint AGLOW_PROBES_PER_CORNER = 4;
const uint AGLOW_CANDIDATES_SHIFT = 24;
const uint AGLOW_WEIGHT_SHIFT = 28;
const uint AGLOW_PROBE_BITS = (1U << AGLOW_CANDIDATES_SHIFT) - 1U;
const uint AGLOW_FULL_WEIGHT = 15;
const uint AGLOW_NO_PROBE = 0x0FFFFFFFU;

// A probe's distance map is an octahedral map whose outermost texels lie on the square's edges. A texel is two bytes:
// the mean distance to the surfaces in its direction, in units of the probe's reach, and twice the standard deviation.
const uint AGLOW_DISTANCE_MAP_SIDE = 12;

// Irradiance in three bands of spherical harmonics. The brightest things that the probe sees would make those ring, so
// their light is kept apart, and is reconstructed in another way. Most lookups are made along the normal of the surface
// that the probe lies beside, so a lobe around that normal makes the irradiance exact there:
//   E(n) = mean - brightMean + mean * sum c_i Y_i(n) + brightMean * aglowBrightShape(n) + residual * lobe(n).
struct AglowBakedProbe {
    vec3 position;
    uint isLit; // 0 until it has been relit for the first time.
    vec3 mean;
    float backFacingWeight; // Multiplies its weight for a surface that faces away from it.
    uvec4 coefficients[3];  // The eight c_i as half floats, for each of red, green and blue.
    uvec4 brightCoefficients;
    vec3 brightMean;
    float reach;         // The longest distance that its map holds.
    uvec2 wallPlane;     // Of a moving wall nearby, relative to the probe and in units of its reach. 0 for none.
    uvec2 surfaceNormal; // As half floats. 0 if no surface is near.
    vec3 residual;
    uint distanceMap; // The word of the tree buffer at which its map begins.
};

// Describes a whole bake. Baked positions, `min` and `max` are relative to `origin`.
struct AglowBake {
    vec3 origin;
    float voxel; // Its width, or 0 for DDGI probes.
    vec3 min;    // Lookups are clamped to these bounds.
    float spacing;
    vec3 max;
    float intensity;
    ivec3 blocks;
    uint firstPage; // The word of the tree buffer at which the probes' page table begins.
    vec3 unused;
    float bounceStrength;
};

#endif
