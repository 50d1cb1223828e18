// The last part of cells.comp: looks for a pocket, a space that the cell's corners do not see into, such as a cupboard
// or a duct. Points are in cells, from the cell's centre.
//
//   1. Rays go on through the surfaces that the corners see. The middle of a gap behind one is a seed.
//   2. The seed that sees the fewest corners is moved to the centroid of its space.
//   3. Rays from there find that space's walls, and up to six of them bound the pocket.
//   4. The pocket is dropped unless it is enclosed, and its planes hold nothing that lies outside its walls.
#ifndef AGLOW_DDGI_PLACEMENT_FIND_POCKET_GLSL
#define AGLOW_DDGI_PLACEMENT_FIND_POCKET_GLSL

#include "ddgi/placement/cell_planes.glsl"

const uint SEED_COUNT = 8u; // One from each corner's rays.
const uint NO_SEED = ~0u;

shared vec3 seedOfThread[GROUP_SIZE];
shared uint bestSeeds[SEED_COUNT];          // A distance from the centre, above the byte of a thread.
shared uint cornersFromSeed[SEED_COUNT];    // A bit for each corner that the seed sees.
shared vec3 wallPoints[GROUP_SIZE];         // Where the rays from within the pocket ended.
shared vec3 wallNormals[GROUP_SIZE];        // 0 for a miss.
shared uint nearestToCentroid;              // A distance, above the byte of a thread.
shared uint bestWalls[AGLOW_POCKET_PLANES]; // A count of inliers, above the byte of a thread.
shared uint wallFlags[AGLOW_POCKET_PLANES]; // AGLOW_LOOSE_BITS.
shared uint escapedRays;
shared uint objections; // Not 0 if a thread has found a reason to drop the pocket.

vec4 walls[AGLOW_POCKET_PLANES]; // They face inward.

void clearPocketSearch(uint thread) {
    bestSeeds[thread % SEED_COUNT] = NO_SEED;
    cornersFromSeed[thread % SEED_COUNT] = 0u;
    bestWalls[thread % AGLOW_POCKET_PLANES] = wallFlags[thread % AGLOW_POCKET_PLANES] = 0u;
    nearestToCentroid = ~0u;
    escapedRays = objections = 0u;
}

// The inside of a solid shows only the backs of its faces, and gets no light unless those emit.
bool isInsideOfSolid(SurfaceInteraction interaction) {
    uint material = sceneInstances[interaction.triangle.instance].material;
    return interaction.backFace || (interaction.fromBehind && sceneMaterials[material].emission == vec3(0.0));
}

// A point just behind a surface is in error if the surface bounds a solid, so its plane may be loose.
void loosenPlanesOfSolid(uint ray) {
    for (uint i = 0u; i < AGLOW_CELL_PLANES; ++i) {
        if (liesIn(planes[i], hitPoints[ray].xyz, hitNormals[ray])) {
            atomicOr(looseFlags[i], looseFlagFacing(planes[i], hitNormals[ray]));
        }
    }
}

// Takes the thread's hit that is nearest to the centre, and goes straight on through a sheet or through one solid wall.
void findSeed(uint thread) {
    uint ray = thread;
    float nearest = 1e30;
    for (uint other = thread; other < RAYS_FROM_PROBES; other += GROUP_SIZE) {
        float fromCentre = hitPoints[other].w > 0.0 ? largest(abs(hitPoints[other].xyz)) : 1e30;
        ray = fromCentre < nearest ? other : ray;
        nearest = min(nearest, fromCentre);
    }
    float cellSize = lowestProbe.cascade.minSpacing;
    vec3 point = hitPoints[ray].xyz;
    vec3 direction = -hitNormals[ray];
    [[dont_unroll]] for (uint layer = 0u; layer < 2u && nearest < POCKET_SEARCH_BOUND; ++layer) {
        point += WALL_STEP * direction;
        Hit hit = traceClosest(worldFromCell(point), direction, MAX_POCKET_WIDTH * cellSize, INDIRECT_RAY | WALL_RAY);
        if (!isHit(hit)) {
            break;
        }
        float width = hit.t / cellSize;
        if (!isInsideOfSolid(interactionAt(worldFromCell(point), direction, hit))) {
            vec3 seed = point + 0.5 * width * direction;
            seedOfThread[thread] = seed;
            if (width > 2.0 * IN_PLANE && largest(abs(seed)) < POCKET_SEARCH_BOUND) {
                atomicMin(bestSeeds[thread % SEED_COUNT], uint(length(seed) * 1e3) << 8 | thread);
            }
            break;
        }
        if (layer == 0u && width > AGLOW_ON_PLANE) {
            loosenPlanesOfSolid(ray);
        }
        point += width * direction;
    }
}

