#version 460
// Copies the triangles of all deforming meshes, one to a thread, for the next frame's motion vectors.
#include "gpu/pass.glsl"

#include "renderer/pose_ranges.glsl"
#include "scene/bindings.glsl"

THREADS(64, 1);
CONSTANTS(uint copyCount);
WRITES(1, Triangle copies[]);

void main() {
    uint copy = gl_GlobalInvocationID.x;
    if (copy < copyCount) {
        PoseRange range = poseRangeOf(copy, true);
        copies[copy] = sceneTriangle(range.firstTriangle + copy - range.firstCopy);
    }
}
