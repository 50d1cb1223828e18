#version 460
// Shares the gather's rays along each surface. The taps differ from frame to frame, so history adds up to a smooth
// disc.
#include "gpu/pass.glsl"

#include "resolve/pixels.glsl"

UNIFORMS(2, GatherConstants gather);
READS(3, Texel rays[]);
WRITES(4, Texel blurred[]);

const uint TAPS = 16;
const float SPACINGS = 0.3; // The radius: detail well below the probes' spacing is what the gather is for.
const float LEAST_TEXELS = 1.5;
const float MOST_TEXELS = 10.0;

void main() {
    if (any(greaterThanEqual(PLACE, texelCount()))) {
        return;
    }
    Texel own = rays[texelIndex(PLACE)];
    if (own.normal != 0u) {
        vec3 normal = unpackSnorm4x8(own.normal).xyz;
        float texel = 2.0 * pixelAt(pixelOfTexel(PLACE, gather.phase)).footprint;
        float spacing = probesAreBaked ? aglowGrid.bake.spacing : aglowGrid.cascades[0].unit;
        float radius = clamp(SPACINGS * spacing / texel, LEAST_TEXELS, MOST_TEXELS);
        vec2 shift = r2Point(screen.frame, hash(texelIndex(PLACE)));

        vec4 sum = vec4(own.light, 1.0);
        bool metMover = own.probes < 0.0;
        for (uint i = 0u; i < TAPS; ++i) {
            Texel other = rays[texelIndex(PLACE + ivec2(round(radius * discPoint(latticePoint(i, TAPS, shift)))))];
            // A surface that runs away from the eye reaches far in few texels.
            float away = distance(other.offset, own.offset) / (radius * texel);
            float weight = likeness(own.offset, normal, texel * (1.0 + 0.15 * radius), other) / (1.0 + away * away);
            sum += weight * vec4(other.light, 1.0);
            metMover = metMover || (weight > 0.0 && other.probes < 0.0 && i < TAPS / 4u);
        }
        own.light = sum.rgb / sum.a;
        own.probes = metMover ? -abs(own.probes) : own.probes;
    }
    blurred[texelIndex(PLACE)] = own;
}
