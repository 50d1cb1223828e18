// The tuned numbers of DDGI probes, for C++ and GLSL, each with what it trades off.
//
// They balance the error against the path tracer (`aglow check`), the time that a change of light takes to arrive, and
// the time of a frame (`aglow bench`). None depends on a scene's unit: lengths are in probe spacings. The numbers of
// the lookup are in <aglow/shaders/detail/live_lookup.glsl>, since applications compile that file.
#ifndef AGLOW_DDGI_TUNING_H
#define AGLOW_DDGI_TUNING_H

#include "base/shared.h"

AGLOW_SHARED_BEGIN(ddgi)

// ---- History: schedule/history.glsl

// Update n gets the blend weight RAMP / (n + RAMP). A plain mean, RAMP = 1, has the least noise, but it keeps the first
// updates, which lack the later bounces, for a long time.
const float BLEND_RAMP = 3;
// A probe goes to sleep at this blend weight, which is a hysteresis of 0.97. Lower is smoother, and takes more rays.
const float MIN_BLEND_WEIGHT = 0.03F;
// It wakes above this one. The gap lets negligible changes add up, so that each alone does not wake the probe.
const float WAKE_BLEND_WEIGHT = 0.031F;
// Wakes a probe for about a dozen updates: enough to detect a change, and too little to add visible noise.
const float RECHECK_BLEND_WEIGHT = 0.035F;
// Where the ramp starts once the pending bounces have arrived. It is the ramp's weight for n = 1.
const float RESTART_BLEND_WEIGHT = 0.75F;
// The rise of the blend weight for a small changed fraction of the light. Under steady change it balances the ramp, at
// a weight where lag and noise are about equal. Higher has less lag and more noise.
const float BLEND_WEIGHT_PER_CHANGE = 0.4F;

// The updates after the first for which a probe keeps no history, one for each bounce that has yet to arrive. More
// reach the full brightness of a pale room sooner, and stay noisy for longer.
const float MAX_PENDING_BOUNCES = 8;        // After all of the light has changed.
const float BOUNCES_AFTER_RELOCATION = 3.5; // After the probe has moved.
const float BOUNCES_AFTER_DETECTION = 2;    // After its own updates have revealed a change.
const float BOUNCES_AFTER_SCROLLING = 1;    // A new probe among lit ones gets their bounces at once.
// The countdown waits while more of the sphere than this hits places whose probes have no light yet.
const float MAX_UNLIT_FRACTION = 0.05F;
// An inactive probe's history settles by this factor in each update, so that it soon stops taking rays.
const float INACTIVE_DECAY = 0.25F;
// The steps of confidence, out of 7, that a new probe gains in an update. Fewer hide its first noise for longer.
const uint CONFIDENCE_PER_UPDATE = 2;

// ---- Change detection: schedule/change_detection.glsl

// A running z-score beyond this counts as a change of light. Lower finds smaller changes, and mistakes more noise for
// one.
const float Z_SCORE_THRESHOLD = 1.35F;
const float Z_SCORE_RATE = 0.25F; // The weight of a new update in the running z-score.
const float MAX_Z_SCORE = 2;      // Of one update, so that a single firefly cannot pass the threshold.
// Above this blend weight the mean is too young to be tested against.
const float MAX_TESTED_BLEND_WEIGHT = 0.5F;
const float VARIANCE_RATE = 0.1F;   // The least weight of a new update in the running variance.
const float MAX_RELATIVE_STEP = 2;  // Between two updates, so that one firefly does not swamp the variance.
const float VARIANCE_FLOOR = 1e-4F; // Keeps a probe without noise from taking a tiny change for a large one.
// Light that has gone out decays for ever. Below this fraction of its peak, that no longer counts as a change.
const float RESIDUAL_FLOOR = 1e-6F;
const float PEAK_DECAY = 0.99F; // In each update.
// A probe that is still young, and keeps getting brighter, returns to a higher blend weight to follow the bounces.
const float YOUNG_BLEND_WEIGHT = 0.1F;
const float RISING_BLEND_WEIGHT = 0.4F;
// Detection is armed for so many frames after geometry has moved or a light was switched. That must outlast the spread
// of a change from probe to probe; while it lasts, noise can cost a probe its history.
const uint CHANGE_DETECTION_FRAMES = 512;
// A detection wakes the adjacent probes, and those so many cells away. Further spreads it faster, through more walls.
const int LONG_WAKE_STEP = 3;

