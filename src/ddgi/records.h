// What DDGI keeps on the GPU, besides the probes that a lookup reads.
#ifndef AGLOW_DDGI_RECORDS_H
#define AGLOW_DDGI_RECORDS_H

#include "ddgi/tuning.h"
#include "probes/records.h"

#ifdef __cplusplus
#include "probes/layout.h"
namespace aglow::ddgi {
using probes::AGLOW_MAX_CASCADES, probes::MAX_FOCI;
}
#else
#include "probes/lookup.glsl"
#endif

AGLOW_SHARED_BEGIN(ddgi)

const uint GROUP_SIZE = 64;           // The threads that work on one probe.
const uint SCHEDULE_GROUP_SIZE = 256; // The scheduling passes have a thread for each probe.
const uint MAX_RAYS_PER_PROBE = 256;
const uint OFFSET_COUNT = 256; // The offsets among which relocation chooses.

// Specialisation constants.
const uint SPEC_SAMPLING = 4;
const uint SPEC_SHARED_BLEND = 5;
const uint SPEC_PACKED = 6;
const uint SPEC_RAYS_PER_PROBE = 7;
const uint SPEC_READS_CACHE = 8;
const uint SPEC_SAMPLES_LIGHTS = 9;

// In the order of RaySampling.
const uint FIBONACCI = 0;
const uint UNIFORM = 1;
const uint RIS = 2;
const uint RESTIR = 3;
const uint GUIDED = 4;

// Each frame has three lists of jobs. A job is the index of a probe. The first two kinds are called placement.
const uint RELOCATION_JOBS = 0;
const uint CELL_JOBS = 1;
const uint UPDATE_JOBS = 2;

// A probe requests a job with a priority, of which 0 is the most urgent. One histogram counts all requests: it has the
// bins of the three lists in a row, and then those of a census of the probes.
const uint PLACEMENT_PRIORITIES = 16; // Of each of the first two lists.
const uint UPDATE_PRIORITIES = 32;
const uint FIRST_CELL_BIN = CELL_JOBS * PLACEMENT_PRIORITIES;
const uint FIRST_UPDATE_BIN = UPDATE_JOBS * PLACEMENT_PRIORITIES;
const uint REQUEST_BINS = FIRST_UPDATE_BIN + UPDATE_PRIORITIES;
const uint AWAKE_BIN = REQUEST_BINS; // These four are the fields of Census.
const uint UNFINISHED_BIN = REQUEST_BINS + 1;
const uint RESTARTING_BIN = REQUEST_BINS + 2;
const uint SETTLED_BIN = REQUEST_BINS + 3;
const uint CENSUS_BINS = 4;
const uint HISTOGRAM_BINS = REQUEST_BINS + CENSUS_BINS;
const uint FULLY_SETTLED = 1024; // What a probe that sleeps adds to Census::settled.
const uint NO_REQUEST = 0xFF;

// The most rays that a placement job traces, and what they count against the budget. A cell's search for a pocket
// comes on top, and in nearly all cells takes fewer rays than their fallbacks leave over.
const uint RELOCATION_RAYS = 4 * GROUP_SIZE;
const uint PLANE_RAYS = 4 * GROUP_SIZE; // The first of a cell's rays, which find its planes.
const uint CORNER_RAYS = 16 * 8;        // From each of its regions to each corner.
const uint FALLBACK_RAYS = PLANE_RAYS;  // One for each thread of cells.comp.
const uint CELL_RAYS = PLANE_RAYS + CORNER_RAYS + FALLBACK_RAYS;
const uint RELOCATION_COST = RELOCATION_RAYS / PLACEMENT_RAYS_PER_BUDGET_RAY;
const uint CELL_COST = CELL_RAYS / PLACEMENT_RAYS_PER_BUDGET_RAY;

// The bits of ProbeState::flags. A probe owns the cell whose lowest corner it is.
const uint IN_USE = 1;
const uint NEEDS_RELOCATION = 2;
const uint NEEDS_CELL = 4;
const uint CELL_PROBE_MOVED = 8; // A probe that the cell depends on has moved since the cell was classified.
const uint INVALIDATED = 16;     // The application asked it to forget its light in this frame.
const uint STARTING = 32;        // It came with a start or a cut, and has had few updates yet.
const uint REACTIVATED = 64;     // It has found light while it was inactive, and the scene has not changed since.

// How much of its stored irradiance a probe keeps. schedule/history.glsl has the rules.
struct History {
    float blendWeight;    // Of the next update: 1 - hysteresis.
    float bouncesPending; // The further updates for which the weight stays at 1. It is 0 unless the weight is 1.
};

