#version 460
// Measures how far away the surfaces in the view are, at a grid of pixels, for the cut detector. The sky gives 0.
#include "gpu/pass.glsl"

#include "renderer/view.glsl"

READS_IMAGE(0, depths);
WRITES(1, float distances[]);

void main() {
    if (all(lessThan(uvec2(PIXEL), uvec2(DISTANCE_GRID)))) {
        ivec2 pixel = (2 * PIXEL + 1) * view.size / int(2u * DISTANCE_GRID);
        float depth = texelFetch(depths, pixel, 0).r;
        distances[PIXEL.y * int(DISTANCE_GRID) + PIXEL.x] = depth > 0.0 ? distanceAt(pixelRay(pixel), depth) : 0.0;
    }
}
