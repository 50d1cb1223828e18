#version 460
// Fills the G-buffer and the motion vectors by tracing one camera ray for each pixel. An engine would rasterise them.
#include "gpu/pass.glsl"

#include "renderer/pose_ranges.glsl"
#include "renderer/view.glsl"
#include "scene/lights/sky.glsl"
#include "scene/materials/surface.glsl"

READS(1, Triangle lastTriangles[]); // Of deforming meshes, in mesh space.
READS(2, InstanceRecord lastInstances[]);
WRITES(3, uvec4 rayOrigins[]); // Where the path tracer's rays start; see gbuffer.glsl.
WRITES_IMAGE(4, normals); // Alpha holds the depth value that the point had in the last frame, over its present one.
WRITES_IMAGE(5, depths);
WRITES_IMAGE(6, albedos);
WRITES_IMAGE(7, emissions);
WRITES_IMAGE(8, motions);

layout(constant_id = SPEC_STORES_RAY_ORIGINS) const bool storesRayOrigins = true;

// The displacement, in mesh space, from a point on a deforming mesh to the point with the same barycentric coordinates
// in its last pose.
vec3 displacementToLastPose(uint triangle, SurfaceInteraction interaction) {
    PoseRange range = poseRangeOf(triangle, false);
    uint inRange = triangle - range.firstTriangle;
    if (inRange >= range.count) {
        return vec3(0.0);
    }
    Triangle last = lastTriangles[range.firstCopy + inRange];
    Triangle now = sceneTriangles[triangle];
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

void main() {
    if (!isInImage(PIXEL)) {
        return;
    }
    ViewRay ray = pixelRay(PIXEL);
    vec3 direction = ray.direction;
    Hit hit = traceClosest(view.eye + ray.start, direction, FAR_AWAY, CAMERA_RAY);
    Surface surface = Surface(vec3(0.0), direction, vec3(0.0), vec3(0.0), vec3(0.0), 0u, false);
    vec4 lastPosition = isOrthographic() ? vec4(ray.start, 1.0) : vec4(direction, 0.0);
    float depth = 0.0;
    // The instance's index plus 1, negated if it has moved. 0 is the sky.
    float instanceId = 0.0;
    if (isHit(hit)) {
        SurfaceInteraction interaction = interactionAt(view.eye + ray.start, direction, hit);
        uint instance = interaction.triangle.instance;
        surface = surfaceOf(interaction, direction, view.pixelSpread * (isOrthographic() ? 1.0 : hit.t));
        depth = depthAt(ray, hit.t);
        lastPosition = vec4(ray.start + direction * hit.t, 1.0);
        instanceId = float(instance + 1u);
        if (sceneHasInstances && (sceneInstances[instance].flags & MOVED) != 0u) {
            lastPosition.xyz += displacementToLastFrame(hit.triangle, interaction);
            instanceId = -instanceId;
        }
    } else {
        surface.emission = skyRadiance(direction);
    }
    if (storesRayOrigins) {
        rayOrigins[pixelIndex(PIXEL)] = uvec4(floatBitsToUint(surface.position), packDirection(surface.faceNormal));
    }
    vec3 lastPixel = lastPixelOf(lastPosition);
    bool hasLastDepth = depth > 0.0 && lastPixel.z > 0.0 && !isOrthographic();
    imageStore(normals, PIXEL, vec4(surface.normal, hasLastDepth ? NEAR_PLANE / lastPixel.z / depth : 1.0));
    imageStore(depths, PIXEL, vec4(depth));
    imageStore(albedos, PIXEL, vec4(surface.albedo, 0.0));
    imageStore(emissions, PIXEL, vec4(surface.emission, 0.0));
    imageStore(motions, PIXEL, vec4(motionTo(lastPixel), depth, instanceId));
}
