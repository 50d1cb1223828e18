// Relighting's tuned numbers, each with what it trades off. What a user may set is in PrtOptions, and the lookup's
// numbers are in <aglow/shaders/detail/>.
#ifndef AGLOW_PRT_RELIGHT_TUNING_H
#define AGLOW_PRT_RELIGHT_TUNING_H

#include "base/shared.h"

AGLOW_SHARED_BEGIN(prt)

// ---- Budget ----

// Surfels relit for each probe of the budget. More makes direct light follow sooner, and costs shadow rays.
// PrtOptions::probeBudget documents this value.
const uint SURFELS_PER_PROBE = 32;

// The full budget is used for this many frames after a sudden change. More lets later bounces arrive at full speed too,
// and keeps the cost high for longer. PrtOptions::driftBudget documents this value.
const uint BOOST_FRAMES = 64;

// A distant light changes suddenly if one edit replaces more than this fraction of its light. A lower threshold lags
// less behind a fast sun, and boosts more often.
const float SUDDEN_CHANGE_FRACTION = 0.05F;

// A lamp flickers if it is switched more than this many times without a pause of QUIET_FRAMES. Further switches then do
// not count as sudden. Fewer makes a lamp that is switched on and soon off again lag.
const uint MAX_SUDDEN_SWITCHES = 3;

// The passes are staggered over frames when a sweep of all probes takes more than this many frames anyway. Staggering
// lowers the mean cost, but delays each bounce, which a short sweep would show.
const uint MIN_SWEEP_FRAMES_TO_STAGGER = 6;

// ---- Local change that goes on ----

// A scene, or a cell, is quiet once nothing has changed in it for this many frames. More follows slower flicker without
// a lag, and relights longer behind a thing that has moved on.
const uint QUIET_FRAMES = 64;

// A slot in a quiet cell is relit once in this many frames. More costs less, and is slower to find a change that has
// jumped to a new place, as the spot of a searchlight does.
const uint SPOT_CHECK_FRAMES = 128;

// A slot marks its cells if its light has changed by this fraction since it last did so. More lets a change reach
// fewer probes, and leaves a larger error in the others.
const float MIN_MARKED_CHANGE = 0.01F;

// The width of those cells, in probe spacings. Wider ones let a change spread faster, and relight more around it.
const float CHANGE_CELL_SPACINGS = 3;

// ---- Priorities ----

// How many times as often these are relit as the rest. More makes the view respond sooner, and leaves staler light for
// the camera to turn toward.
const float ON_SCREEN_PROBE_PRIORITY = 8; // Probes that pixels read.
const float USED_SURFEL_PRIORITY = 4;     // Surfels that those probes read.
const float BOUNCE_PROBE_PRIORITY = 2;    // Probes that those surfels read.

// A use raises a priority for this many frames. More bridges the wait between two relightings of its user, but goes on
// favouring what has left the screen.
const uint RECENT_USE_FRAMES = 16;

// ---- Convergence ----

// Light has converged when nothing changes by more than tolerance * (1 + (sweeps / growthSweeps)^exponent) of itself. A
// lower tolerance keeps more bounces, and runs longer. The growth ends oscillations that would never converge; starting
// it sooner cuts off the last bounces of a bright room.
const float CONVERGENCE_TOLERANCE = 1e-3F;
const float TOLERANCE_GROWTH_SWEEPS = 128;
const float TOLERANCE_GROWTH_EXPONENT = 4;

// A pair of SH coefficients is stored only if it moved by this fraction. Without that hysteresis, rounding to half
// floats keeps the light from converging. More leaves a larger error in the light's direction.
const float MIN_SH_COEFFICIENT_STEP = 2e-3F;

// ---- Movers and emitters that the bake does not hold ----

// A probe ignores a mover whose bounding box subtends less than this, in steradians. Less makes distant probes trace
// rays too. A wall may shut off the only light that a probe has, so it counts from much further.
const float MIN_PROP_SOLID_ANGLE = 0.01F;
const float MIN_WALL_SOLID_ANGLE = 1e-4F;

// The movers that a probe lists. With more nearby, each of its entries is tested against all that the scene has.
const uint MAX_NEARBY_MOVERS = 128;

// An entry that a mover may block gets this many rays times its share of the sphere or of the light, up to the maximum.
// More makes a probe's light change more smoothly as things pass.
const float MOVER_RAYS_PER_SPHERE = 128;
const uint MAX_RAYS_PER_ENTRY = 8;

// While all of an entry's rays are discarded, it tries up to this many. Fewer lose more of the light beside a door.
const uint MIN_RAYS_TO_GIVE_UP = 4;

// A probe is inside a mover if it sees that from behind over this fraction of the sphere. Half of it may be the floor
// that a prop stands on. A wall may be a single sheet, whose back covers up to half.
const float INSIDE_PROP_FRACTION = 0.4F;
const float INSIDE_WALL_FRACTION = 0.7F;

// A probe traces no rays toward emitters that together could add no more than this fraction to its light. It must not
// exceed the tolerance, so that starting and stopping cannot keep the passes awake.
const float MIN_EMITTER_SHARE = 1e-3F;

// The bake's rays found an emitter in proportion to its light at that time. Once it is this many times as bright, too
// few of them may have, and the light sampler takes over. Less traces rays for more emitters.
const float MAX_BAKED_EMISSION_GAIN = 16;

// ---- Shading ----

// A sample counts as bright from the first to the second of these multiples of the probe's mean radiance. Higher values
// miss a light that fills half of the view. Lower ones take in light from all around, which is reconstructed less well.
const float MIN_BRIGHT_RATIO = 1;
const float FULL_BRIGHT_RATIO = 2;

// The least number of samples along each side of a patch of the sky: accuracy against time whenever the sky changes.
const uint MIN_SKY_TAPS = 8;

// The bias of the application's shadow map, in texels, and its slope over the distance along the surface. More removes
// acne, and lets the sun through thin occluders.
const float SHADOW_BIAS_TEXELS = 0.25F;
const float SHADOW_SLOPE_BIAS = 0.2F;

// A local light at distance d from a surfel of width w falls off as 1 / sqrt(d^4 + softening * w^4). More suppresses
// the flare of a surfel that lies right beside a light, and loses more of that light's bounce.
const float NEAR_LIGHT_SOFTENING = 0.1F;

// The weight that a probe near a surface keeps in the lookup for a point that faces away from it. Less leaks less
// through thin objects, but interpolates from fewer probes.
const float BACK_FACING_PROBE_WEIGHT = 0.02F;

AGLOW_SHARED_END

#endif
