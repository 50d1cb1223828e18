// The first part of cells.comp: fits up to four planes to the geometry in a cell. As in RANSAC, each hit proposes its
// own plane, and the plane on which most other hits lie wins. Points are in cells, from the cell's centre.
#ifndef AGLOW_DDGI_PLACEMENT_CELL_PLANES_GLSL
#define AGLOW_DDGI_PLACEMENT_CELL_PLANES_GLSL

#include "base/geometry.glsl"
#include "ddgi/probe_grid.glsl"
#include "scene/materials/surface.glsl"

const uint RAYS_FROM_PROBES = 3u * GROUP_SIZE; // The first of those. The rest start at the cell's own corners.
const float IN_PLANE = 0.75 * AGLOW_ON_PLANE;  // Stricter than the lookup, which must then agree.

// Just inside the cell, and unlike on each axis, so that no ray starts in a wall that lies on the grid or its diagonal.
const vec3 CORNER_INSET = vec3(0.983, 0.989, 0.977);
const vec3 R3_STEP = vec3(0.8191725, 0.6710436, 0.5497005); // Roberts' low-discrepancy sequence in three dimensions.

shared vec3 rayEnds[PLANE_RAYS];
shared vec4 hitPoints[PLANE_RAYS]; // And the hit's vote, which is 0 for a miss or for a plane that misses the cell.
shared vec3 hitNormals[PLANE_RAYS];
shared uint bestHits[AGLOW_CELL_PLANES];   // A score, above the byte of its ray's index. The caller zeroes them.
shared uint looseFlags[AGLOW_CELL_PLANES]; // AGLOW_LOOSE_BITS. The caller zeroes these too.

ProbeCoords lowestProbe; // The cell's. The caller sets it.
vec4 planes[AGLOW_CELL_PLANES];
uint planeCount = 0u;

vec3 worldFromCell(vec3 point) {
    return lowestProbe.gridPosition + (point + 0.5) * lowestProbe.cascade.minSpacing;
}

vec3 probeInCell(ivec3 step) {
    uint index = neighbourIndex(lowestProbe, step);
    return vec3(step) - 0.5 + aglowProbeOffset(index, records[index]);
}

vec3 originOfPlaneRay(uint ray) {
    ivec3 corner = aglowCorner(ray % 8u);
    return ray < RAYS_FROM_PROBES ? probeInCell(corner) : (vec3(corner) - 0.5) * CORNER_INSET;
}

// The eight corners take turns. Each ray aims at a point of a cube that is twice as wide as the cell.
void tracePlaneRay(uint ray) {
    vec3 origin = originOfPlaneRay(ray);
    vec3 target = 2.0 * fract(0.5 + float(ray) * R3_STEP) - 1.0;
    vec3 direction = safeNormalize(target - origin, vec3(1.0, 0.0, 0.0));
    float cellSize = lowestProbe.cascade.minSpacing;
    Hit hit = traceClosest(worldFromCell(origin), direction, CELL_RAY_LENGTH * cellSize, INDIRECT_RAY | WALL_RAY);
    rayEnds[ray] = origin + direction * hit.t / cellSize;
    hitPoints[ray] = vec4(0.0);
    hitNormals[ray] = vec3(0.0);
    if (isHit(hit)) {
        vec3 point = rayEnds[ray];
        vec3 normal = interactionAt(worldFromCell(origin), direction, hit).normal;
        bool cutsCell = abs(dot(normal, point)) < unitCubeReach(normal) + AGLOW_ON_PLANE;
        hitPoints[ray] = vec4(point, !cutsCell ? 0.0 : largest(abs(point)) < INSIDE_CELL ? 1.0 : OUTSIDE_VOTE);
        hitNormals[ray] = normal;
    }
}

vec4 planeOfHit(uint ray) {
    return planeThrough(hitPoints[ray].xyz, hitNormals[ray]);
}

bool isParallel(vec4 plane, uint ray) {
    return abs(dot(plane.xyz, hitNormals[ray])) > PARALLEL_COSINE;
}

bool isInlier(vec4 plane, uint ray) {
    return isParallel(plane, ray) && abs(signedDistance(plane, hitPoints[ray].xyz)) < IN_PLANE;
}

// Only such a hit has a full vote.
bool isInsideCell(uint ray) {
    return hitPoints[ray].w >= 1.0;
}

// The square root of the votes of the plane's inliers. With the root, PARALLEL_PLANE_SCORE outweighs a hundredfold
// difference in votes.
float scoreOfHit(uint ray) {
    vec4 plane = planeOfHit(ray);
    float votes = 0.0;
    [[dont_unroll]] for (uint other = 0u; hitPoints[ray].w > 0.0 && other < notUnrolled(PLANE_RAYS); ++other) {
        votes += isInlier(plane, other) ? hitPoints[other].w : 0.0;
    }
    return sqrt(votes);
}

// Greedy: each round takes the best plane, and removes its inliers. A thread scores its own ray's hit, and every thread
// ends up with the same `planes`.
void choosePlanes(uint ray) {
    float score = scoreOfHit(ray);
    for (uint round = 0u; round < AGLOW_CELL_PLANES; ++round) {
        atomicMax(bestHits[round], uint(ceil(score * 1e3)) << 8 | ray);
        barrier();
        bool found = bestHits[round] >> 8 != 0u;
        planes[round] = found ? planeOfHit(bestHits[round] & 0xFFu) : vec4(0.0);
        planeCount += uint(found);
        score *= isInlier(planes[round], ray) ? 0.0 : isParallel(planes[round], ray) ? PARALLEL_PLANE_SCORE : 1.0;
    }
}

uint looseFlagFacing(vec4 plane, vec3 normal) {
    return dot(plane.xyz, normal) > 0.0 ? AGLOW_LOOSE_FACING_POSITIVE : AGLOW_LOOSE_FACING_NEGATIVE;
}

// Whether the lookup could take a surface to lie in a plane.
bool liesIn(vec4 plane, vec3 point, vec3 normal) {
    return abs(dot(plane.xyz, normal)) > AGLOW_OWN_PLANE_COSINE && abs(signedDistance(plane, point)) < AGLOW_ON_PLANE;
}

// The flags that a plane needs for a surface that lies in it only roughly: at a slant, or a little behind it.
uint looseFlagsFor(vec4 plane, vec3 point, vec3 normal) {
    if (!liesIn(plane, point, normal)) {
        return 0u;
    }
    float cosine = dot(plane.xyz, normal);
    float rounding = aglowRoundingDepth(lowestProbe.gridPosition, lowestProbe.cascade.minSpacing);
    bool isBehind = cosine * signedDistance(plane, point) < -0.5 * rounding;
    return abs(cosine) < FLAT_COSINE ? AGLOW_LOOSE_BITS : isBehind ? looseFlagFacing(plane, normal) : 0u;
}

uvec2 packPlane(vec4 plane, uint flags) {
    return uvec2((packSnorm2x16(plane.xy) & ~AGLOW_LOOSE_BITS) | flags, packSnorm2x16(plane.zw));
}

#endif