// ---- The estimated impact of a change: schedule/impact.cpp and schedule/impact.glsl
// An estimate that is too high drops good history, which shows as noise. One that is too low shows as lag.

const float IMPACT_PER_STERADIAN = 0.1F;  // Of changed surface. 1 / (4 pi) would be its fraction of the sphere.
const float SHADOW_DISTANCE_SCALE = 4;    // The squared distance to an object's shadow counts so many times.
const float IMPACT_BEYOND_RANGE = 0.1F;   // Past a light's range only its bounces arrive.
const float MIN_IMPACT = 1e-5F;           // Less does not count as a change that is going on.
const float MIN_RECHECKED_IMPACT = 1e-4F; // Geometry with more makes the probe check its light.
// How far a deforming mesh is assumed to move between poses, as a fraction of its size. The CPU may not know.
const float DISPLACEMENT_OF_A_POSE = 0.03125;
// Geometry smaller than this does not make probes relocate or cells be classified again. Smaller finds smaller
// occluders, and takes more of the ray budget.
const float MIN_OCCLUDER_SIZE = 0.25F;
// A change within this, on every axis, makes a probe relocate. It must exceed NEARBY_GEOMETRY, and more costs rays.
const float PLACEMENT_RADIUS = 1.5;

// ---- Priorities and the ray budget: schedule/prioritise.comp and schedule/select.comp

// The default ends of the first two tiers, in the finest spacings. Wider has less lag far away, and more nearby.
const float NEAR_TIER_DISTANCE = 32;
const float MIDDLE_TIER_DISTANCE = 96;
// As a fraction of those. It keeps a probe on a border from changing tier each frame.
const float TIER_DEAD_BAND = 0.1F;
// After so many frames without a change, a probe ignores its tier's period, in order to get back to sleep.
const uint FRAMES_UNTIL_CHANGE_ENDS = 2;
// A probe's urgency is multiplied by NOISE_URGENCY times its relative standard deviation, within these limits. A wider
// range gives noisy probes more rays, and lets smooth ones lag.
const float NOISE_URGENCY = 6;
const float MIN_NOISE_URGENCY = 0.4F;
const float MAX_NOISE_URGENCY = 2;
const float PRIORITIES_PER_OCTAVE = 3; // Of urgency. More sort it more finely, over a narrower range.
// Placement rays are short and unshaded, so this many count as one against the budget.
const uint PLACEMENT_RAYS_PER_BUDGET_RAY = 4;
// Updates are guaranteed 1 / this of the budget. Placement may take the rest, which stops leaks sooner.
const uint UPDATE_BUDGET_DIVISOR = 4;
// Cells are guaranteed so many thirds of what placement gets. A probe gives no light until its cells are classified.
const uint CELL_BUDGET_THIRDS = 2;

// ---- Starts, cuts and large changes: schedule/prioritise.comp, schedule/boost.h and update/close_bounces.comp

// In a probe's own spacings. Within it all starting probes are equally urgent, and beyond it urgency falls with the
// square of the distance. Smaller lights the focus sooner, and the distance later.
const float NEAR_FOCUS_RADIUS = 4;
const float NEAR_FOCUS_URGENCY = 8;  // Within that radius, against a probe that restarts after a change of light.
const float MAX_STARTING_DELAY = 4;  // The most by which distance multiplies a probe's wait.
const float FIRST_LIGHT_URGENCY = 4; // Of a first update. Higher fills the view sooner, and delays the bounces nearby.
// Below this blend weight a probe no longer counts as starting. Lower smooths the focus first, at the cost of the rest.
const float STARTED_BLEND_WEIGHT = 0.4F;
const uint PLACEMENT_SHELLS = 11; // Of the PLACEMENT_PRIORITIES. The rest rank the probes that wait to be placed again.
// Bounds the gain of the geometric series, 1 / (1 - albedo), and so that of a first update's noise.
const float MAX_CLOSING_ALBEDO = 0.9F;
#ifdef __cplusplus
// How long DdgiOptions::rayBoost lasts, as its comment states. Longer removes the noise sooner, and costs more frames.
const uint BOOST_FRAMES = 48;
// A change is large if it replaces this fraction of the distant light in a frame, or restarts this fraction of the
// probes. Lower boosts for smaller changes. The next one counts once the measure has fallen to half of this.
const float LARGE_CHANGE = 0.25F;
#endif