// A thread for each pair of a seed and a corner.
void traceFromSeedToCorner(uint thread) {
    uint best = bestSeeds[thread / 8u];
    if (best != NO_SEED) {
        vec3 seed = seedOfThread[best & 0xFFu];
        vec3 toProbe = (probeInCell(aglowCorner(thread % 8u)) - seed) * lowestProbe.cascade.minSpacing;
        if (toProbe == vec3(0.0) || !traceAny(worldFromCell(seed), toProbe, 1.0, INDIRECT_RAY | WALL_RAY)) {
            atomicOr(cornersFromSeed[thread / 8u], 1u << thread % 8u);
        }
    }
}

// The seed that sees the fewest corners, and of those the nearest to the centre. NO_SEED if all see too many.
uint chooseSeed() {
    uint chosen = NO_SEED;
    uint lowestRank = (MAX_CORNERS_SEEN_FROM_POCKET + 1u) << 24;
    for (uint i = 0u; i < SEED_COUNT; ++i) {
        uint rank = uint(bitCount(cornersFromSeed[i])) << 24 | bestSeeds[i];
        chosen = rank < lowestRank ? i : chosen;
        lowestRank = min(lowestRank, rank);
    }
    return chosen;
}

void traceToWall(uint thread, vec3 origin, vec3 direction) {
    float cellSize = lowestProbe.cascade.minSpacing;
    Hit hit = traceClosest(worldFromCell(origin), direction, POCKET_RAY_LENGTH * cellSize, INDIRECT_RAY | WALL_RAY);
    wallPoints[thread] = origin + direction * hit.t / cellSize;
    wallNormals[thread] = isHit(hit) ? interactionAt(worldFromCell(origin), direction, hit).normal : vec3(0.0);
}

// A ray of length t stands for a cone, whose volume goes with t^3 and whose centroid lies at 3/4 t.
vec3 centroidSeenFrom(vec3 origin) {
    vec4 sum = vec4(0.0);
    [[dont_unroll]] for (uint i = 0u; i < notUnrolled(GROUP_SIZE); ++i) {
        vec3 ray = wallPoints[i] - origin;
        sum += dot(ray, ray) * length(ray) * vec4(0.75 * ray, 1.0);
    }
    return origin + sum.xyz / max(sum.w, 1e-20);
}

// The centroid of a space that is not convex may lie outside it. So each thread offers the point of its own ray that is
// nearest to the centroid, and at most half way to the wall.
void offerProbePosition(uint thread, vec3 seed) {
    vec3 centre = centroidSeenFrom(seed);
    vec3 ray = wallPoints[thread] - seed;
    vec3 point = seed + ray * clamp(dot(centre - seed, ray) / max(dot(ray, ray), 1e-20), 0.0, 0.5);
    seedOfThread[thread] = point;
    atomicMin(nearestToCentroid, uint(distance(point, centre) * 1e3) << 8 | thread);
}

// An even set of rays would miss the ends of a slim box. So the first six threads aim along the axes of its walls.
vec3 directionToWall(uint thread) {
    vec3 firstAxis = vec3(0.0);
    vec3 across = vec3(0.0);
    [[dont_unroll]] for (uint i = 0u; thread < 6u && i < notUnrolled(GROUP_SIZE); ++i) {
        firstAxis = firstAxis == vec3(0.0) ? wallNormals[i] : firstAxis;
        vec3 product = cross(firstAxis, wallNormals[i]);
        across = dot(product, product) > dot(across, across) ? product : across;
    }
    if (across == vec3(0.0)) {
        return fibonacciDirection(thread, GROUP_SIZE);
    }
    across = normalize(across);
    return mat3(firstAxis, across, cross(firstAxis, across)) * vec3(faceStep(thread));
}

vec4 planeOfWall(uint thread) {
    return planeThrough(wallPoints[thread], wallNormals[thread]);
}

bool isOnWall(vec4 plane, uint thread) {
    return dot(plane.xyz, wallNormals[thread]) > AGLOW_OWN_PLANE_COSINE &&
           abs(signedDistance(plane, wallPoints[thread])) < IN_PLANE;
}

// The hits that lie on the thread's plane. It is 0 if any lies behind it: then the surface is no wall of a convex
// space, but belongs to something that stands in it.
uint scoreOfWall(uint thread) {
    vec4 plane = planeOfWall(thread);
    uint inliers = 0u;
    bool isBoundary = true;
    [[dont_unroll]] for (uint other = 0u; other < notUnrolled(GROUP_SIZE); ++other) {
        inliers += uint(isOnWall(plane, other));
        isBoundary = isBoundary && signedDistance(plane, wallPoints[other]) > -IN_PLANE;
    }
    return isBoundary ? inliers : 0u;
}

