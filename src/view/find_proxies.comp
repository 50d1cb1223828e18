#version 460
// Tests one pixel of each square for a proxy in front of it. It takes the nearest, so that it misses no thin pole.
#include "gpu/pass.glsl"

#include "view/proxy.glsl"

WRITES(3, uint hasProxy[]);

void main() {
    ivec2 square = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(square, proxySquareCount()))) {
        return;
    }
    ivec2 nearest = square * PROXY_SEARCH_STEP;
    float nearestDepth = 1.0 - screen.nearDepth;
    for (int i = 0; i < PROXY_SEARCH_STEP * PROXY_SEARCH_STEP; ++i) {
        ivec2 coord =
            min(square * PROXY_SEARCH_STEP + ivec2(i % PROXY_SEARCH_STEP, i / PROXY_SEARCH_STEP), screen.size - 1);
        float depth = texelFetch(screenDepths, inImage(coord), 0).r;
        if ((depth - nearestDepth) * (screen.nearDepth - 0.5) > 0.0) {
            nearest = coord;
            nearestDepth = depth;
        }
    }
    Pixel pixel = pixelWithDepth(nearest, nearestDepth);
    hasProxy[square.y * proxySquareCount().x + square.x] = uint(!isSky(pixel) && distanceToProxy(pixel) > 0.0);
}
