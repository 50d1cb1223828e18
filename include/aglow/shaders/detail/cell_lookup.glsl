// Finds the region or the pocket of a cell in which a point lies. Part of irradiance.glsl, and no interface of its own.
// Points and lengths are in cells, from the cell's centre.
#ifndef AGLOW_CELL_LOOKUP_GLSL
#define AGLOW_CELL_LOOKUP_GLSL

#include "probe_access.glsl"

// A surface lies in a plane only if their normals agree this well. Lower mistakes a floor's edge for the wall on it.
const float AGLOW_OWN_PLANE_COSINE = 0.5;

const uint AGLOW_NO_POCKET = 0u; // No pocket's probe has this index, since the cascades' come first.

// On which side of each of a cell's planes a point lies. Start with aglowNoSides, call aglowAddSide for each plane, and
// get the region's number from aglowRegion.
struct AglowSides {
    uint region;
    uint ownPlane; // A bit for the plane that the point's surface lies in, if any.
    uint ownSide;  // That bit again, if the surface faces the plane's positive side.
    float nearest; // The distance to that plane.
};

AglowSides aglowNoSides() {
    AglowSides sides = {0u, 0u, 0u, AGLOW_ON_PLANE};
    return sides;
}

// A point's height above its own surface is noise, so there the normal picks the side. This replaces the normal bias
// of published DDGI, which can push a point through a thin wall. A point that lies more than `maxDepth` behind the
// plane, as its normal has it, is not on that surface but faces it, and stays on its side.
void aglowAddSide(inout AglowSides sides, uint index, vec4 plane, vec3 point, vec3 normal, float maxDepth) {
    float height = dot(plane, vec4(point, 1.0));
    float cosine = dot(plane.xyz, normal);
    sides.region |= height > 0.0 ? 1u << index : 0u;
    if (abs(cosine) > AGLOW_OWN_PLANE_COSINE && abs(height) < sides.nearest &&
        (cosine > 0.0 ? -height : height) < maxDepth) {
        sides.ownPlane = 1u << index;
        sides.ownSide = cosine > 0.0 ? 1u << index : 0u;
        sides.nearest = abs(height);
    }
}

// The same for a plane as it is stored. The point may lie well behind it if the plane is loose, or if a viewer on the
// side that the point faces can see it: that proves its position to be in error, as one from a depth image is.
void aglowAddStoredSide(inout AglowSides sides, uint index, uvec2 bits, vec3 point, AglowQuery query, float rounding) {
    vec4 plane = aglowUnpackPlane(bits);
    float cosine = dot(plane.xyz, query.normal);
    bool isLoose = (bits.x & (cosine > 0.0 ? AGLOW_LOOSE_FACING_POSITIVE : AGLOW_LOOSE_FACING_NEGATIVE)) != 0u;
    bool isSeen = cosine * dot(plane.xyz, query.toViewer) > 0.0;
    aglowAddSide(sides, index, plane, point, query.normal, isLoose || isSeen ? AGLOW_ON_PLANE : rounding);
}

uint aglowRegion(AglowSides sides) {
    return (sides.region & ~sides.ownPlane) | sides.ownSide;
}

// The entry of the region in which a point of a cut cell lies.
uint aglowRegionEntry(uint cellIndex, vec3 point, AglowQuery query, float rounding) {
    AglowSides sides = aglowNoSides();
    for (uint i = 0u; i < AGLOW_CELL_PLANES; ++i) {
        aglowAddStoredSide(sides, i, aglowCells[cellIndex].planes[i], point, query, rounding);
    }
    uint region = aglowRegion(sides);
    return (aglowCells[cellIndex].regions[region >> 1u] >> (16u * (region & 1u))) & 0xFFFFu;
}

// The probe whose slot a cell's pocket tries at each attempt. The factor is that of Fibonacci hashing.
uint aglowPocketSlot(uint cellIndex, uint attempt) {
    return aglowGrid.firstPocket + ((cellIndex * 2654435769u >> 16u) + attempt) % aglowGrid.pocketCount;
}

uvec2 aglowPocketPlane(uint probe, uint index) {
    if (index < AGLOW_CELL_PLANES) {
        return aglowCells[probe].planes[index];
    }
    uint word = 2u * (index - AGLOW_CELL_PLANES);
    return uvec2(aglowCells[probe].regions[word], aglowCells[probe].regions[word + 1u]);
}

// For a cell that has a pocket: its probe if the point lies in it, and otherwise AGLOW_NO_POCKET.
uint aglowPocketAt(uint cellIndex, vec3 point, AglowQuery query, float rounding) {
    uint probe = aglowPocketSlot(cellIndex, 0u);
    for (uint attempt = 1u;
         attempt < AGLOW_POCKET_ATTEMPTS && aglowCells[probe].regions[AGLOW_POCKET_KEY_WORD] != cellIndex + 1u;
         ++attempt) {
        probe = aglowPocketSlot(cellIndex, attempt);
    }
    AglowSides sides = aglowNoSides();
    for (uint i = 0u; i < AGLOW_POCKET_PLANES; ++i) {
        aglowAddStoredSide(sides, i, aglowPocketPlane(probe, i), point, query, rounding);
    }
    return aglowRegion(sides) == (1u << AGLOW_POCKET_PLANES) - 1u ? probe : AGLOW_NO_POCKET;
}

#endif