// ---- Props: update/props.glsl and update/export_rays.comp

// Of a probe's rays. It is above the half that an open sheet beside the probe can cover.
const float INSIDE_PROP_FRACTION = 0.55F;
// How far an exported ray looks for the prop around it. Further frees probes deeper in large props, and takes longer.
const float MAX_PROP_DEPTH = 8;
const float PROP_EXIT_STEP = 0.01F; // How far beyond that prop it starts. Less risks hitting the same surface again.

// ---- Relocation: placement/relocate.comp

// The longest offset. It is below one half, so that a probe never passes its neighbour.
#ifdef __cplusplus
const double MAX_OFFSET = 0.45;
#endif
// How far a probe keeps from surfaces. Nearer reads the light on the surface better, and serves less of the cell.
const float CLEARANCE = 0.1F;
const float NEARBY_GEOMETRY = 1.25; // A hit within this on every axis is in, or close to, one of the probe's cells.
// A hit stands for a disc of radius HIT_RADIUS + HIT_RADIUS_PER_DISTANCE * t. Smaller discs leave holes in a wall,
// and larger ones close real openings.
const float HIT_RADIUS = 0.1F;
const float HIT_RADIUS_PER_DISTANCE = 0.35F;
const float COST_PER_OFFSET = 0.3F; // Against a cost of 1 for each spacing by which it stays too far from a surface.
// A probe may cross a back face that an offset can reach, into a gap that is too narrow to hold a probe of its own.
// The gap's two walls must face each other. Looser values let probes cross into rooms where they do not belong.
const float MAX_CROSSING_DISTANCE = 0.5;
const float MAX_GAP_WIDTH = 1;
const float GAP_FACING_COSINE = 0.5;
const float ENCLOSED_BACK_FACES = 0.875; // With a larger fraction of back faces, the grid position is inside a solid.
const float MANY_BACK_FACES = 0.25;      // With more, a probe that also finds no light is inactive.
// With more of the sky as well it is outside a single-sided level, until that halves. Less takes a room that was built
// inside out, and has large windows, for the outside.
const float SKY_BEHIND_SHELL = 0.1F;
// A ray weighs 2^(sharpness (cos - 1)) in a distance texel, which is close to cos^50. Sharper keeps edges, and needs
// more rays.
const float DISTANCE_SHARPNESS = 70;
const float CLASSIC_DISTANCE_SHARPNESS = 72;

// ---- Cells: placement/cell_planes.glsl and placement/cells.comp
// Loose values here let light leak through walls, and strict ones leave dark patches on curved surfaces.

const float CELL_RAY_LENGTH = 2.5;   // Well past the cell, so that a room whose corner pokes in is found.
const float INSIDE_CELL = 0.6F;      // From the centre, on every axis. Hits within it have a full vote for a plane.
const float OUTSIDE_VOTE = 0.25;     // That of any other hit whose plane cuts the cell. It must be below 1.
const float PARALLEL_COSINE = 0.95F; // Hits whose normals agree this well may share a plane.
// A wall's second face adds little, so it waits for planes that lie another way.
const float PARALLEL_PLANE_SCORE = 0.1F;
const float FLAT_COSINE = 0.9995F; // A hit that agrees this well with no plane marks the cell as rough.
const float CURVED_COSINE = 0.9F;  // One that agrees this well, and lies within CURVED_DEPTH behind, is on a curve.
const float CURVED_DEPTH = 0.25;
const float GRAZING_COSINE = 0.3F; // A flatter ray may have slipped into a crack, and proves nothing.
const float CROSSING_BOUND = 0.75; // From the centre. A ray that passes a plane further out says nothing of this cell.
// How far a region's test point keeps from the planes. The widest margin that fits is taken.
const float WIDE_MARGIN = 0.12F;
const float MIDDLE_MARGIN = 0.06F;
const float NARROW_MARGIN = 0.015F;
const uint PROJECTIONS_PER_MARGIN = 5;   // More find a point in a sharper wedge, and take more time.
const float PROJECTION_TOLERANCE = 0.2F; // The fraction of the margin by which the point may fall short.
const float TEST_POINT_BOUND = 0.7F; // From the centre: with the narrower margins it may lie a little outside the cell.

