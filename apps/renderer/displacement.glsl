// Where a point of a moving or deforming instance was in the last frame.
#ifndef AGLOW_RENDERER_DISPLACEMENT_GLSL
#define AGLOW_RENDERER_DISPLACEMENT_GLSL

#include "renderer/pose_ranges.glsl"
#include "renderer/view.glsl"
#include "scene/materials/surface.glsl"

READS(1, Triangle lastTriangles[]); // Of deforming meshes, in mesh space.
READS(2, InstanceRecord lastInstances[]);

// The displacement, in mesh space, from a point on a deforming mesh to the point with the same barycentric coordinates
// in its last pose.
vec3 displacementToLastPose(uint triangle, SurfaceInteraction interaction) {
    PoseRange range = poseRangeOf(triangle, false);
    uint inRange = triangle - range.firstTriangle;
    if (inRange >= range.count) {
        return vec3(0.0);
    }
    Triangle last = lastTriangles[range.firstCopy + inRange];
    Triangle now = sceneTriangle(triangle);
    return mat3(last.a - now.a, last.b - now.b, last.c - now.c) *
           barycentricWeights(interaction.triangle, interaction.position, interaction.normal);
}

// The displacement from a point on an instance to where that point was in the last frame. With the transform M and the
// point p in mesh space, it is formed from differences, so that whatever stands still adds exactly 0:
//
//     M_last p_last - M p = (M_last - M) p + M_last (p_last - p)
vec3 displacementToLastFrame(uint triangle, SurfaceInteraction interaction) {
    uint instance = interaction.triangle.instance;
    if (instance >= lastInstances.length()) {
        return vec3(0.0);
    }
    Affine last = lastInstances[instance].worldFromMesh;
    Affine now = sceneInstances[instance].worldFromMesh;
    vec3 displacement = transformPoint(Affine(last.x - now.x, last.y - now.y, last.z - now.z),
                                       transformPoint(sceneInstances[instance].meshFromWorld, interaction.position));
    // A mesh has no last pose in the frame in which it begins to deform.
    if ((view.flags & HAS_LAST_POSES) != 0u &&
        (lastInstances[instance].flags & sceneInstances[instance].flags & DEFORMS) != 0u) {
        displacement += transformVector(last, displacementToLastPose(triangle, interaction));
    }
    return displacement;
}

#endif
