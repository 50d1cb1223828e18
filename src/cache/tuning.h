// The tuned numbers of the surface cache, for C++ and GLSL, each with what it trades off.
//
// They balance the error against the path tracer with noise in motion, and with the time that a change takes to arrive.
#ifndef AGLOW_CACHE_TUNING_H
#define AGLOW_CACHE_TUNING_H

#include "base/shared.h"

AGLOW_SHARED_BEGIN(cache)

// ---- Cells: cells.glsl

// A cell is about this fraction of the length of the ray that reads it. Larger cells get more samples each, and blur
// the light that they reflect.
const float CELL_SIZE_PER_DISTANCE = 0.125F;
// A path's next cell is at least this fraction of its last one. Less resolves small cavities that are far from the
// camera, and leaves more cells without samples.
const float INHERITED_CELL_SIZE = 0.25F;
// Visibility is tested from a point that lies so many cells back along the ray. Nearer points are more often parted by
// the bumps of their own surface, and further ones by walls that miss the cell.
const float VANTAGE_DISTANCE = 0.25F;
const uint MAX_PARTITION_DEPTH = 3; // How many partitions a lookup crosses. Two part the rooms around any corner.

// ---- Shading a hit: shading.glsl

// Where there is no cell, coarse probes stand in only if the ray was so many of their spacings long. A shorter ray
// suggests a room that they do not resolve. Less lets daylight into such rooms, and more starts them darker.
const float MIN_SPACINGS_PER_RAY = 2;
// How far from a corner, in spacings, the probes are asked again. Nearer may still borrow from beyond a wall, and
// further may leave a small room.
const float STEP_FROM_CORNER = 0.5F;
// A facet that a ray hits at once is part of its own surface if their normals agree this well. Lower lets light
// into creases.
const float SELF_HIT_COSINE = 0.3F;

// ---- Training: paths.comp and survey.comp

// A path goes on with this probability, or for sure if it finds no cell. Higher trains the later bounces better, and
// the first one worse.
const float PATH_SURVIVAL = 0.5F;
const float BOUNCE_CONE_SPREAD = 0.1F; // In radians. Wider reads coarser mips: less noise, and less detail.
// A cell that needs more partitions than it has room for replaces one with this probability. That forgets doors which
// have moved away. Higher keeps emptying the cells in foliage.
const float REPARTITION_PROBABILITY = 0.03F;
// A surface beyond the anchor counts as a wall if it meets the cell's own this steeply. Higher also splits cells on
// curves.
const float MAX_WALL_COSINE = 0.5F;

// ---- The viewer's step: scout.comp

const uint MAX_SKIPPED_SURFACES = 4; // Of foliage and moving things, behind which a wall is still found.
// The ray goes on this fraction of the step beyond each. Less may meet the same surface again, and more skips a wall.
const float STEP_PAST_SURFACE = 0.01F;

// ---- History: blend.comp and cache.cpp

// At the age of a updates a cell keeps a / (a + this) of its samples. Higher forgets the first updates sooner, which
// lack the later bounces, and has more noise.
const float FORGETTING_RAMP = 3;
// The updates for which a new cell, or any after all light has changed, keeps nothing. Each brings one more bounce.
const float PENDING_BOUNCES_WHEN_NEW = 1;
const float PENDING_BOUNCES_AFTER_CHANGE = 8;
// Limits on the age, while all is still and while anything changes. Higher has less noise, and more lag.
const float STILL_AGE = 100;
const float CHANGING_AGE = 1.5F;
const float AGE_PER_FRAME = 0.5F; // How fast the limit recovers. Slower lets a pale room reach its full brightness.
// While anything changes, a cell expires so many frames after its last sample. Sooner falls back on probes more often.
const float CHANGING_LIFETIME = 32;
// How fast that limit recovers. It is below 1, so that every cell from before the end of a change expires in time.
const float LIFETIME_PER_FRAME = 0.5F;
const float MIN_LIFETIME = 2; // After all light has changed. A path must live to read what the last frames left.

AGLOW_SHARED_END

#endif
