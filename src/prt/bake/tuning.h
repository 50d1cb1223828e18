// The baker's tuned numbers, in the order of its stages, each with what it trades off. What a user may set is in
// BakeOptions. A change here changes new bakes, and leaves the file format as it is.
//
// "Spacing" is the width of a leaf at the surface layer. The free path is scene::Extent's measure of how large the
// scene's rooms are. Doubles are hidden from GLSL, and no shader needs them.
#ifndef AGLOW_PRT_BAKE_TUNING_H
#define AGLOW_PRT_BAKE_TUNING_H

#include "base/shared.h"

AGLOW_SHARED_BEGIN(prt)

// ---- Work in one step ----

// Larger batches need fewer round trips to the GPU, but make each Baker::record, and its submission, last longer. They
// come to about a million rays each, which is also all that the baker ever holds of its rays.
const uint CORNERS_PER_STEP = 4096;
const uint LEAVES_PER_STEP = 4096;
const uint CAPTURE_RAYS_PER_STEP = 1U << 20U;
const uint SURFELS_PER_STEP = 1U << 17U;

// ---- Fitting the grid ----

// The probe limit when neither it nor the spacing is given: detail against bake time, memory and relighting latency.
// BakeOptions::maxProbes documents this value.
const uint DEFAULT_PROBE_LIMIT = 28000;

#ifdef __cplusplus
// The finest fitted spacing is the free path divided by this. More gives a small scene more detail and more probes.
const double SPACINGS_PER_FREE_PATH = 15;

// The fraction of the probe limit that the first octree may use, when gaps will be refined and when they will not. The
// rest is for refinement and for corners that need several probes. Too little reserve makes the baker start again.
const double INITIAL_PROBE_FRACTION = 0.72;
const double INITIAL_PROBE_FRACTION_WITHOUT_GAPS = 0.95;

// Probes extend this many times the size of the scene's features beyond them. More lights distant ground better, and
// takes more blocks.
const double BOUNDS_MARGIN = 2;

// How far the grid extends beyond the geometry, in spacings. It keeps the outermost surfaces inside leaves, and more
// spends probes on empty space.
const double GRID_PADDING = 0.25;

// The shift of the grid's origin, in spacings. These are not simple fractions, so that walls at round coordinates do
// not coincide with the faces of leaves.
constexpr glm::dvec3 GRID_PHASE(0.131, 0.147, 0.163);

// An octree with too many corners is built again with spacing *= margin * overshoot^exponent. The count goes with
// spacing^-2 on surfaces and spacing^-3 in clutter, and the exponent lies between their inverses. Larger values need
// fewer attempts, but leave more of the limit unused. An attempt that was abandoned uncounted is given a fixed
// overshoot.
const double REFIT_MARGIN = 1.01;
const double REFIT_EXPONENT = 0.4;
const double ABANDONED_FIT_OVERSHOOT = 4;

// The margin when the limit is found to be exceeded only after relocation. It is wider, since an attempt now costs
// rays.
const double RESTART_MARGIN = 1.05;
#endif

// ---- Relocation ----

// The default distance of a probe from surfaces, in spacings, and its cap in leaf widths, which BakeOptions::clearance
// documents. A close probe measures what its surface receives, but a single surfel can fill much of its view.
const float CLEARANCE_PER_SPACING = 0.06F;
const float MAX_CLEARANCE_PER_LEAF_WIDTH = 0.2F;

#ifdef __cplusplus
// Where a probe may move to. Each shell holds the directions that change one, two or three coordinates, at a fraction
// of BakeOptions::maxOffset. With few BakeOptions::candidates only the first shells are used, so the far ones, which
// escape thick walls, come before the near ones, which keep a probe close to its corner.
struct CandidateShell {
    float axes;
    float distance;
};
constexpr CandidateShell CANDIDATE_SHELLS[] = {{1, 1}, {3, 1}, {2, 1}, {1, 0.6F}, {1, 0.3F}, {3, 0.55F}, {2, 0.55F}};
#endif

// The candidate positions that are tested for a corner, at GROUP_SIZE rays each. More find probes in clutter, and take
// longer.
const uint MAX_RELOCATION_ATTEMPTS = 12;

// A probe moves toward the nearest surface until it is this many clearances away. Nearer 1 is more accurate on a flat
// surface, and leaves less margin on a bumpy one.
const float TARGET_CLEARANCES = 1.2F;

// When a candidate is too close to a surface, all others within this many clearances of that surface's plane are
// dropped untested. More saves attempts, but drops candidates that would have passed.
const float REJECTED_CLEARANCES = 0.9F;