// Greedy, like choosePlanes. A wall that is left over after the last round would lie inside the pocket.
void chooseWalls(uint thread, bool hasSeed) {
    uint score = hasSeed ? scoreOfWall(thread) : 0u;
    for (uint round = 0u; round < AGLOW_POCKET_PLANES; ++round) {
        atomicMax(bestWalls[round], score << 8 | thread);
        barrier();
        bool found = bestWalls[round] >> 8 != 0u;
        walls[round] = found ? planeOfWall(bestWalls[round] & 0xFFu) : vec4(0.0, 0.0, 0.0, 1.0);
        if (hasSeed && found && isOnWall(walls[round], thread)) {
            score = 0u;
            // The wall may be a sheet, whose other side must not count as inside.
            atomicOr(wallFlags[round], looseFlagsFor(walls[round], wallPoints[thread], wallNormals[thread]) |
                                           looseFlagsFor(walls[round], wallPoints[thread], -wallNormals[thread]));
        }
    }
    atomicOr(objections, score);
}

// Whether a segment passes through the part of the pocket that lies in the cell, clear of the pocket's walls.
bool crossesPocket(vec3 start, vec3 end) {
    float enter = 0.0;
    float leave = 1.0;
    for (uint i = 0u; i < AGLOW_POCKET_PLANES + 6u; ++i) {
        vec4 plane = i < AGLOW_POCKET_PLANES ? walls[i] - vec4(0.0, 0.0, 0.0, IN_PLANE)
                                             : vec4(faceStep(i - AGLOW_POCKET_PLANES), 0.5);
        float startHeight = signedDistance(plane, start);
        float endHeight = signedDistance(plane, end);
        if (max(startHeight, endHeight) <= 0.0) {
            return false;
        }
        enter = startHeight < 0.0 ? max(enter, startHeight / (startHeight - endHeight)) : enter;
        leave = endHeight < 0.0 ? min(leave, startHeight / (startHeight - endHeight)) : leave;
    }
    return enter < leave;
}

// A ray from a corner outside the pocket must not cross it, or its light would leak to where that ray went.
void checkPocket(uint thread, uint cornersInside) {
    bool objects = false;
    [[dont_unroll]] for (uint ray = thread; ray < RAYS_FROM_PROBES; ray += GROUP_SIZE) {
        objects =
            objects || ((cornersInside >> ray % 8u & 1u) == 0u && crossesPocket(originOfPlaneRay(ray), rayEnds[ray]));
    }
    for (uint i = 0u; i < AGLOW_POCKET_PLANES; ++i) {
        bool excludesCell = walls[i].w + unitCubeReach(walls[i].xyz) < -AGLOW_ON_PLANE;
        objects = objects || excludesCell;
    }
    atomicOr(objections, uint(objects));
    atomicAdd(escapedRays, uint(wallNormals[thread] == vec3(0.0)));
}

// In the layout of probe_layout.glsl.
AglowCell packPocket(vec3 position) {
    AglowCell pocket;
    for (uint i = 0u; i < AGLOW_POCKET_PLANES; ++i) {
        uvec2 bits = packPlane(walls[i], wallFlags[i]);
        if (i < AGLOW_CELL_PLANES) {
            pocket.planes[i] = bits;
        } else {
            pocket.regions[2u * (i - AGLOW_CELL_PLANES)] = bits.x;
            pocket.regions[2u * (i - AGLOW_CELL_PLANES) + 1u] = bits.y;
        }
    }
    pocket.regions[AGLOW_POCKET_KEY_WORD] = lowestProbe.index + 1u;
    for (uint axis = 0u; axis < 3u; ++axis) {
        pocket.regions[AGLOW_POCKET_POSITION_WORD + axis] = floatBitsToUint(position[axis]);
    }
    return pocket;
}

// All threads call this, after choosePlanes. The first GROUP_SIZE of them search, and get the same answer.
bool findPocket(uint thread, out vec3 position) {
    bool searches = thread < GROUP_SIZE;
    if (searches) {
        findSeed(thread);
    }
    barrier();

    if (searches) {
        traceFromSeedToCorner(thread);
    }
    barrier();

    uint chosen = chooseSeed();
    bool hasSeed = searches && chosen != NO_SEED;
    position = hasSeed ? seedOfThread[bestSeeds[chosen] & 0xFFu] : vec3(0.0);
    vec3 direction = fibonacciDirection(thread, GROUP_SIZE);
    if (hasSeed) {
        traceToWall(thread, position, direction);
    }
    barrier();

    if (hasSeed) {
        offerProbePosition(thread, position);
        direction = directionToWall(thread);
    }
    barrier();

    if (hasSeed) {
        position = seedOfThread[nearestToCentroid & 0xFFu];
        traceToWall(thread, position, direction);
    }
    barrier();

    chooseWalls(thread, hasSeed);
    if (hasSeed) {
        checkPocket(thread, cornersFromSeed[chosen]);
    }
    barrier();

    return hasSeed && objections == 0u && escapedRays <= uint(MAX_POCKET_OPENING * float(GROUP_SIZE));
}

#endif
