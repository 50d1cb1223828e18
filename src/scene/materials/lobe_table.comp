#version 460
// Integrates the specular lobe's response over all directions of light. Columns run from 0 to 1 in sqrt(n.v), which
// crowds them where the albedo changes fastest, and rows in roughness.
#include "gpu/pass.glsl"

#include "sampling/brdf.glsl"
#include "scene/records.h"

THREADS(8, 8);
WRITES_IMAGE(0, table);

const uint SAMPLES = 512;

void main() {
    vec2 at = vec2(gl_GlobalInvocationID.xy) / float(LOBE_TABLE_SIZE - 1u);
    float cosine = at.x * at.x;
    Lobe lobe = lobeOf(vec3(0.0, 0.0, 1.0), vec3(sqrt(1.0 - cosine * cosine), 0.0, cosine), at.y);
    vec2 sum = vec2(0.0);
    for (uint i = 0u; i < SAMPLES; ++i) {
        vec3 toLight = sampleLobe(lobe, latticePoint(i, SAMPLES, vec2(0.5 / float(SAMPLES))));
        sum += lobeWeight(lobe, toLight) * vec2(1.0, schlickWeight(lobe, toLight));
    }
    imageStore(table, ivec2(gl_GlobalInvocationID.xy), vec4(sum / float(SAMPLES), 0.0, 0.0));
}
