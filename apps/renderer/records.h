#ifndef AGLOW_RENDERER_RECORDS_H
#define AGLOW_RENDERER_RECORDS_H

#include "base/shared.h"

AGLOW_SHARED_BEGIN(renderer)

// The outputs (arbitrary output variables, AOVs), numbered as in the enum Aov.
const uint AOV_COLOR = 0;
const uint AOV_DIRECT = 1;
const uint AOV_INDIRECT = 2;
const uint AOV_IRRADIANCE = 3;
const uint AOV_SHADOW = 4;
const uint AOV_ALBEDO = 5;
const uint AOV_NORMAL = 6;
const uint AOV_ROUGHNESS = 7;
const uint AOV_METALNESS = 8;
const uint AOV_SPECULAR = 9;
const uint AOV_CASCADES = 10;
const uint AOV_PROBES = 11;
const uint AOV_PROBE_STATES = 12;
const uint AOV_PROBE_OFFSETS = 13;
const uint AOV_PROBE_TIERS = 14;

// The ids of specialisation constants.
const uint SPEC_REFERENCE = 4;         // The path tracer lights the image.
const uint SPEC_FINISHES = 5;          // Some material is more than an opaque Lambert surface.
const uint SPEC_REFLECTING_LAYERS = 6; // The nearest transparent surface has reflections of its own.

// Reversed Z with no far plane: depth = NEAR_PLANE / z. A float holds that with the same relative precision wherever
// the near plane is, so it can be very near.
const float NEAR_PLANE = 1e-7F;

const uint HISTOGRAM_BINS = 1536; // They span 2^-96 to 2^96.
const float HISTOGRAM_BINS_PER_STOP = 8;

// Numbered as in the enum ToneMap.
const uint TONE_MAP_AGX = 1;
const uint TONE_MAP_NEUTRAL = 2;

// How an output's values become bytes.
const uint ENCODES_LIGHT = 0;  // Through the exposure and the look, to sRGB.
const uint ENCODES_COLOR = 1;  // Straight to sRGB.
const uint ENCODES_DATA = 2;   // As they are.
const uint ENCODES_NORMAL = 3; // From -1 to 1.

// The bits of ViewConstants::flags.
const uint CLAMPS_HISTORY = 1; // TAA rejects disoccluded history, and clamps the rest.
const uint ORTHOGRAPHIC = 2;
const uint FOLLOWS_LIGHT = 4; // TAA shortens the history where the light has changed.
const uint BREAKS_LOCKS = 8;  // An emitter has gone out, so TAA forgets the thin features that it was keeping.
const uint HAS_LAST_POSES = 16;
const uint HAS_LAMP_HIGHLIGHTS = 32;
const uint HAS_REFLECTIONS = 64;
const uint TRANSPARENT_SKY = 128;

const uint DISTANCE_GRID = 8; // The cut detector measures the view's distance at this many points, squared.

// The ray of pixel (x, y) passes through eye + corner + x * right + y * down. That point lies at depth 1 for a
// perspective camera, and on the far plane for an orthographic one.
struct ViewConstants {
    vec3 eye;
    uint frame;
    vec3 corner;
    uint flags;
    vec3 right;
    float pixelSpread; // Half a pixel's angle or orthographic width, to select mip levels. 0 reads the finest.
    vec3 down;
    uint aov;
    // The rows of the reprojection matrix, which maps a point relative to `eye` to its homogeneous pixel in the last
    // frame.
    vec4 lastX, lastY, lastW;
    ivec2 size;
    float blendWeight; // The least weight that TAA gives this frame. 1 discards the history.
};

struct DisplayConstants {
    vec4 balanceR, balanceG, balanceB; // The rows of the white balance's matrix.
    ivec2 size;
    uint encoding;
    uint toneMap;
    float exposure; // A linear factor, or 0 for auto-exposure.
    float adaptation;
    float compensation; // A linear factor.
    float bloom;        // The fraction of the light that is in the glow.
    uint hasAlpha;
};

// The triangles of a deforming mesh: where they are in the scene, and where PoseHistory keeps their copies.
struct PoseRange {
    uint firstTriangle;
    uint firstCopy;
    uint count;
};

struct PointQuery {
    vec3 position;
    float rounding; // A bound on the position's rounding error as a float. Never 0.
    vec3 normal;
    float tolerance; // How far it may lie under its own surface, because it was written with few digits.
};

struct PointConstants {
    uint count;
    uint frame;
    float blendWeight;
};

AGLOW_SHARED_END

#endif
