#version 460
// Unpacks the application's normals into signed ones in world space.
#include "gpu/pass.glsl"

#include "aglow/shaders/detail/octahedral.glsl"
#include "view/records.h"

THREADS(8, 8);
CONSTANTS(DecodeConstants decode);
READS_IMAGE(0, encoded);
WRITES_IMAGE(1, normals);

void main() {
    if (any(greaterThanEqual(ivec2(gl_GlobalInvocationID.xy), decode.size))) {
        return;
    }
    ivec2 coord = decode.corner + ivec2(gl_GlobalInvocationID.xy);
    vec3 normal = texelFetch(encoded, coord, 0).xyz;
    normal = decode.isUnsigned != 0u ? 2.0 * normal - 1.0 : normal;
    normal = mat3(decode.worldFromNormal) * (decode.isOctahedral != 0u ? aglowOctahedralDirection(normal.xy) : normal);
    imageStore(normals, coord, vec4(dot(normal, normal) > 0.0 ? normalize(normal) : vec3(0.0), 0.0));
}
