// Finds the leaf and the region of a bake in which a point lies, and the probes that may light it. It is internal to
// irradiance.glsl, and may change.
#ifndef AGLOW_BAKED_TREE_GLSL
#define AGLOW_BAKED_TREE_GLSL

#include "probe_access.glsl"

// How far a point moves toward its viewer before its probes are chosen, in probe spacings. More gets it out of a
// surface that differs from the baked one, but makes its light depend more on the view.
const float AGLOW_BAKED_VIEW_BIAS = 0.15;

// Where a point lies in the tree.
struct AglowLeafPoint {
    uint leaf;   // A link.
    uint region; // A link, or 0 in a part of the leaf that has no probes.
    uint layer;
    uint hanging; // A bit for each hanging corner: see leaf_weights.glsl.
    ivec3 cell;   // The leaf's coordinates, in cells of its layer.
    vec3 point;   // In the leaf, from 0 to 1.
};

uint aglowTreeWord(uint word) {
    return aglowTree[word >> 2u][word & 3u];
}

uint aglowKindOf(uint link) {
    return link & AGLOW_KIND_BITS;
}

// Toward which side of a plane a point is pushed, from -1 to 1. `alignment` is the cosine between their normals.
float aglowNormalBias(float alignment, float deadZone) {
    return sign(alignment) * clamp(AGLOW_ALIGNMENT_GAIN * abs(alignment) - deadZone, 0.0, 1.0);
}

// Descends a leaf's BSP tree to the point's region. Planes lie in walls, and so do the points that are shaded. Within a
// plane's tolerance, a point therefore goes to the side that its normal faces. A point that lies behind a flat wall by
// more than `rounding` is in mid-air and faces that wall, unless a viewer on the other side proves its position wrong.
uint aglowDescendLeaf(uint link, vec3 point, vec3 normal, vec3 toViewer, float rounding) {
    while (aglowKindOf(link) == AGLOW_BRANCH) {
        uvec4 split = aglowTree[link & AGLOW_ROW_BITS];
        vec4 plane = aglowUnpackPlane(split.xy);
        float alignment = dot(plane.xyz, normal);
        uint toleranceLevel = link >> AGLOW_TOLERANCE_SHIFT & 3u;
        float bias = aglowNormalBias(alignment, toleranceLevel < AGLOW_TIGHT_LEVELS ? AGLOW_TIGHT_DEAD_ZONE : 0.0);
        bool isSeen = alignment * dot(plane.xyz, toViewer) > 0.0;
        float tolerance = (split.x & AGLOW_FLAT_PLANE) != 0u && !isSeen
                              ? rounding
                              : AGLOW_MIN_TOLERANCE * float(1u << 2u * toleranceLevel);
        link = dot(plane, vec4(point - 0.5, 1.0)) + bias * tolerance > 0.0 ? split.w : split.z;
    }
    return link;
}

// `position` is relative to the bake's origin. Without `usesTable` the descent starts at the root, with the same
// result.
AglowLeafPoint aglowFindLeaf(vec3 position, vec3 normal, vec3 toViewer, bool usesTable) {
    vec3 inVoxels = clamp(position, aglowGrid.bake.min, aglowGrid.bake.max) / aglowGrid.bake.voxel;
    ivec3 blocks = aglowGrid.bake.blocks;
    ivec3 voxel = clamp(ivec3(inVoxels), ivec3(0, 0, 0), (blocks << AGLOW_BLOCK_LAYER) - 1);
    ivec3 block = voxel >> AGLOW_BLOCK_LAYER;
    uvec4 blockRow = aglowTree[(block.z * blocks.y + block.y) * blocks.x + block.x];

    uint link = blockRow.x;
    uint layer = AGLOW_BLOCK_LAYER;
    if (usesTable && blockRow.y != 0u) {
        layer = AGLOW_TABLE_LAYER;
        uvec3 cell = uvec3(voxel >> layer) & 15u;
        link = aglowTreeWord(4u * blockRow.y + (cell.z << 8u | cell.y << 4u | cell.x));
    }
    while (aglowKindOf(link) == AGLOW_BRANCH) {
        uvec3 child = uvec3(voxel >> --layer) & 1u;
        link = aglowTreeWord(4u * (link & AGLOW_ROW_BITS) + (child.y << 2u | child.z << 1u | child.x));
    }

    uvec4 leaf = link != 0u ? aglowTree[link & AGLOW_ROW_BITS] : uvec4(0u, 0u, 0u, 0u);
    ivec3 cell = voxel >> leaf.y;
    vec3 point = inVoxels / float(1u << leaf.y) - vec3(cell);
    float rounding =
        aglowRoundingDepth(abs(position) + abs(aglowGrid.bake.origin), aglowGrid.bake.voxel * float(1u << leaf.y));
    AglowLeafPoint location = {link, aglowDescendLeaf(leaf.x, point, normal, toViewer, rounding), leaf.y, leaf.z, cell,
                               point};
    return location;
}

// Moves a point toward its viewer, by no more than half of the distance. That takes it off its surface and out of
// creases, and cannot take it through a wall, since the viewer sees it.
vec3 aglowBakedViewBias(AglowQuery query) {
    return query.toViewer * min(0.5, AGLOW_BAKED_VIEW_BIAS * aglowGrid.bake.spacing *
                                         inversesqrt(max(dot(query.toViewer, query.toViewer), 1e-30)));
}

AglowLeafPoint aglowLeafPointOf(AglowQuery query, bool usesTable) {
    return aglowFindLeaf(query.position - aglowGrid.bake.origin + aglowBakedViewBias(query), query.normal,
                         query.toViewer, usesTable);
}

// The probes that a point's region may see: AGLOW_PROBES_PER_CORNER bits for each corner. The index of such a bit is a
// candidate. Visit them with findLSB.
uint aglowCandidatesOf(AglowLeafPoint location) {
    if (location.region == 0u) {
        return 0u;
    }
    uint row = location.region & AGLOW_ROW_BITS;
    uvec4 bits =
        (aglowTree[row] >> AGLOW_CANDIDATES_SHIFT & 15u) | (aglowTree[row + 1u] >> AGLOW_CANDIDATES_SHIFT & 15u) << 16u;
    return bits.x | bits.y << 4u | bits.z << 8u | bits.w << 12u;
}

uint aglowCornerWord(AglowLeafPoint location, uint candidate) {
    return aglowTreeWord(4u * (location.region & AGLOW_ROW_BITS) + candidate / AGLOW_PROBES_PER_CORNER);
}

// A candidate's number.
uint aglowProbeOf(AglowLeafPoint location, uint candidate) {
    return (aglowCornerWord(location, candidate) & AGLOW_PROBE_BITS) + candidate % AGLOW_PROBES_PER_CORNER;
}

// Maps a probe's number to its slot, or to AGLOW_ABSENT if there is no probe or its block is not loaded.
uint aglowSlotOf(uint probe) {
    uint page =
        probe != AGLOW_NO_PROBE ? aglowTreeWord(aglowGrid.bake.firstPage + probe / AGLOW_PAGE_SIZE) : AGLOW_ABSENT;
    return page != AGLOW_ABSENT ? page + probe % AGLOW_PAGE_SIZE : AGLOW_ABSENT;
}

#endif
