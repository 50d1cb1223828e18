#version 460
// Each thread adds a number to its own counter.
#include "gpu/pass.glsl"

THREADS(8, 8);
WRITES(0, uint visits[]);
CONSTANTS(uvec2 widthAndStep);

void main() {
    visits[gl_GlobalInvocationID.y * widthAndStep.x + gl_GlobalInvocationID.x] += widthAndStep.y;
}
