#version 460
// Fills tiles of the sun's cascades with the height of the first surface that its light meets. A transparent
// one stops the light of some texels, in an ordered dither, and so casts a grey shadow once the map is filtered.
#include "gpu/pass.glsl"

#include "scene/materials/transparency.glsl"
#include "shadows/records.h"

THREADS(8, 8);
READS(0, uint jobs[]);
PASS_BINDING(1) writeonly uniform image2DArray heights;
CONSTANTS(TraceConstants axes);

void main() {
    uint job = jobs[gl_WorkGroupID.y]; // As cascades.cpp packs it.
    ivec2 tile = axes.firstTiles[job >> 16 & 15u] + ivec2(job & 0xFFu, job >> 8 & 0xFFu);
    uint blocks = axes.tileSize / 8u;
    uvec2 texel = 8u * uvec2(gl_WorkGroupID.x % blocks, gl_WorkGroupID.x / blocks) + gl_LocalInvocationID.xy;
    vec2 across = (vec2(tile) * float(axes.tileSize) + (vec2(texel) + 0.5)) * ldexp(axes.finestTexel, int(job >> 24));
    float dither = fract(r2Point(texel.x, 0u).x + r2Point(texel.y, 0u).y);
    Hit hit = tracePath(across.x * axes.x + across.y * axes.y + axes.top * axes.toSun, -axes.toSun, FAR_AWAY,
                        SHADOW_RAY, dither, false)
                  .hit;
    imageStore(heights, ivec3(uvec2(tile) % TILES_PER_SIDE * axes.tileSize + texel, job >> 20 & 15u),
               vec4(axes.top - hit.t));
}
