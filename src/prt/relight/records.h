// What the CPU and the relighting passes tell each other.
#ifndef AGLOW_PRT_RELIGHT_RECORDS_H
#define AGLOW_PRT_RELIGHT_RECORDS_H

#include "prt/data/records.h"

AGLOW_SHARED_BEGIN(prt)

// The current colours of a baked material.
struct SurfelMaterial {
    vec4 albedo;
    vec4 emission;
};

// The bounds, in the scene's space, of an instance whose part in the light the bake does not hold.
struct UnbakedInstance {
    vec3 min;
    uint kind; // PROP_MOVER, WALL_MOVER, or 0 if it is static.
    vec3 max;
    float intensity; // An upper bound on that of its emission, if the light sampler must find it. Otherwise 0.
};

const uint PROP_MOVER = 1;
const uint WALL_MOVER = 2;

// The rows of Sums.
const uint SH_TERMS = 9;
const uint BRIGHT_ROW = SH_TERMS;
const uint SURFACE_ROW = BRIGHT_ROW + 3;
const uint SUM_ROWS = SURFACE_ROW + 1;

// Sums over the samples of a probe's light: see projection.glsl. Rows 0 to 8 hold L W times a polynomial of
// aglowEvaluateSh each, in RGB, with the same sum for a radiance of 1 in alpha. The bright samples' constant term is in
// BRIGHT_ROW, in RGB, and their eight others follow it. SURFACE_ROW is like the first, with each sample weighted by its
// clamped cosine to the normal of the probe's surface.
struct Sums {
    vec4 rows[SUM_ROWS];
};

// One probe that this frame relights, on its way through the passes.
struct ProbeJob {
    uint slot; // NO_SLOT if its work group found nothing to do.
    uint isOnScreen;
    uint isInsideProp;
    uint hasEmitterSums;
    vec4 wallPlane; // As in an AglowBakedProbe.
    Sums patchSums;
    Sums emitterSums;
};

// The size of each of the two hash tables that follow the RelightActivity in its buffer: see schedule.glsl.
const uint CHANGE_CELLS = 16384;

// Written by the passes, and read back to learn when the light has converged.
struct RelightActivity {
    uint relitProbes; // These two count one frame's work.
    uint relitSurfels;
    uint lastChangedFrame;    // The last frame in which a surfel or a probe changed by more than the tolerance.
    uint lastPropagatedFrame; // The last frame in which such a change reached the top level of clusters.
};

struct RelightConstants {
    vec4 foci[4]; // In the bake's space. Only the probes within W of one are relit.
    uint frame;
    uint lastSceneChangeFrame;
    uint count; // Of the slots that this pass chooses from.
    uint level; // Of the clusters to average.
    float bounceStrength;
    float surfelWidth;
    float tolerance;   // The relative change below which light counts as converged.
    uint spotChecks;   // Whether slots that are far from any recent change are relit only now and then.
    uint marksChanges; // Whether slots note where light changes, for those spot checks.
    uint unbakedCount;
    uint emitterWordCount;
};

AGLOW_SHARED_END

#endif