// Double-sided geometry has no back faces to reveal a solid. There, a point is inside a solid only if this fraction of
// its rays end within SOLID_WIDTH_PER_FREE_PATH free paths. A lower fraction or a greater width removes the dark probes
// from larger furniture, but takes small rooms for solids.
const float MIN_SHORT_RAY_FRACTION = 0.92F;
#ifdef __cplusplus
const double SOLID_WIDTH_PER_FREE_PATH = 0.4;
#endif

// A shell of back faces may be a room if this fraction of the rays hit planes more than MIN_ROOM_SPACINGS away. From a
// room's corner, an eighth do. Lower values light smaller rooms, and put more probes inside thick walls.
const float MIN_DEEP_HIT_FRACTION = 0.09F;
const float MIN_ROOM_SPACINGS = 2;

// The rounds of GROUP_SIZE rays that look for a sign of a room in such a shell. More find smaller windows and objects.
const uint ROOM_TEST_ROUNDS = 16;

// One such sign is a ray that crosses this fraction of the scene. Less also takes a scene's largest solid for a room.
const float OUTERMOST_ROOM_FRACTION = 0.6F;

// A probe of a leaf wider than this many spacings counts as being in open air, and so still lights surfaces that face
// away from it. Between 1 and 2, it selects the layers above the surface layer.
const float OPEN_AIR_SPACINGS = 1.5F;

// ---- Sampling a leaf. Lengths are in leaf widths ----

// A leaf is planar if this many planes hold all of its triangles. More planes separate busier architecture exactly, and
// cost bake time. MAX_PLANE_GROUPS are collected before the largest are chosen; more find a wall among more clutter.
const uint MAX_PLANES = 8;
const uint MAX_PLANE_GROUPS = 32;

// In a leaf that is not planar, a plane must hold this area to be a candidate. Less admits the facets of curved
// surfaces.
const float MIN_PLANE_AREA = 0.1F;

// A polygon lies in a plane if all its vertices are this close. More forgives uneven walls, but merges the two faces of
// a thin one.
const float COPLANAR_DISTANCE = 0.003F;

// A plane is flat if its polygons are this close. It must stay well below the lookup's AGLOW_ROUNDING_IN_CELLS.
const float FLAT_DISTANCE = 3e-4F;

// Triangles are clipped this far outside the leaf, so that a surface on a face is sampled by both leaves. More lets in
// surfaces that only the neighbour lights.
const float LEAF_OVERLAP = 0.02F;

// The least distance of a sample from its surface. It must clear the tracer's rounding, and not cross a thin gap.
const float MIN_RAY_OFFSET = 0.002F;

// Surface points in a leaf: at most MAX_PIECES on the pieces into which the planes cut each other, and base + density *
// area spread by area, up to MAX_AREA_SAMPLES. Each is sampled on both sides. More find smaller hidden regions, and
// cost rays. Planar leaves need few, since their pieces already cover every region.
const uint MAX_PIECES = 60;
const uint MAX_AREA_SAMPLES = 64;
const float PLANAR_BASE_SAMPLES = 2;
const float PLANAR_SAMPLES_PER_AREA = 10;
const float NONPLANAR_BASE_SAMPLES = 12;
const float NONPLANAR_SAMPLES_PER_AREA = 40;

// Eight more samples stand for objects that move through the leaf. They lie this far from its centre along each axis;
// further out represents the corners better and the middle worse. One that is nearer to a plane than the second number
// is dropped, since its side would be uncertain.
const float AIR_SAMPLE_OFFSET = 0.3F;
const float AIR_SAMPLE_CLEARANCE = 0.03F;

// ---- Visibility and regions ----

// Ambient-occlusion rays for each sample: noise against time. A sample that sees a probe only adds to its leaf's mean.
// One that sees none must be classified alone, and gets more.
const uint AO_RAYS = 3;
const uint AO_RAYS_WITHOUT_PROBE = 16;

// A sample that sees no probe is ignored unless MIN_ESCAPE_FRACTION of its rays travel CRACK_WIDTH leaf widths, or
// THIN_SOLID_WIDTH if it is inside a solid. Lower values light deeper crevices, but spend probes where nobody looks.
const float MIN_ESCAPE_FRACTION = 0.12F;
const float CRACK_WIDTH = 0.4F;
const float THIN_SOLID_WIDTH = 1.5F;

