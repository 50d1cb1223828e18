// Says where PoseHistory keeps its copy of each deforming mesh's triangles.
#ifndef AGLOW_RENDERER_POSE_RANGES_GLSL
#define AGLOW_RENDERER_POSE_RANGES_GLSL

#include "renderer/records.h"

// The ranges are in rising order, both of the scene's triangles and of the copies.
READS(0, uint poseRangeCount; PoseRange poseRanges[]);

// A binary search for the last range that begins at or before `index`, which names a copy if `isCopy`, and else one of
// the scene's triangles. There must be at least one range.
PoseRange poseRangeOf(uint index, const bool isCopy) {
    int low = 0;
    int high = int(poseRangeCount) - 1;
    while (low < high) {
        int middle = (low + high + 1) / 2;
        if ((isCopy ? poseRanges[middle].firstCopy : poseRanges[middle].firstTriangle) <= index) {
            low = middle;
        } else {
            high = middle - 1;
        }
    }
    return poseRanges[low];
}

#endif