// ---- Pockets: placement/find_pocket.glsl

const float MAX_POCKET_WIDTH = 1.25; // Wider spaces hold probes of the grid. More makes the search's rays longer.
const float POCKET_SEARCH_BOUND = 1; // From the cell's centre. More finds a sliver of a pocket, and more that miss.
const float POCKET_RAY_LENGTH = 2;   // It must cross the whole cell from anywhere within that bound.
const float WALL_STEP = 0.002F;      // How far behind a surface a ray starts. It must exceed rounding errors.
// A space that sees more of the cell's corners, or from which more rays escape, is left to the grid. Higher values give
// open crevices a probe each, which fills the pool and shows as patches.
const uint MAX_CORNERS_SEEN_FROM_POCKET = 1;
const float MAX_POCKET_OPENING = 0.125;
#ifdef __cplusplus
// The pool has a slot for so many probes of the grid, within these limits. A slot takes as much memory as any probe.
const uint PROBES_PER_POCKET = 16;
const uint MIN_POCKETS = 64;
const uint MAX_POCKETS = 1000;
#endif

// ---- Ray directions: update/generate.comp, update/guiding.glsl and update/update_guiding.comp

// 1 / this of the rays stay uniform. Those find new light, and are lost to what is known to be bright.
const uint UNIFORM_RAY_DIVISOR = 4;
// 1 / this of a guided probe's rays sample the sky's image, and as many the emitters. They find a small source at once,
// and are lost where it is hidden.
const uint LIGHT_RAY_DIVISOR = 8;
// The emitters get none unless they could give this fraction of the probe's light.
const float MIN_EMITTER_FRACTION = 0.25F;
const uint RIS_CANDIDATES = 4; // More follow the guide more closely, and take more time.
// Guiding must promise to cut the second moment by this factor. Below it, uniform rays beat a guide that is itself
// noisy.
const float MIN_GUIDING_GAIN = 1.5;
// The floor under the guide, as a fraction of its mean. Higher bounds fireflies, and wastes more rays on the dark.
const float GUIDED_FLOOR = 0.001F;
const float RIS_FLOOR = 0.1F;
const float GUIDE_DILATION = 0.2F; // A texel gets at least this much of its neighbours, as moving light arrives there.
// The weight of new data in the guide. Higher follows changing light sooner, and forgets a rare bright ray sooner.
const float GUIDE_MEAN_RATE = 0.1F;
const float GUIDE_RATE_PER_RAY = 0.05F;
const float MAX_GUIDE_RATE = 0.25;
const float RESTARTING_GUIDE_SPEED = 2; // Multiplies those rates while the probe keeps no history.
// As a multiple of the probe's mean luminance. The guide map finds anything darker well enough.
const float MIN_GUIDE_SAMPLE_LUMINANCE = 2;
// The weight of a neighbour's sample against a probe's own. Higher spreads what one probe finds sooner, even to probes
// that cannot see it.
const float NEIGHBOUR_WEIGHT = 0.25;
const float MAX_JACOBIAN = 4; // Bounds the weight of a sample that is much nearer to this probe than to the neighbour.
// The most updates that a guide sample or a reservoir counts for. More is smoother, and lags more.
const float MAX_CONFIDENCE_WEIGHT = 8;

// ---- ReSTIR: update/resample.comp

const float RESTIR_TARGET_FLOOR = 0.1F;  // As a fraction of the mean luminance, so that dark directions keep samples.
const float RESTIR_HISTORY_FACTOR = 0.5; // A reservoir counts for at most this fraction of the probe's own history.