// The impurity that a split must remove. One sample that is in another space than the rest adds nearly 2. Less stops
// smaller leaks, but adds planes to the lookup. The planes of a leaf that is not planar miss some of its surfaces,
// which may then fall into the wrong region, so they must gain more, and fewer may be nested.
const float MIN_PLANAR_SPLIT_GAIN = 0.9F;
const float MIN_NONPLANAR_SPLIT_GAIN = 6;
const uint MAX_NONPLANAR_SPLIT_DEPTH = 4;

// A region gets a fallback probe if the samples that see no probe outnumber the others by more than this. Less removes
// more leaks from hidden spots, but lights more regions flatly, from a single probe.
const float FALLBACK_PROBE_RATIO = 3;

// ---- Refinement ----

// A leaf's priority is its mean ambient occlusion, and it may be split above this. Less refines shallower creases.
const float MIN_SPLIT_PRIORITY = 0.3F;

// Unoccluded samples that are added to that mean, so that the few samples of a sliver cannot win a split. More also
// holds back small real creases.
const float OCCLUSION_PRIOR_SAMPLES = 2;

// Multiplies the priority where instances meet. More favours contact shadows over the folds of a single object.
const float CONTACT_PRIORITY_SCALE = 1.5F;

// Added for a leaf that needs a fallback probe. It exceeds any occlusion, so that such leaves are split first.
const float FALLBACK_SPLIT_PRIORITY = 4;

#ifdef __cplusplus
// A round may add this fraction of the probes that exist: detail in creases against probes. The first round refines
// gaps, and later ones chiefly repair leaves that need a fallback probe.
const double FIRST_ROUND_GROWTH = 0.4;
const double LATER_ROUND_GROWTH = 0.05;

// A round plans for this fraction of the probes left under the limit, at PROBES_PER_SPLIT for a split. Bolder estimates
// use more of the limit, but overshooting it makes the baker start again.
const double SPARE_PROBE_FRACTION = 0.8;
const double PROBES_PER_SPLIT = 5;

// Each such restart halves the refinement, and once that scale is no more than this, the next turns it off. Less keeps
// some refinement, for more restarts.
const double MIN_REFINEMENT_SCALE = 0.3;
#endif

// ---- Capture ----

// The rays of each probe's survey. More find smaller surfels in time to cluster them, and sharpen the distance maps.
const uint SURVEY_RAYS = 512;

// A hit counts as part of the surface that is nearest to a probe if the cosine between their normals exceeds this. Less
// smooths out larger bumps, and mixes in the next wall.
const float MIN_SAME_SURFACE_COSINE = 0.7F;

// A probe traces one ray toward emitters for this many uniform ones. A lower value has less noise from small emitters,
// and costs rays in every scene.
const uint UNIFORM_RAYS_PER_EMITTER_RAY = 16;

// A surfel lies this many surfel widths off its surface. More is safer from self-shadowing, and misplaces shadows more.
// The offset is taken along the ray, and the cosine limits how far a grazing ray slides the surfel sideways.
const float SURFEL_OFFSET = 0.02F;
const float SURFEL_OFFSET_MIN_COSINE = 0.2F;

// The height above the surface, in subcell widths, of the point by whose visibility a subcell's hits are divided. More
// keeps bumps from dividing surfels, but overlooks lower obstacles.
const float SUBCELL_CENTRE_HEIGHT = 0.25F;

// The footprint of a hit's texture lookups, in surfel widths. More lowers the noise of a surfel's colour, and bleeds in
// texels from beyond it.
const float TEXTURE_FOOTPRINT = 0.25F;

// A surfel averages its first hits, up to this many. More lowers the noise of its colour, but they are added on one
// thread.
const uint MAX_HITS_PER_SURFEL = 48;

// ---- Transfer entries ----

// Relighting treats an entry as a spherical cap, so one of more steradians than this is divided by direction. Less
// follows the shapes of near surfaces better, with more entries.
const float MAX_ENTRY_SOLID_ANGLE = 0.25F;

// A probe reads a widened cluster's mean only if it sees this fraction of it. Otherwise it reads one part that it does
// see. More trades leaks for noise.
const float MIN_VISIBLE_CLUSTER_FRACTION = 0.4F;

// A probe with more than BakeOptions::maxEntries tries again with angle = max(angle, minimum) * margin *
// overshoot^exponent. Larger values meet the limit in fewer attempts, but with coarser clusters than it needs. The
// minimum lets an angle of 0 grow.
const uint MAX_CLUSTERING_ATTEMPTS = 4;
const float MIN_WIDENED_ANGLE = 0.05F;
const float WIDENING_MARGIN = 1.1F;
const float WIDENING_EXPONENT = 0.7F;

AGLOW_SHARED_END

#endif
