// A loaded bake as the GPU holds it. Positions are in the bake's space.
//
// A patch is anything that a probe can see: a piece of the sky, a surfel or a cluster of surfels. Patches and probes
// each have a number, which is fixed by the bake, and a slot in their buffers, which they get when their block is
// loaded.
#ifndef AGLOW_PRT_DATA_RECORDS_H
#define AGLOW_PRT_DATA_RECORDS_H

#include "base/shared.h"

AGLOW_SHARED_BEGIN(prt)

// The threads in a work group, in all passes over probes, surfels and rays.
const uint GROUP_SIZE = 64;

// The sky is a longitude-latitude grid, which takes the first patch numbers. SKY_PATCHES is its size rounded up to
// whole pages.
const uint SKY_COLUMNS = 22;
const uint SKY_ROWS = 11;
const uint SKY_PATCHES = 256;

// The height of the cluster hierarchy above the surfels.
const uint CLUSTER_LEVELS = 5;

// Solid angles are half floats in this unit, which keeps both a whole sphere and a tiny emitter in range. Bake files
// use it too, so a change needs a conversion in src/bakefile.
const float STERADIANS_PER_UNIT = 1.0F / 4096;

// One non-zero element of the sparse transfer matrix: how much a patch contributes to a probe, or to a cluster.
struct TransferEntry {
    uint patchNumber;
    // The low half is the direction from the probe, octahedral in two signed bytes. The high half is a half float: the
    // solid angle for a probe, or the relative weight of a cluster's member.
    uint directionAndWeight;
};

// A probe's reach, in widths of the largest leaf that uses it. Points that are further away give it little weight.
const float REACH_PER_LEAF_WIDTH = 1.5F;

struct ProbeRecord {
    vec3 position;
    uint offset;     // How far relocation moved it from its corner, in leaf widths, as snorm8x4.
    uint firstEntry; // Its row of the transfer matrix.
    uint entryCount;
    // So many of its first entries are seen through coloured glass. After the row comes one more entry for each of
    // those, whose second word is the tint: see unpackEntryTint.
    uint tintCount;
    uint isInOpenAir;   // No surface is near it.
    float reach;        // The longest distance that its distance map holds.
    uint surfaceNormal; // Of the nearest surface within that distance, as snorm8x4. 0 for none.
    uint distanceMap;   // These two are set when it is loaded. This one is as in an AglowBakedProbe.
    uint isLoaded;      // 0 in an empty slot.
};

struct Surfel {
    vec3 position; // Slightly off its surface, so that rays can start from it.
    uint normal;   // snorm8x4.
    uvec4 probes;  // The numbers of the probes that give it indirect light, or AGLOW_NO_PROBE for none.
    uint weights;  // Their interpolation weights, as unorm8x4.
    uint albedo;   // The texture and vertex colour that multiply the material's albedo: square roots, as unorm8x4.
    uint emission; // The same for the material's emission.
    uint material; // An index into the bake's materials.
};

// A weighted mean of surfels and of smaller clusters, which stands for them when they are seen from afar.
struct Cluster {
    uint firstEntry; // Its members.
    uint entryCount;
    uint level; // From 1. Its members are surfels, or clusters of lower levels.
    uint slot;  // Of its PatchState. Set when it is loaded.
};

// The records below are not baked. The Store keeps them beside each loaded block, and relighting fills them in.

// Up to GROUP_SIZE consecutive surfels, which one work group relights together.
struct SurfelChunk {
    uint firstSlot; // Of their PatchStates.
    uint count;
    uint lastRelitFrame;
    uint lastChangedFrame; // The last frame in which the light of one of them changed visibly.
    vec3 centre;
    uint unused;
};

struct PatchState {
    vec3 radiance;      // Outgoing, and the same in all directions.
    uint lastUsedFrame; // The last frame in which a probe that is on screen read it.
};

// Together with probes::UsageFeedback, this decides when a probe is relit.
struct ProbeSchedule {
    vec3 markedMean;         // Its light when it last marked its surroundings as changing.
    uint lastBounceUseFrame; // The last frame in which it lit a surfel that an on-screen probe reads.
    uvec3 unused;
    uint lastRelitFrame;
};

AGLOW_SHARED_END

#endif
