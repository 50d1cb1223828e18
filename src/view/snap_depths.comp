#version 460
// Copies the depth image. Around the squares that have found a proxy, each pixel takes the depth of its own.
#include "gpu/pass.glsl"

#include "view/proxy.glsl"

READS(3, uint hasProxy[]);
WRITES_IMAGE(4, depths);

bool isNearProxy(ivec2 coord) {
    uint found = 0u;
    [[unroll]] for (int i = 0; i < 9; ++i) {
        ivec2 square = clamp(coord / PROXY_SEARCH_STEP + ivec2(i % 3, i / 3) - 1, ivec2(0), proxySquareCount() - 1);
        found |= hasProxy[square.y * proxySquareCount().x + square.x];
    }
    return found != 0u;
}

// The homogeneous point is linear in depth, so a step s toward the viewer changes the depth by
//
//     s / (d offset / d depth . toViewer - s (d w / d depth) / w)
float depthAfterStep(Pixel pixel, float step) {
    float w = (screen.offsetFromPixel * vec4(vec2(pixel.coord) + 0.5, pixel.depth, 1.0)).w;
    return pixel.depth + step / (dot(pixel.perDepth, toViewer(pixel)) - step * screen.offsetFromPixel[2].w / w);
}

void main() {
    ivec2 coord = ivec2(gl_GlobalInvocationID.xy);
    if (isOnScreen(coord)) {
        Pixel pixel = pixelAt(coord);
        float depth = !isSky(pixel) && isNearProxy(coord) ? depthAfterStep(pixel, distanceToProxy(pixel)) : pixel.depth;
        imageStore(depths, inImage(coord), vec4(depth));
    }
}
