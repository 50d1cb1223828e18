// How the GPU sees the scene through the application's images.
#ifndef AGLOW_VIEW_RECORDS_H
#define AGLOW_VIEW_RECORDS_H

#include "base/shared.h"

AGLOW_SHARED_BEGIN(view)

struct ScreenConstants {
    mat4 offsetFromPixel; // From pixel and depth to the world, relative to the eye.
    vec3 eye;
    float exposure;
    ivec2 size;
    float nearDepth; // 0 or 1; the other is the sky's.
    uint corner;     // Of the picture in the images: X in the low 16 bits, and Y in the high ones.
    float rounding;  // The rounding error of a point on a triangle as large as the scene.
    uint frame;
    int step;           // Between the pixels of a pass at reduced resolution.
    uint repeats;       // How many samples such a pass takes of each.
    ivec2 reducedSize;  // The size over the step, rounded up.
    uint flags;         // The flags below, and in the lowest four bits the channels of roughness and metalness.
    float maxRoughness; // From here on a non-metal gets no specular rays.
};

const uint HAS_METALLIC = 16;
const uint HAS_MAPPED_NORMALS = 32;
const uint TRACES_MIRRORS_APART = 64;
const uint HAS_NORMALS = 128;

struct DecodeConstants {
    mat4 worldFromNormal;
    ivec2 corner;
    ivec2 size;
    uint isUnsigned;
    uint isOctahedral;
};

struct SlackConstants {
    float slack;
    uint rayKind;
    float maxSlackPerViewDistance;
};

// The default slack, in the scene's mean free paths. More forgives coarser proxies, and lets a surface that is traced
// but not drawn capture pixels that lie further behind it.
const float SLACK_PER_FREE_PATH = 0.02F;
// An open landscape has a long free path, so the default is also limited to this part of a pixel's distance.
const float MAX_DEFAULT_SLACK_PER_VIEW_DISTANCE = 0.125F;
// One pixel in each square of this side looks for a proxy. Wider is cheaper, and misses larger patches.
const int PROXY_SEARCH_STEP = 4;

// How to get from this frame to the last one. Pixels are those of this frame's size.
struct Reprojection {
    mat4 lastPixelFromOffset; // From the present eye to the last frame's pixel and depth.
    mat4 offsetFromLastPixel;
    vec2 motionScale; // 0 without the application's motion vectors.
    vec2 jitterStep;  // Since the last frame.
    vec2 lastScale;   // The last frame's size over this one's.
    ivec2 lastSize;
};

const uint MAX_MAP_CASCADES = 10;
const float ENDLESS = 1e29F;

// One cascade of the sun's shadow map. Its space is in scene units, and Z is the height toward the sun.
struct ShadowMapCascade {
    vec4 x, y, z; // Unit axes, and offsets.
    vec3 min;     // What it holds.
    float heightPerValue;
    vec3 max;
    uint layer;
    vec2 texel; // Its size.
    ivec2 wrap; // A mask for a texel's coordinates.
    // Besides, it holds only points between these depths along `forward`, and within this distance.
    float minDepth, maxDepth, maxDistance;
    float unused;
};

struct ShadowMapConstants {
    ShadowMapCascade cascades[MAX_MAP_CASCADES];
    vec3 forward;
    uint count;
};

AGLOW_SHARED_END

#endif
