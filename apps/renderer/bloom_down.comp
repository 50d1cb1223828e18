#version 460
// Bloom: shrinks the picture, or a level of its pyramid, by any factor. The filter is the quadratic B-spline, which
// keeps both the energy and the centre of a small source wherever that lies among the texels.
#include "gpu/pass.glsl"

#include "sampling/color.glsl"

THREADS(8, 8);
READS_IMAGE(0, level);
WRITES_IMAGE(1, coarser);

#include "renderer/bloom.glsl"

float quadraticBSpline(float x) {
    float outer = max(1.5 - abs(x), 0.0);
    return abs(x) < 0.5 ? 0.75 - x * x : 0.5 * outer * outer;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, imageSize(coarser)))) {
        return;
    }
    ivec2 size = textureSize(level, 0);
    vec2 scale = vec2(size) / vec2(imageSize(coarser));
    vec2 centre = (vec2(pixel) + 0.5) * scale - 0.5;
    ivec2 first = ivec2(ceil(centre - 1.5 * scale));
    ivec2 last = ivec2(floor(centre + 1.5 * scale));
    vec4 sum = vec4(0.0);
    for (int y = first.y; y <= last.y; ++y) {
        float rowWeight = quadraticBSpline((float(y) - centre.y) / scale.y);
        for (int x = first.x; x <= last.x; ++x) {
            vec3 light = finiteOrBlack(texelFetch(level, mirrored(ivec2(x, y), size), 0).rgb);
            sum += rowWeight * quadraticBSpline((float(x) - centre.x) / scale.x) * vec4(light, 1.0);
        }
    }
    imageStore(coarser, pixel, sum / sum.a);
}
