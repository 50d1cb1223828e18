// This frame's pixels around a workgroup of TAA, in shared memory.
#ifndef AGLOW_RENDERER_TAA_TILE_GLSL
#define AGLOW_RENDERER_TAA_TILE_GLSL

#include "renderer/compose.glsl"
#include "sampling/color.glsl"

// From gbuffer.comp. xy: the motion vector, in pixels, to where the surface was in the last frame. z: the depth, in
// reversed Z, so that larger is nearer. w: the instance's index plus 1, negated if it moved, or 0 for the sky.
READS_IMAGE(7, motions);

// The workgroup's 8 x 8 pixels and a border of one, so that each is composed once and not nine times.
const int TILE = 10;
shared vec3 colors[TILE * TILE];
shared vec4 tileMotions[TILE * TILE];
shared uint tileNormals[TILE * TILE];

// The 3 x 3 pixels around this one.
struct Neighbourhood {
    vec3 min;
    vec3 max;
    vec4 nearest; // The `motions` texel nearest to the camera. Reprojecting by it keeps a moving edge anti-aliased.
    ivec2 nearestOffset;
    bool hasMovingInstance;
};

// The index in the tile of the pixel at `offset` from this thread's.
int tileIndex(ivec2 offset) {
    ivec2 inTile = ivec2(gl_LocalInvocationID.xy) + 1 + offset;
    return inTile.y * TILE + inTile.x;
}

ivec2 clampToImage(ivec2 pixel) {
    return clamp(pixel, ivec2(0), view.size - 1);
}

struct TilePixel {
    vec3 color;
    vec4 motion;
    vec3 normal;
};

TilePixel readTilePixel(int index) {
    ivec2 pixel = clampToImage(8 * ivec2(gl_WorkGroupID.xy) + ivec2(index % TILE, index / TILE) - 1);
    vec4 motion = texelFetch(motions, pixel, 0);
    vec3 normal = texelFetch(normals, pixel, 0).xyz;
    return TilePixel(composeAov(pixel), motion, normal);
}

void writeTilePixel(int index, TilePixel pixel) {
    colors[index] = pixel.color;
    tileMotions[index] = pixel.motion;
    tileNormals[index] = packSnorm4x8(vec4(pixel.normal, 0.0));
}

// Each thread reads two pixels before it writes either, so that it waits for memory once.
void loadTile() {
    ivec2 indices = min(int(gl_LocalInvocationIndex) + ivec2(0, 64), TILE * TILE - 1);
    TilePixel first = readTilePixel(indices.x);
    TilePixel second = readTilePixel(indices.y);
    writeTilePixel(indices.x, first);
    writeTilePixel(indices.y, second);
    barrier();
}

Neighbourhood gatherNeighbourhood() {
    Neighbourhood around = Neighbourhood(vec3(1e38), vec3(-1e38), tileMotions[tileIndex(ivec2(0))], ivec2(0), false);
    [[unroll]] for (int i = 0; i < 9; ++i) {
        ivec2 offset = ivec2(i % 3, i / 3) - 1;
        int index = tileIndex(offset);
        around.min = min(around.min, colors[index]);
        around.max = max(around.max, colors[index]);
        if (tileMotions[index].z > around.nearest.z) {
            around.nearest = tileMotions[index];
            around.nearestOffset = offset;
        }
        around.hasMovingInstance = around.hasMovingInstance || tileMotions[index].w < 0.0;
    }
    return around;
}

// Returns the pixel's contrast with its two neighbours along `axis` if it is a thin feature, and else 0. It is one if
// its instance differs from both neighbours', or if it is nearer than both, or farther than both.
float thinFeatureContrast(ivec2 axis) {
    ivec3 indices = ivec3(tileIndex(-axis), tileIndex(ivec2(0)), tileIndex(axis));
    vec2 centre = tileMotions[indices.y].zw; // x is the depth, and y the instance.
    vec2 before = tileMotions[indices.x].zw;
    vec2 after = tileMotions[indices.z].zw;
    bool isThin = (centre.y != before.y && centre.y != after.y) ||
                  min(centre.x - before.x, centre.x - after.x) > TAA_THIN_DEPTH_STEP * centre.x ||
                  min(before.x - centre.x, after.x - centre.x) > TAA_THIN_DEPTH_STEP * centre.x;
    return isThin ? largest(min(abs(colors[indices.y] - colors[indices.x]), abs(colors[indices.y] - colors[indices.z])))
                  : 0.0;
}

// Whether the pixel and its two neighbours along `axis` lie on one smooth surface. Depth is linear across a plane.
bool isSmoothAlong(ivec2 axis) {
    ivec3 indices = ivec3(tileIndex(-axis), tileIndex(ivec2(0)), tileIndex(axis));
    vec3 depths = vec3(tileMotions[indices.x].z, tileMotions[indices.y].z, tileMotions[indices.z].z);
    vec4 normal = unpackSnorm4x8(tileNormals[indices.y]);
    float bend = distance(unpackSnorm4x8(tileNormals[indices.x]), normal) +
                 distance(unpackSnorm4x8(tileNormals[indices.z]), normal);
    return abs(depths.x + depths.z - 2.0 * depths.y) <= TAA_SMOOTH_DEPTH * depths.y && bend < TAA_SMOOTH_BEND;
}

// The parallax, in pixels a frame, between this pixel and the four beside it.
float parallax() {
    vec2 own = tileMotions[tileIndex(ivec2(0))].xy;
    float most = 0.0;
    [[unroll]] for (int i = 1; i < 9; i += 2) {
        most = max(most, distance(own, tileMotions[tileIndex(ivec2(i % 3, i / 3) - 1)].xy));
    }
    return most;
}

#endif