// ---- Shading: update/shade_hit.glsl

// The default distance, in the finest spacings, beyond which a hit is shaded cheaply. Nearer is faster, and leaks more.
const float FAR_HIT_DISTANCE = 32;
const float FAR_DIRECT_LIGHT_PROBABILITY = 0.5; // Lower saves shadow rays, and adds noise.
const float RAY_CONE_SPREAD = 0.05F;            // In radians. Wider reads coarser mips: less noise, and less detail.

// ---- The surface cache: update/shade_hit.glsl and passes.cpp

// Its smallest cell, in the finest spacing. Smaller resolves finer creases, and more hits then find no cell.
const float MIN_CACHE_CELL_SIZE = 1;
#ifdef __cplusplus
const float CACHE_PATHS_PER_RAY = 0.125F; // Of the budget. More fill the cache sooner, and each costs three rays.
#endif

// ---- Light beyond the cascades: probe_grid.glsl and probe_storage.cpp

// In sizes of the scene. Nearer lets the sky probe see the scene, and much further leaves a float's range.
const float SKY_PROBE_DISTANCE = 100;

#ifdef __cplusplus
// Light starts to fade to the sky's no nearer to the scene's bounds than this, so that no surface of the scene does.
const double MIN_SKY_FADE_DISTANCE = 0.25;
const double MIN_SCENE_THICKNESS = 0.02; // Gives the bounds of a flat scene a form factor from their side.

// ---- Fitting and scrolling the cascades: placement/cascades.cpp and probe_set.cpp

// The fitted spacing is the scene's mean free path over this. More resolve finer light, in a smaller finest cascade.
const double PROBES_PER_FREE_PATH = 15;
const double MIN_CELLS_ALONG_VOLUME = 8; // Along its longest side, if its spacing is fitted.
const uint MAX_LEVELS = 6;
const uint MIN_PROBES_IN_CASCADE = 4096;  // A smaller cascade would be mostly border.
const double MAX_SINGLE_STRETCH = 1.5;    // How much coarser the spacing may get, if one cascade then holds everything.
const double MAX_LAST_CASCADE_STEP = 2.2; // The last cascade's spacing over the one before. Larger shows as a seam.
// The classic preset has so many probes along each axis.
const uint CLASSIC_SIZE = 22;
// A cascade that scrolls by more than 1 / this of its size has teleported, and waits for all bounces.
const int TELEPORT_DIVISOR = 4;
// The longest distance that a probe measures, in cell diagonals. It must reach a cell's far corner from any offset.
const float MAX_DISTANCE_IN_DIAGONALS = 1.4F;

// ---- Refitting, and handing over to the new probes: placement/cascades.cpp, ddgi_impl.cpp and probe_set.cpp

// The cascades are fitted anew in each of these cases. Lower values follow the scene more closely, and refit more
// often.
const double MAX_SPACING_RATIO = 2;             // The scene calls for a spacing that differs by this factor.
const float MAX_GROWTH_OF_FINEST = 1.5F;        // The finest cascade could be this many times as long.
const uint FRAMES_UNTIL_FOCUS_IS_DROPPED = 600; // A focus has been missing for so many frames.
// A scene that has outgrown its cascades gets room for this much more on both sides. More refits less often as it goes
// on growing, and spends more probes on nothing.
const double GROWTH_MARGIN = 0.25;
// How `settled` the new probes must be before they take over. Higher hides their noise, and leaves the old ones serving
// for longer. That is worse if the old ones no longer suit the scene, and then the second applies.
const float SETTLED_FOR_HANDOVER = 0.9F;
const float SETTLED_FOR_URGENT_HANDOVER = 0.6F;
// Light that keeps changing never settles, so they also take over once they could have had so many updates each.
const uint MAX_UPDATES_BEFORE_HANDOVER = 24;
// Probes that are no older than so many frames are replaced at once, without a handover.
const uint MAX_DISPOSABLE_FRAMES = 4;
// A restored snapshot, or another way of shading, counts as this much of a change. That wakes the probes for long
// enough to detect a real one.
const float UNKNOWN_CHANGE = 0.02F;
#endif

AGLOW_SHARED_END

#endif
