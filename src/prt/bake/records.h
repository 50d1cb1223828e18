// The inputs and results of the baker's passes. Positions are in the bake's space.
#ifndef AGLOW_PRT_BAKE_RECORDS_H
#define AGLOW_PRT_BAKE_RECORDS_H

#include "prt/data/records.h"

AGLOW_SHARED_BEGIN(prt)

const uint PROBES_PER_CORNER = 4; // As AGLOW_PROBES_PER_CORNER.

// The result of relocate.comp for one corner.
struct CornerProbes {
    vec4 probes[PROBES_PER_CORNER]; // Positions, nearest to the corner first. W is 1 for those that exist.
};

// A point in a leaf, from which visibility.comp traces to the probes of the leaf's corners.
struct VisibilitySample {
    vec3 position;
    float width; // Of the leaf.
    vec3 normal; // 0 for a point in open air.
    uint unused;
    uvec4 cornerIndices[2]; // The CornerProbes of the leaf's eight corners.
};

struct VisibilityResult {
    uint visibleProbes; // PROBES_PER_CORNER bits for each corner.
    float occlusion;    // Ambient occlusion within one leaf width. 0 is unoccluded.

    // These are measured only where no probe is visible.
    uint isInsideSolid;
    float escapeFraction; // Of its rays, those that went further than a crack, or a thin solid, is wide.
    float freeHeight;     // The distance to the first hit along the normal, in leaf widths, up to 1.
};

// What one ray of capture.comp found. Hits with the same `region` and `key` belong to the same surfel.
struct CaptureHit {
    float x, y, z; // Not a vec3, which would pad the record from 40 bytes to 48.
    uint region;   // The link to the hit's region, or to its leaf if it has none. 0 if the ray has no surfel.
    uint key;      // See below. For a ray that has no surfel, the number of the sky's patch.
    uint normal;   // These three are packed as in a Surfel.
    uint albedo;
    uint emission;
    uint directionAndWeight; // As in a TransferEntry. 0 for a ray that is discarded.
    uint tint;               // Of the glass on its way, from packEntryTint. 0 if that is white.
};

// A key holds, from its lowest bit: the normal's dominant axis and sign (3 bits); the subcell of the leaf along X, Y
// and Z (2 bits each); whether the triangle was hit from behind; whether the hit sees the subcell's centre; the
// instance.
const uint KEY_FACING_MASK = 7;
const uint KEY_INSTANCE_SHIFT = 11;

// The result of bounce_probes.comp for one surfel, by descending weight.
struct BounceProbes {
    uvec4 probes;
    vec4 weights;
};

struct BakeConstants {
    vec3 origin; // Of the bake, in the scene's space.
    uint count;  // Of the jobs in this dispatch.
    float clearance;
    float backFaceShare;
    float maxSolidWidth; // A closed double-sided shell that is wider than this is a room.
    float maxOffset;
    float minRoomWidth; // A shell of back faces that is narrower than this is a solid, whatever it holds.
    float sceneWidth;   // The longest side of the bake's bounds.
    uint candidateCount;
    uint firstSeed;   // Of the first probe's random numbers.
    uint uniformRays; // For each probe, as is the next.
    uint emitterRays;
    uint surfelsPerEdge;
    uint surfaceLayer;
};

AGLOW_SHARED_END

#endif