// Running statistics of a probe's luminance, averaged over the sphere. See schedule/change_detection.glsl.
struct ChangeDetector {
    float mean;     // Blended like the irradiance.
    float latest;   // Of the last update alone.
    float variance; // Of one update, relative to the mean squared.
    float zScore;   // How far recent updates lay to one side of the mean, in standard deviations.
    float peak;     // Of `mean`, decaying slowly.
    uint detectedFrame;
};

struct ProbeState {
    ivec3 gridCoord; // Its position on its cascade's endless grid, in spacings.
    uint flags;
    History history;
    uint updateCount; // Since it was placed where it is.
    uint updatedFrame;
    ChangeDetector detector;
    uint dirtyFrame;   // When a change of the scene last reached it.
    uint waitingSince; // The frame in which it first needed the placement jobs that it waits for.
    float guideMean;   // The mean luminance as guiding sees it, which follows changes faster than the history.
    uint unused0, unused1, unused2;
};

// Where the scene has changed in this frame, and by how much. It may stand for several changes, so it serves only
// to estimate how much history to drop.
struct DirtyRegion {
    vec3 min;
    float area; // Of the surface that was covered, uncovered or recoloured.
    vec3 max;
    float intensity;    // Of the light that was switched or moved.
    float displacement; // How far that light moved. It is huge for one that was switched.
    float range;        // Of that light.
    uint changesGeometry;
    uint unused;
};

const uint MAX_DIRTY_REGIONS = 32;

// A box in which probes must look at the geometry again. These are never merged: placement is expensive, and the union
// of two boxes holds all the space between them.
struct DirtyBox {
    vec3 min;
    uint isInvalidated; // By the application, which also makes the probes forget their light.
    vec3 max;
    uint unused;
};

// Where a cascade has scrolled to.
struct CascadeScroll {
    ivec3 firstCell;
    float bouncesPending; // For the probes that it gains in this frame.
};

struct FrameConstants {
    CascadeScroll scrolls[AGLOW_MAX_CASCADES];
    vec4 foci[MAX_FOCI];
    uvec3 unused;
    uint number;
    uvec3 tierPeriods;
    uint rayBudget;
    uvec3 listStarts; // In the buffer of jobs.
    uint isClassic;
    uvec3 listSizes;
    uint detectsChanges;
    vec3 toSun;
    float globalChange; // The fraction of every probe's light that the sun, the sky and directional lights changed.
    vec2 tierDistances;
    float farHitDistance;
    uint dirtyRegionCount;
    uint round;            // Within the application's frame. It is above 0 only while rays are boosted.
    uint startingCascades; // A bit for each that has started or teleported in this frame.
    uint focusCount;
    uint groupSize; // GROUP_SIZE, for `notUnrolled`.
    DirtyRegion dirtyRegions[MAX_DIRTY_REGIONS];
};

// The arguments of an indirect dispatch, and the number of items that it covers.
struct Launch {
    uvec3 groups;
    uint count;
};

// Sums over all probes.
struct Census {
    uint awake;
    uint unfinished; // Those that request placement, or have no light yet.
    uint restarting; // Those that are active, and keep no history.
    uint settled;
};

struct Schedule {
    Launch lists[3]; // A group for each job.
    Launch rays;     // A thread for each ray of the update jobs.
    Census census;
    uint updatesInFrame; // This and the next are sums over the frame's rounds so far.
    uint budgetedRaysInFrame;
};

// The packed hits: one row of groups for those that get direct light, and one for the rest. Their list
// follows it in its buffer.
struct Packing {
    Launch launch; // Its count is that of all rays. The second row is packed from there backward.
    uint counts[2];
};

// What the rays of one update share.
struct RayBundle {
    vec3 origin;
    uint seed;
    uvec3 unused;
    uint emitterRays; // Its last rays sample the emitters.
};

struct Ray {
    uint direction;
    float solidAngle; // Its weight in the estimator: 1 / (N pdf).
};

struct RayResult {
    vec3 radiance;
    float distance; // Negative if the probes at the hit had no light yet.
};

const uint GUIDE_SIZE = 16;
const uint GUIDE_TEXELS = GUIDE_SIZE * GUIDE_SIZE;
const uint GUIDE_SAMPLE_COUNT = 16;

// A bright point in the world that a probe has found, or has taken over from a neighbour.
struct GuideSample {
    uvec2 offsetAndCount; // Half floats: from the probe, in spacings, and the confidence weight M, in updates.
    uint normal;
    float fluence; // An estimate of the luminance above the threshold, integrated over the sphere.
};

// The sample that ReSTIR keeps for one of a probe's rays.
struct Reservoir {
    vec3 radiance;
    float weight; // The unbiased contribution weight W, which stands in for 1 / pdf.
    uint direction;
    float distance;
    uint normal;
    float count; // The confidence weight M.
};

AGLOW_SHARED_END

#endif
